import ast
import re

import pytest
from babel.messages import Catalog

from memorial import catalogues

EACH = pytest.mark.parametrize(
    ("part", "language"), catalogues.CATALOGUES, ids=[f"{part.folder}/{code}" for part, code in catalogues.CATALOGUES]
)
LETTERS = ("One letter from %(name)s", "%(number)s letters from %(name)s")


@EACH
def test_every_string_is_translated_with_its_placeholders_and_compiled(part, language):
    catalogue = part.read(language)
    assert part.faults(catalogue) == [], "Run bin/translations, and mend what it lists."
    assert part.path(language, "mo").read_bytes() == catalogues.compiled(catalogue), "Run bin/translations."


@pytest.mark.parametrize(
    ("original", "translation", "fault"),
    [
        ("Born %s", "Nació %s", None),
        ("Born %s", "", "untranslated"),
        ("Born %s", "Nació", "placeholders or tags differ"),
        ("Born %(when)s", "Nació %(cuando)s", "placeholders or tags differ"),
        ("Born %(when)s", "Nació %(when)", "placeholders or tags differ"),
        ("All of %s", "El 100 % de %s", "placeholders or tags differ"),
        ("Yes,No", "نعم، لا", "placeholders or tags differ"),
        ("See {name}", "Vea {nombre}", "placeholders or tags differ"),
        ('<a href="%(url)s">See</a>', '<a href="%(url)s">Vea', "placeholders or tags differ"),
        ('<a href="%(url)s">See</a>', "<a href=%(url)s>Vea</a>", "placeholders or tags differ"),
        (LETTERS, ("Una carta de %(name)s", "%(number)s cartas de %(name)s"), None),
        (LETTERS, ("Una carta de %(name)s", ""), "untranslated"),
        (LETTERS, ("Una carta de %(name)s", "Cartas de %(name)s"), "placeholders or tags differ"),
        (LETTERS, ("Una carta", "%(number)s cartas de %(name)s"), "placeholders or tags differ"),
    ],
)
def test_the_check_finds_what_is_missing_or_broken(original, translation, fault):
    (catalogue := Catalog("de")).add(original, translation)
    part = catalogues.Part("a test", "", ["es"], lambda: {original: "", "New": ""})
    assert part.faults(catalogue) == [*([(fault, original)] if fault else []), ("untranslated", "New")]


def test_the_desks_strings_are_found_in_templates_and_in_code_and_none_is_kept_twice():
    found = catalogues.desk_strings()
    assert {"Sign out", "A range of ages goes from the younger to the older."} < set(found)
    assert "The archive cannot be reached, and nothing was saved. Keep this page open, and try again." in found
    assert not found.keys() & catalogues.public_strings().keys()


def test_no_string_hides_in_an_f_string_where_babel_would_miss_it():
    files = (each for folder in ("archive", "memorial") for each in (catalogues.ROOT / folder).rglob("*.py"))
    assert [each for each in files if re.search(r"f\"[^\"]*\b(_|n?gettext)\('", each.read_text(encoding="utf-8"))] == []


def run_on_import(node):
    """The calls that are made once, and not for each request."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        yield node
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        children = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    else:
        children = ast.iter_child_nodes(node)
    for child in children:
        yield from run_on_import(child)


def test_no_string_is_translated_on_import_which_would_fix_its_language_for_everyone():
    fixed = []
    for path in (each for folder in ("archive", "memorial") for each in (catalogues.ROOT / folder).rglob("*.py")):
        if "gettext" in (text := path.read_text(encoding="utf-8")):
            at_once = {"gettext", "ngettext", "archive_gettext", *["_"] * ("import gettext as _" in text)}
            fixed += [f"{path}:{call.lineno}" for call in run_on_import(ast.parse(text)) if call.func.id in at_once]
    assert fixed == []
