import io
import json

import pytest
from django.core.management import CommandError, call_command

from archive.curation.accounts.setup import operator
from archive.curation.sources.records import SourceDetails, add_source, edit_source
from archive.curation.sources.references import import_references
from archive.importing.references import read_references
from archive.models import Source
from archive.values.errors import BadValue
from memorial.pages.sources.references import FORMATS, Work

RIS = """TY  - NEWS
TI  - Town names
  its dead
AU  - Kalinar, Józefa
AU  - Oster, Pell
T2  - The Averil Courier
DA  - 1994/11/18/
PY  - 1994
UR  - https://courier.example/dead?utm_source=x
ER  -

TY  - BOOK
TI  - The harbour school
PB  - Quay Press
PY  - 1999///
ER  -
"""
CSL = [
    {
        "type": "article-newspaper",
        "title": "Town names <i>its</i> dead",
        "author": [{"family": "Kalinar", "given": "Józefa"}, {"literal": "Pell Oster"}],
        "container-title": "The Averil Courier",
        "issued": {"date-parts": [["1994", 11, 18]]},
        "URL": "http://www.courier.example/dead/",
    },
    {"type": "book", "title": "The Harbour School", "publisher": "Quay Press", "issued": {"raw": "1999"}},
]


def imported(given, user=None):
    data = given if isinstance(given, bytes) else (given if isinstance(given, str) else json.dumps(given)).encode()
    outcome = import_references(user or operator(), read_references(io.BytesIO(data)))
    return len(outcome.created), outcome.unchanged


@pytest.mark.parametrize(
    "given",
    [
        RIS,
        RIS.replace("\n", "\r\n").encode("utf-8-sig"),
        RIS.encode("utf-16"),
        RIS.replace("  - ", "\u00a0– ")[:-7],
        CSL,
    ],
    ids=["ris", "windows", "utf-16", "loose", "csl"],
)
def test_references_become_sources_once_in_whichever_format_they_come(db, given):
    assert imported(given) == (2, 0)
    assert list(Source.objects.order_by("date").values_list("kind", "author", "publisher", "date")) == [
        ("news", "Józefa Kalinar; Pell Oster", "The Averil Courier", "1994-11-18"),
        ("book", "", "Quay Press", "1999"),
    ]
    assert Source.objects.get(kind="news").title == "Town names its dead"
    assert imported(RIS) == imported(CSL) == (0, 2)


def test_a_source_that_was_typed_in_or_renamed_since_gets_no_twin(db):
    add_source(operator(), SourceDetails("The harbour school"))
    assert imported(RIS + RIS) == (1, 3)
    edit_source(operator(), Source.objects.get(kind="news").id, SourceDetails("A better title"))
    assert imported(RIS) == (0, 2)


def test_one_title_on_other_days_or_in_other_volumes_is_another_source(db):
    days = [{"title": "Death notices", "issued": {"date-parts": [[1977, 3, day]]}} for day in (1, 2)]
    volumes = [{"title": "Burial register", "volume": number, "URL": "https://parish.example/"} for number in (1, 2)]
    assert (imported(days + volumes), imported(days + volumes)) == ((4, 0), (0, 4))


def test_the_count_tells_nothing_of_a_confidential_source(contributor):
    add_source(operator(), SourceDetails("The harbour school", confidential=True))
    assert imported(RIS, contributor) == (2, 0)


@pytest.mark.parametrize("extension", ["ris", "json"])
def test_our_own_references_are_known_again(db, extension):
    source = add_source(operator(), SourceDetails("A list", "list", "Averil Parish", "Quay Press"))
    assert imported(FORMATS[extension][2](Work(source.id, "A list", "", "list", "Averil Parish", "Quay Press"))) == (
        0,
        1,
    )


def test_what_cannot_be_read_for_sure_is_noted_and_never_guessed(db):
    imported([{"title": "A leaflet", "issued": {"raw": "3/4/1977"}, "URL": "javascript:go()", "author": 7, "type": []}])
    assert Source.objects.values_list("date", "url", "note").get() == (
        "",
        "",
        "date: 3/4/1977; address: javascript:go()",
    )


@pytest.mark.parametrize("given", ["", "name,age\nInes,9", '[{"title": "Cut sh', "[1, 2]", b"\x00\xff" * 9])
def test_a_file_of_another_kind_is_refused(db, given):
    with pytest.raises(BadValue, match="CSL-JSON"):
        imported(given)


def test_the_command_lists_a_reference_with_no_title_and_takes_the_rest(db, tmp_path):
    (path := tmp_path / "library.json").write_text(json.dumps([{"type": "book"}, *CSL]))
    with pytest.raises(CommandError, match="Reference 1: It has no title") as stopped:
        call_command("import_sources", path, "--json", stdout=(output := io.StringIO()))
    assert (stopped.value.returncode, json.loads(output.getvalue())) == (3, {"created": 2, "unchanged": 0})
