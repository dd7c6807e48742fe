"""A large static copy is made by several processes, and comes out as if by one."""

import pytest

from tests.static_site.destination.copies import URL

BUILD = f"""
from pathlib import Path
from memorial.static_site import builder, helpers
from tests.conftest import the_report
from tests.factories import public_event, published
source = the_report()
event = public_event(source)
for name in ("Ines Valderrey", "Liesl Thornaby"):
    published(source, name, event=event)
builder.build(Path("alone"), lambda: None, "{URL}")
builder.MOST_PEOPLE_ALONE, builder.os.cpu_count = 1, lambda: 2
builder.Maker.pages_of = None  # Only a fresh interpreter can make a person's page now.
builder.build(Path("helped"), lambda: None, "{URL}")
"""


@pytest.mark.usefixtures("ready_made")
def test_helpers_make_the_same_files(program):
    result = program.run("shell", "--no-imports", "--command", BUILD)
    assert result.returncode == 0, result.stderr

    def files_in(name):
        paths = (program.folder / name).rglob("*.html")
        return {each.relative_to(program.folder / name): each.read_text() for each in paths}

    assert files_in("helped") == files_in("alone")
    assert sum(f"{URL}/people/" in each and "Thornaby" in each for each in files_in("helped").values()) >= 3
