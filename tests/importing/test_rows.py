import json
import random

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import publish
from archive.curation.site.settings import add_own_field
from archive.importing import people_of
from archive.models import Basis, Claim, Event, PublicPerson, Source, Tag, Victim
from archive.values.types.base import NOT_KNOWN, WITHHELD
from tests.importing.lists import imported, people, person_named, planned, problems, reading, said_of


def published(batch):
    return publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True)


def test_each_date_is_recorded_only_for_the_outcome_that_it_fits():
    text = "name,outcome,died,disappeared\n" + "".join(
        f"Mara Oster,{outcome},1977,1976\n" for outcome in ("died", "disappeared", "missing", "survived", "")
    )
    assert people(text, "died", "disappeared") == [
        ("1977", None),
        (None, "1976"),
        (None, "1976"),
        (None, None),
        (None, None),
    ]


def test_not_known_withheld_and_blank_stay_three_things():
    rows = reading("name,age\nA Oster,-1\nB Oster,sin datos\nC Oster,dato resguardado\nD Oster,---").rows
    assert [row.people[0].values("age") for row in rows] == [[NOT_KNOWN], [NOT_KNOWN], [WITHHELD], []]


def test_a_ditto_mark_is_a_problem_and_not_a_place():
    assert [each.row for each in problems("name,home\nMara Oster,Quay\nTobias Oster,ditto")] == [3]


def test_an_age_of_1994_is_a_problem():
    assert [each.value for each in problems("name,age\nMara Oster,1994\nTobias Quillon,34")] == ["1994"]


def test_those_whom_a_named_row_also_counts_get_none_of_that_persons_details():
    (row,) = reading('name,count,age,died\n"Mara Oster (woman)",3,34,1977').rows
    assert [{each.field for each in person.said} for person in row.people] == [
        {"name", "age", "sex", "died", "outcome"},
        {"name", "count", "died", "outcome"},
    ]
    assert [person.headcount for person in row.people] == [1, 2]


def test_a_row_can_name_several_of_those_it_counts():
    (row,) = reading('name,count\n"Mara Oster (woman; 34); Tobias Quillon",2').rows
    assert [person.names[0].text for person in row.people] == ["Mara Oster", "Tobias Quillon"]


def test_a_familys_name_is_not_taken_for_one_persons():
    text = "name,count\nOster (3 children; 1 woman),4"
    assert people(text, "name", "count") == [(None, 4)]
    assert "a family or a group" in problems(text)[0].message


def test_what_is_said_of_some_of_a_group_is_not_said_of_all():
    assert people("name,count\nN.N. (1 man),4\nN.N. (man),1", "sex", "count") == [(None, 4), ("male", None)]


WORDS = "0 14 77 1977 2030 ½ March de or Mara OSTER Mrs. née unknown N.N. men años Total #REF! NA \x00 \x1b \u200b"
PIECES = [*WORDS.split(" "), *'./-?,;()"&', *" " * 8, "\n"]
HEADERS = [
    "surname",
    "age",
    "sex",
    "died",
    "born",
    "outcome",
    "count",
    "ref",
    "tags",
    "url",
    "event",
    "nickname",
    "page",
]


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(12))
def test_no_cell_however_odd_stops_an_import_midway(seed):
    chance = random.Random(seed)
    headers = ["name", *chance.sample(HEADERS, 5)]
    rows = [["".join(chance.choices(PIECES, k=chance.randint(0, 5))) for _each in headers] for _row in range(60)]
    mapping = {header: {"surname": "family_name", "page": "locator"}.get(header, header) for header in headers}
    batch = imported(json.dumps([headers, *rows]).encode(), map=mapping, date_order="dmy", years_from=1930)
    accounted_for = {*batch.rows.values_list("number", flat=True), *batch.problems.values_list("row", flat=True)}
    assert accounted_for == {number for number, row in enumerate(rows, start=2) if "".join(row).strip()}


