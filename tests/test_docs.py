"""The manual cannot drift from the product."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class
from django.urls import reverse

from archive.values.fields import BUILT_IN, VALUE_TYPES, About
from tests.promises.public_outputs import ROUTES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def test_the_field_tables_are_the_registry():
    text = (ROOT / "docs/fields.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `.*", text, re.M) == [
        f"| `{field.key}` | {field.label} | {field.type} | {'many' if field.many else 'one'} | {field.privacy} |"
        for about in About
        for field in BUILT_IN.of(about).values()
    ]
    assert set(VALUE_TYPES) <= set(re.findall(r"[\w-]+", " ".join(re.findall(r"^\| ([a-z][^|]*)", text, re.M))))


@pytest.mark.parametrize(
    ("name", "app"), [each for each in get_commands().items() if each[1] in ("archive", "memorial")]
)
def test_every_command_and_option_is_in_the_manual(name, app):
    options = re.findall(r"^  (--[a-z-]+)", load_command_class(app, name).create_parser("", name).format_help(), re.M)
    assert options
    assert [each for each in (f"memorial {name}", *options) if each not in MANUAL] == []


def test_every_public_address_is_in_the_manual():
    plain = {name: model for name, model in ROUTES.items() if name not in ("api:api-root", "portrait")}
    addresses = [reverse(name, args=["ID"] if model else []) for name, model in plain.items()]
    assert [each for each in addresses if f"`{each}" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_in_the_manual_leads_to_a_file_and_its_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], name


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []
