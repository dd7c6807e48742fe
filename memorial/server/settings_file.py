"""Reads the file that MEMORIAL_SETTINGS_FILE names. A shell, systemd and Docker would each read it differently."""

import os
import re
from pathlib import Path

from archive.values.errors import Refused

_SETTING = re.compile(
    r"""
    (?:export\s+)? (?P<name>[A-Za-z_]\w*) \s*=
    (?: \s*'(?P<single>[^']*)'
      | \s*"(?P<double>(?:\\.|[^"\\])*)"
      | (?P<bare>(?!\s*['"])(?:\\.|[^\\])*?)
    )
    (?:\s+\#.*)?
    """,
    re.VERBOSE | re.ASCII,
)


def load() -> None:
    """Put its settings into the environment, over any that are there."""
    if not (name := os.environ.get("MEMORIAL_SETTINGS_FILE")):
        return
    try:
        text = Path(name).read_text(encoding="utf-8-sig")
    except OSError as error:
        reason = str(error.strerror).lower()
        raise Refused(f"Cannot read the settings in {name} ({reason}), so check that this user may read it.") from error
    except UnicodeError:
        raise Refused(f"The settings in {name} are not UTF-8 text, so save the file as that.") from None
    os.environ.update(parse(text))
    # The processes that we start are to inherit the settings as we leave them, and not to read the file again.
    del os.environ["MEMORIAL_SETTINGS_FILE"]


def parse(text: str) -> dict[str, str]:
    settings = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if not line or line.startswith(("#", ";")):
            continue
        if "\0" in line or not (found := _SETTING.fullmatch(line)):
            # The line is not quoted, because it may hold a password.
            raise Refused(f"Line {number} of the settings file must look like NAME=value, with any quotes closed.")
        settings[found["name"]] = _value(found)
    return settings


def _value(found: re.Match[str]) -> str:
    """A backslash means what it does to both a shell and systemd, so a file that suited them reads the same."""
    if found["single"] is not None:
        return found["single"]
    if found["double"] is not None:
        return re.sub(r'\\([\\"$`])', r"\1", found["double"])
    return re.sub(r"\\(.)", r"\1", found["bare"].strip())
