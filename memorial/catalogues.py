"""Find every string that a reader can meet, and keep a catalogue of them for each language. See bin/translations."""

import ast
import calendar
import io
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2.ext import babel_extract

from archive.values.names.collation import SCRIPTS

ROOT = Path(__file__).resolve().parent.parent
LANGUAGES = [code for code in SCRIPTS if code != "en"]
SITE = (
    *("memorial/pages/**/*.py", "memorial/api/*.py", "templates/memorial/**/*.html"),
    # What a visitor is told when they write, or state their wishes.
    *(
        "archive/curation/families/visitors.py",
        "archive/curation/families/submissions.py",
        "archive/preservation/attachments.py",
        "archive/db/disk_reserve.py",
    ),
    "archive/values/wishes.py",
    *("archive/matching/search/words.py", "memorial/static_site/answers.py"),
)
# Values say themselves in words. What they raise is for moderators, and is left out.
VALUES = (
    *sorted(f"types/{each.stem}" for each in ROOT.glob("archive/values/types/*.py")),
    "fields",
    "groups",
    "source_kinds",
)

Id = str | tuple[str, str]  # A string, or its singular and plural.

_KEYWORDS = {**DEFAULT_KEYWORDS, "gettext_lazy": None, "gettext_noop": None, "ngettext_lazy": (1, 2)}
# Unless told otherwise, Jinja's extractor passes over a template that it cannot parse.
_OPTIONS = {"newstyle_gettext": "true", "silent": "false"}


def _lines_that_raise(path: Path) -> set[int]:
    raises = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Raise))
    return {line for node in raises for line in range(node.lineno, (node.end_lineno or 0) + 1)}


def public_strings() -> dict[Id, str]:
    """Each with the first file that has it."""
    # Django's Spanish months have capitals, which is wrong inside a date.
    found: dict[Id, str] = dict.fromkeys(calendar.month_name[1:], "archive/values/types/dates.py")
    site = [path for pattern in SITE for path in sorted(ROOT.glob(pattern))]
    for path in [*site, *(ROOT / f"archive/values/{name}.py" for name in VALUES)]:
        method: Any = babel_extract if path.suffix == ".html" else "python"
        left_out = set() if path in site else _lines_that_raise(path)
        for line, id_, _comments, _context in extract_from_file(method, path, _KEYWORDS, options=_OPTIONS):
            if line not in left_out:
                found.setdefault(id_ if isinstance(id_, str) else (id_[0], id_[1]), path.relative_to(ROOT).as_posix())
    return found


def path_of(language: str, suffix: str) -> Path:
    return ROOT / f"memorial/locale/{language}/LC_MESSAGES/django.{suffix}"


def read(language: str) -> Catalog:
    if not (path := path_of(language, "po")).exists():
        return Catalog(language, project="Memorial", fuzzy=False, header_comment="# The words of the public site.")
    with path.open("rb") as file:
        return read_po(file, language)


def untranslated(catalogue: Catalog) -> list[Id]:
    def done(id_: Id) -> bool:
        message = catalogue.get(id_)
        if message is None or message.fuzzy or message.id != id_ or not message.string:
            return False
        return isinstance(id_, str) or (len(message.string) == catalogue.num_plurals and all(message.string))

    return [id_ for id_ in public_strings() if not done(id_)]


def compiled(catalogue: Catalog) -> bytes:
    write_mo(file := io.BytesIO(), catalogue)
    return file.getvalue()


def refresh() -> list[tuple[Path, Id]]:
    """Returns what is still to be translated. A translation that is no longer used is kept, as a comment."""
    missing = []
    for language in LANGUAGES:
        catalogue, path = read(language), path_of(language, "po")
        template = Catalog(creation_date=catalogue.creation_date)
        for id_, where in public_strings().items():
            template.add(id_, locations=[(where, 0)])
        catalogue.update(template, no_fuzzy_matching=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            write_po(file, catalogue, width=120, include_lineno=False)
        path_of(language, "mo").write_bytes(compiled(read(language)))
        missing += [(path.relative_to(ROOT), id_) for id_ in untranslated(catalogue)]
    return missing
