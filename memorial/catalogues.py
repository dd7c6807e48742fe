"""Find every string that a reader can meet, and keep a catalogue of them for each language. See bin/translations."""

import ast
import calendar
import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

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
    ),
    "archive/values/wishes.py",
)
# Values say themselves in words. What they raise is for moderators, and is left out.
VALUES = (
    *sorted(f"types/{each.stem}" for each in ROOT.glob("archive/values/types/*.py")),
    "fields",
    "groups",
    "source_kinds",
)

Id = str | tuple[str, str]  # A string, or its singular and plural.

_CALLS = {"_": 1, "gettext": 1, "gettext_lazy": 1, "gettext_noop": 1, "ngettext": 2, "ngettext_lazy": 2}


def _in_python(node: ast.AST, *, refusals: bool) -> Iterator[Id]:
    if isinstance(node, ast.Raise) and not refusals:
        return
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _CALLS:
        texts = [str(each.value) for each in node.args[: _CALLS[node.func.id]] if isinstance(each, ast.Constant)]
        if texts:
            yield (texts[0], texts[1]) if len(texts) == 2 else texts[0]
    for child in ast.iter_child_nodes(node):
        yield from _in_python(child, refusals=refusals)


def _in_template(text: str) -> Iterator[Id]:
    environment = Environment(extensions=["jinja2.ext.i18n"])
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    for _line, _call, texts in extract_from_ast(environment.parse(text), babel_style=False):
        one, *many = map(str, texts)  # type: ignore[arg-type]
        yield (one, many[0]) if many else one


def public_strings() -> dict[Id, str]:
    """Each with the first file that has it."""
    # Django's Spanish months have capitals, which is wrong inside a date.
    found: dict[Id, str] = dict.fromkeys(calendar.month_name[1:], "archive/values/types/dates.py")
    site = [path for pattern in SITE for path in sorted(ROOT.glob(pattern))]
    for path in [*site, *(ROOT / f"archive/values/{name}.py" for name in VALUES)]:
        text = path.read_text(encoding="utf-8")
        ids = _in_template(text) if path.suffix == ".html" else _in_python(ast.parse(text), refusals=path in site)
        for id_ in ids:
            found.setdefault(id_, path.relative_to(ROOT).as_posix())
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