@pytest.mark.django_db
class TestInTheArchive:
    def test_every_claim_is_proposed_and_cites_its_row_with_the_wording_as_found(self):
        batch = imported('name,died,page\n"OSTER, MARA",14 de marzo de 1977,159', event="The harbour fire")
        assert set(Claim.objects.values_list("state", "source", "locator")) == {
            ("proposed", batch.source_id, "row 2 (page 159)")
        }
        assert set(Claim.objects.values_list("field", "value", "wording", "inferred")) == {
            ("name", "Mara Oster", "OSTER, MARA", False),
            ("died", "1977-03-14", "14 de marzo de 1977", False),
            ("outcome", "died", "", True),
            ("event", Event.objects.get(title="The harbour fire").id, "", False),
        }

    def test_survivors_and_people_with_no_outcome_are_held(self):
        text = "name,survived\nMara Oster,0\nTobias Quillon,1\nInes Valderrey,"
        result = published(imported(text, value={"survived": {"0": "died", "1": "survived"}}))
        assert {each.id for each in result.held} == {person_named("Tobias Quillon"), person_named("Ines Valderrey")}

    def test_an_unreadable_cell_and_an_unmapped_column_never_reach_the_public(self):
        published(
            imported(
                "name,age,died,x\nMara Oster,MARKER-ONE,1977,MARKER-TWO",
                map={"name": "name", "age": "age", "died": "died"},
            )
        )
        assert "MARKER-ONE" in said_of("Mara Oster", "note")[0]
        assert "MARKER" not in PublicPerson.objects.get().document

    @pytest.mark.parametrize("row", ["A12345,1", "N.N.,several"])
    def test_someone_whose_name_or_number_could_not_be_read_is_held(self, row):
        result = published(imported(f"name,count\nMara Oster,1\n{row}", set={"outcome": "died"}))
        assert (result.published, len(result.held)) == (1, 1)

    def test_a_row_of_many_unnamed_people_has_one_page_and_counts_them_all(self, client):
        published(imported("name,count\nN.N.,14\nN.N.,1\nN.N.,1\nMara Oster,1", set={"outcome": "died"}))
        assert Victim.objects.count() == 4
        assert "17 people are remembered here" in client.get("/people/").text
        page = client.get(f"/people/{PublicPerson.objects.get(people=14).id}/").text
        assert "14 people who are not named" in page
        assert "These people died" in page

    def test_columns_can_feed_events_tags_further_sources_and_the_archives_own_fields(self):
        add_own_field(operator(), "Ship")
        imported(
            'name,event,tags,url,Ship\nMara Oster,The fire,"crew; nurses",https://example.org/a,Tern\n'
            "Tobias Quillon,The flood,crew,,"
        )
        assert said_of("Mara Oster", "ship") == ["Tern"]
        assert said_of("Tobias Quillon", "event") == [Event.objects.get(title="The flood").id]
        assert {(tag.name, tag.public, tag.tagged_victims.count()) for tag in Tag.objects.all()} == {
            ("crew", False, 2),
            ("nurses", False, 1),
        }
        assert Source.objects.get(url="https://example.org/a").claims.get().inferred


def test_a_date_sent_to_both_death_and_disappearance_is_left_out_only_for_someone_who_is_neither():
    rows = "name,date,fate\nMara Oster,1977,died\nTam Reedling,1977,missing\nMaud Oster,1977,survived"
    read = reading(rows, map={"name": "name", "date": ["died", "disappeared"], "fate": "outcome"})
    assert [each[:6] for each in read.notices if "not recorded" in each] == ["1 date"]


def test_a_new_edition_warns_of_no_outcome_only_for_those_who_have_none(db):
    imported("id,name\n1,Mara Oster\n2,Tobias Quillon", set={"outcome": "died"})
    assert planned("id,name,age\n1,Mara Oster,34\n2,Tobias Quillon,51").reading.notices == []
    (notice,) = planned("id,name\n1,Mara Oster\n2,Tobias Quillon\n3,Sol Arbel").reading.notices
    assert notice.startswith("1 person has no outcome")
