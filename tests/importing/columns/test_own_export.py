"""What one archive gives as a download, another reads as it was meant."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import publish
from archive.curation.site.settings import add_own_field
from archive.importing import people_of
from archive.models import Basis
from tests.importing.lists import imported, people, problems, reading, said_of

LIST = """\
name,count,born,died,age,sex,home,occupation,nickname
"Quillon, Mrs. Tobias",,summer 1921,14 March 1977,50-59,f,=Quay,Net; rope maker,Mimi
N.N.,12,,1977-03-01,,,,,
Name withheld,,unknown,1977?,baby,,withheld,,
"Major Sol Arbel, VC",,,before 1980,6 months,m,,,
Lạc Văn Sơn,,,1977,0,,,,
"""
HEADER = "id,url,name,other_names,people,outcome,died,occupation,disputed,inferred\n"


def facts(read):
    """Each person's values, without what only says where they were found."""
    left_out = ("ref", "note")
    return sorted(
        sorted((each.field, each.value.words(), each.inferred) for each in person.said if each.field not in left_out)
        for row in read.rows
        for person in row.people
    )


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_a_download_is_read_as_the_archive_holds_it(db, client, extension):
    batch = imported(LIST, event="The harbour fire")
    assert publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True).published == 5
    read = reading(client.get(f"/downloads/people.{extension}").content)
    assert read.tally.problems == []
    assert facts(read) == facts(reading(LIST, set={"event": "The harbour fire"}))


def test_several_values_are_parted_and_a_dispute_is_not_settled_by_a_guess():
    text = HEADER + "a1,,Dr Oster,Mimi | Mara O.,1,died,1977 | 1978,Nurse | Poet,died,"
    assert people(text, "name", "died", "occupation") == [("Dr Oster", None, "Nurse")]
    (more,) = people(text, "more")
    assert (more["name"], more["occupation"]) == (["Mimi", "Mara O."], ["Poet"])
    assert "sources differ" in problems(text)[0].message


def test_an_own_field_that_takes_several_values_is_split(db):
    add_own_field(operator(), "Ship", many=True)
    add_own_field(operator(), "Grave")
    imported('name,Ship,Grave\nMara Oster,"Tern; Petrel, second voyage | Gull",Row 3; plot 4')
    assert said_of("Mara Oster", "ship") == ["Tern", "Petrel, second voyage", "Gull"]
    assert said_of("Mara Oster", "grave") == ["Row 3; plot 4"]
