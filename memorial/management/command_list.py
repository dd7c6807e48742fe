"""The commands that we offer, and what `memorial --help` says of them."""

import difflib
import textwrap
from typing import cast

from django.core.management import get_commands, load_command_class

from archive.management.base import ArchiveCommand

_INSTEAD = {
    "createsuperuser": "`memorial serve` prints a link that creates the first administrator",
    "runserver": "`memorial serve` starts the site",
    "collectstatic": "`memorial serve` needs no files collected",
    "loaddata": "`memorial import_list` reads a list of people",
    "dumpdata": "`memorial export` writes the public data",
}
_ENVIRONMENT = """environment:
  MEMORIAL_HOME  the data folder (default: ./data)
  DATABASE_URL   a PostgreSQL database, in place of SQLite in the data folder
  MEMORIAL_URL   the address that readers use"""


def names() -> list[str]:
    return sorted(name for name, app in get_commands().items() if app in ("archive", "memorial"))


def find(name: str) -> ArchiveCommand | None:
    return _load(name) if name in names() else None


def _load(name: str) -> ArchiveCommand:
    return cast(ArchiveCommand, load_command_class(get_commands()[name], name))


def overview() -> str:
    width = max(map(len, names())) + 4
    rows = "\n".join(
        textwrap.fill(
            " ".join(str(_load(name).help).split()).partition(". ")[0].rstrip(".") + ".",
            width=79,
            initial_indent=f"  {name}".ljust(width),
            subsequent_indent=" " * width,
        )
        for name in names()
    )
    return (
        f"usage: memorial COMMAND [ARGUMENTS]\n\ncommands:\n{rows}\n\n{_ENVIRONMENT}\n\n"
        "`memorial COMMAND --help` describes a command and gives an example."
    )


def no_such_command(name: str) -> str:
    if name in _INSTEAD:
        advice = _INSTEAD[name]
    elif near := difflib.get_close_matches(name, names(), n=1):
        advice = f"the nearest is `memorial {near[0]}`"
    else:
        advice = "`memorial --help` lists the commands"
    return f"There is no command “{name}”: {advice}."
