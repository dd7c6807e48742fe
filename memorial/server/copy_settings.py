"""Reads where the static copy is to be kept, and refuses a place that is private. Creates nothing."""

import os
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from archive.values.copy_addresses import is_copy_url
from archive.values.errors import Refused

from .environment import DESTINATIONS_OF_THE_COPY, bucket_at

# In an upload command: the folder that holds the copy, and a file that lists what has changed in it.
FOLDER, CHANGES = "{folder}", "{changes}"
# In the data folder.
WORKSHOP = "static-copy"


@dataclass(frozen=True, slots=True)
class CopySettings:
    """Exactly one of the three destinations is set."""

    url: str
    folder: Path | None = None
    # Django prints settings in some reports, and each of these may hold a secret.
    bucket: dict[str, str] | None = field(default=None, repr=False)
    command: tuple[str, ...] = field(default=(), repr=False)


def _read(name: str) -> str:
    return os.environ.get(name, "").strip()


def from_environment(home: Path, stored_files: dict[str, str] | None) -> CopySettings | None:
    given = [_read("MEMORIAL_COPY_FOLDER"), _read("MEMORIAL_COPY_S3_URL"), _read("MEMORIAL_COPY_COMMAND")]
    if not any(given):
        return None
    if sum(map(bool, given)) > 1:
        raise Refused(f"Set only one of {', '.join(DESTINATIONS_OF_THE_COPY)}.")
    if not is_copy_url(url := _read("MEMORIAL_COPY_URL").rstrip("/")):
        raise Refused("MEMORIAL_COPY_URL must say where readers find the copy, such as https://memorial.example.org.")
    folder, bucket, command = given
    if folder:
        return CopySettings(url, folder=_folder(folder, home))
    if bucket:
        return CopySettings(url, bucket=_bucket(bucket, stored_files))
    return CopySettings(url, command=_command(command, home))


def _folder(text: str, home: Path) -> Path:
    # The server and a cron job start in different folders.
    if not (folder := Path(text).expanduser()).is_absolute():
        raise Refused("MEMORIAL_COPY_FOLDER must be a whole path, such as /var/www/memorial.")
    real = Path(os.path.realpath(folder))
    if home.is_relative_to(real) or real.is_relative_to(home):
        raise Refused("MEMORIAL_COPY_FOLDER must lie apart from the data folder, which is private.")
    return folder


def _bucket(url: str, stored_files: dict[str, str] | None) -> dict[str, str]:
    keys = _read("MEMORIAL_COPY_S3_KEY_ID"), _read("MEMORIAL_COPY_S3_SECRET"), _read("MEMORIAL_COPY_S3_REGION")
    bucket = bucket_at("MEMORIAL_COPY_S3", url, *keys)
    # By its name alone, since one server has many addresses. Hosts open a bucket to the public as a whole.
    if stored_files and stored_files["bucket"].lower() == bucket["bucket"].lower():
        raise Refused("MEMORIAL_COPY_S3_URL must name another bucket than MEMORIAL_S3_URL, whose files are private.")
    return bucket


def _command(text: str, home: Path) -> tuple[str, ...]:
    # No refusal quotes the command, which may hold a password.
    try:
        words = shlex.split(text)
    except ValueError:
        raise Refused("MEMORIAL_COPY_COMMAND has a quotation mark that is not closed.") from None
    if {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"} & set(words):
        raise Refused("MEMORIAL_COPY_COMMAND is run without a shell. Put several steps in a script, and name that.")
    if not any(FOLDER in word for word in words[1:]):
        raise Refused(f"MEMORIAL_COPY_COMMAND must have {FOLDER} where the folder to upload belongs.")
    site = home / WORKSHOP / "site"
    for word in words[1:]:
        path = Path(os.path.realpath(site / word.replace(FOLDER, str(site))))
        if path != site and site.is_relative_to(path):
            raise Refused(f"MEMORIAL_COPY_COMMAND names a folder with private data in it. Upload only {FOLDER}.")
    return tuple(words)
