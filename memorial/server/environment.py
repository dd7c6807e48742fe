"""Reads the environment variables, and refuses what cannot be used. Creates nothing."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from archive.values.errors import Refused

DEFAULT_URL = "http://127.0.0.1:8000"
DESTINATIONS_OF_THE_COPY = ("MEMORIAL_COPY_FOLDER", "MEMORIAL_COPY_S3_URL", "MEMORIAL_COPY_COMMAND")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    """Where the public finds the archive, spelt as a browser spells it in Host and Origin."""

    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        port = "" if self.port == _USUAL_PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{self.host}{port}"


def _read(name: str) -> str:
    return os.environ.get(name, "").strip()


def home() -> Path:
    return Path(os.path.realpath(os.path.expanduser(_read("MEMORIAL_HOME") or "data")))  # noqa: PTH111


def use_example() -> None:
    """Point this process, and those it starts, away from the real archive."""
    os.environ["MEMORIAL_HOME"] = str(home() / "example")
    for name in ("DATABASE_URL", "MEMORIAL_S3_URL", "MEMORIAL_SECRET", *DESTINATIONS_OF_THE_COPY):
        os.environ.pop(name, None)


def address_is_set() -> bool:
    return bool(_read("MEMORIAL_URL"))


def public_address() -> Address:
    refusal = Refused("MEMORIAL_URL must be an address such as https://memorial.example.org, with no path after it.")
    try:
        parts = urlsplit(_read("MEMORIAL_URL") or DEFAULT_URL)
        host = (parts.hostname or "").encode("idna").decode().rstrip(".")
        port = parts.port
    except ValueError:
        raise refusal from None
    if ":" in host:
        host = f"[{host}]"
    if (
        parts.scheme not in _USUAL_PORTS
        or not re.fullmatch(r"[a-z0-9.-]+|\[[a-f0-9:.]+\]", host)
        or port == 0
        or "@" in parts.netloc
        or parts.path.strip("/")
        or parts.query
        or parts.fragment
    ):
        raise refusal
    return Address(parts.scheme, host, port or _USUAL_PORTS[parts.scheme])


def secret() -> str:
    """What servers that share an archive sign with. Empty where the data folder's own is used."""
    if (given := _read("MEMORIAL_SECRET")) and (len(given) < 50 or not given.isascii()):
        raise Refused("MEMORIAL_SECRET must be at least 50 plain characters: copy the first server's `secret` file.")
    return given


def fetches_pages() -> bool:
    choice = _read("MEMORIAL_CAPTURE").lower() or "on"
    if choice not in ("on", "off"):
        raise Refused("MEMORIAL_CAPTURE must be on or off.")
    return choice == "on"


def bucket() -> dict[str, str] | None:
    """Where stored files go, if not in the data folder."""
    if not (url := _read("MEMORIAL_S3_URL")):
        return None
    keys = _read("MEMORIAL_S3_KEY_ID"), _read("MEMORIAL_S3_SECRET"), _read("MEMORIAL_S3_REGION")
    return bucket_at("MEMORIAL_S3", url, *keys)


def bucket_at(stem: str, url: str, key_id: str, key: str, region: str) -> dict[str, str]:
    """`stem` is how the names of its variables begin."""
    found = re.fullmatch(r"(https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?)/([\w.-]+)((?:/[\w.-]+)*)/?", url, re.A)
    if not found:
        raise Refused(f"{stem}_URL must look like https://HOST/BUCKET or https://HOST/BUCKET/FOLDER.")
    if not (key_id and key):
        raise Refused(f"{stem}_URL needs both {stem}_KEY_ID and {stem}_SECRET.")
    return {
        "endpoint": found[1],
        "bucket": found[2],
        "prefix": f"{found[3]}/".lstrip("/"),
        "key_id": key_id,
        "secret": key,
        "region": region or "us-east-1",
    }


def database() -> dict[str, Any]:
    chosen = _postgresql(url) if (url := _read("DATABASE_URL")) else _sqlite()
    # Opening a connection for each request halves what the server can answer.
    return chosen | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _sqlite() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home() / "archive.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-64000",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    # The refusal does not quote the address, which may hold a password.
    refusal = Refused(
        "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, with any punctuation in the password "
        "percent-encoded, or be unset to use SQLite."
    )
    if not url.startswith(("postgres://", "postgresql://")):
        raise refusal
    try:
        parsed: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        raise refusal from None
    if not 0 < len(parsed["NAME"]) < 64:
        raise refusal
    parsed.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    return parsed | {"ENGINE": "archive.db.postgresql"}
