"""Reads MEMORIAL_SMTP_URL and MEMORIAL_MAIL_FROM. Without them, the archive sends no mail."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from archive.values.errors import Refused

_USUAL_PORTS = {"smtp": 587, "smtps": 465}
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Mail:
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = field(default="", repr=False)
    starttls: bool = False
    tls: bool = False
    sender: str = ""


def from_environment() -> Mail:
    if not (url := os.environ.get("MEMORIAL_SMTP_URL", "").strip()):
        return Mail()
    # The refusal does not quote the address, which may hold a password.
    refusal = Refused("MEMORIAL_SMTP_URL must look like smtp://USER:PASSWORD@HOST:587, or smtps:// for port 465.")
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise refusal from None
    if parts.scheme not in _USUAL_PORTS or not parts.hostname:
        raise refusal
    if not re.fullmatch(r"[^\s@<>,]+@[^\s@<>,]+", sender := os.environ.get("MEMORIAL_MAIL_FROM", "").strip()):
        raise Refused("With MEMORIAL_SMTP_URL, set MEMORIAL_MAIL_FROM to the mail address that notices come from.")
    return Mail(
        parts.hostname,
        port or _USUAL_PORTS[parts.scheme],
        unquote(parts.username or ""),
        unquote(parts.password or ""),
        starttls=parts.scheme == "smtp" and parts.hostname not in _THIS_MACHINE,
        tls=parts.scheme == "smtps",
        sender=sender,
    )
