import pytest

from archive.curation.accounts import operator
from archive.curation.publishing import publish
from archive.curation.reviewing import reject
from archive.importing import people_of, running
from archive.models import Basis, Claim, PublicPerson, Source, Victim
from archive.values.errors import Refused
from tests.importing.lists import imported, person_named, planned, said_of, workbook

pytestmark = pytest.mark.django_db

FIRST = "ref,name,age,died\n1,Mara Oster,34,1977\n2,Tobias Quillon,51,1977\n3,Ines Valderrey,12,1977"
SECOND = "ref,name,age,died\n1,Mara Oster,34,1977\n2,Tobias Quillon,52,1977-03\n4,Sol Arbel,60,1978"


def counts(plan):
    return plan.results["created"], plan.results["updated"], plan.results["unchanged"], len(plan.matching.absent)


def test_a_new_edition_previews_what_is_added_changed_and_absent():
    imported(FIRST)
    plan = planned(SECOND)
    assert counts(plan) == (1, 1, 1, 1)
    assert [each.id for each in plan.matching.absent] == [person_named("Ines Valderrey")]
    assert Victim.objects.count() == 3


def test_changes_are_proposed_and_neither_they_nor_absence_alter_a_public_page():
    publish(operator(), people_of(imported(FIRST).pk), Basis.PUBLIC_RECORD, accept_proposed=True)
    pages = dict(PublicPerson.objects.values_list("id", "document"))
    batch = imported(SECOND)
    changes = batch.claims.filter(victim=person_named("Tobias Quillon"))
    assert set(changes.values_list("value", "state", "corrects__value")) == {
        ("52", "proposed", "51"),
        ("1977-03", "proposed", None),
    }
    assert dict(PublicPerson.objects.values_list("id", "document")) == pages


def test_what_a_reviewer_rejected_is_not_proposed_again():
    imported(FIRST)
    reject(operator(), Claim.objects.filter(value="51"), "A slip")
    assert counts(planned(FIRST.replace("51,1977", "51,1977-03"))) == (0, 1, 2, 0)
    imported(FIRST.replace("51,1977", "51,1977-03"))
    assert said_of("Tobias Quillon", "age") == ["51"]


def test_a_list_with_no_refs_saved_again_in_another_order_matches_everyone():
    imported("name,age\nMara Oster,34\nN.N.,20\nN.N.,20")
    assert counts(planned("name;age\nN.N.;20\nN.N.;20\nN.N.;20\nMARA OSTER;34")) == (1, 0, 3, 0)


def test_unnamed_people_with_other_refs_are_never_matched():
    imported("ref,name,age\n1,N.N.,20")
    assert counts(planned("ref,name,age\n2,N.N.,20")) == (1, 0, 0, 1)


def test_the_same_file_with_a_fuller_mapping_adds_to_the_same_people():
    text = "name,fate\nMara Oster,Lost"
    imported(text)
    imported(text, value={"fate": {"Lost": "missing"}})
    assert (Victim.objects.count(), said_of("Mara Oster", "outcome")) == (1, ["missing"])


def test_a_ref_given_to_someone_else_puts_nothing_on_the_earlier_person():
    imported(FIRST)
    batch = imported(FIRST.replace("Tobias Quillon,51", "Sol Arbel,60"))
    assert said_of("Tobias Quillon", "age") == ["51"]
    assert "another name" in batch.problems.get().message


def test_a_renumbered_list_does_not_move_facts_between_relatives():
    imported("ref,name,age\n1,Mara Oster,34\n2,Sara Oster,12\n3,Lara Oster,9")
    imported("ref,name,age\n1,Dara Oster,60\n2,Mara Oster,34\n3,Sara Oster,12\n4,Lara Oster,9")
    assert [said_of(f"{name} Oster", "age") for name in ("Dara", "Mara", "Sara", "Lara")] == [
        ["60"],
        ["34"],
        ["12"],
        ["9"],
    ]


def test_a_match_by_name_is_made_only_when_it_is_confirmed():
    imported("name,age\nMara Oster,34\nTobias Quillon,51")
    text = "name,age\nMara Oster,35\nTobias Quillon,8"
    assert counts(planned(text)) == (2, 0, 0, 2)
    assert [(each.row, each.likely) for each in planned(text).matching.suggestions] == [(2, True), (3, False)]
    assert counts(planned(text, accept_matches=True)) == (1, 1, 0, 1)
    assert counts(planned(text, accept_matches=True, matches={2: "new", 3: person_named("Tobias Quillon")})) == (
        1,
        1,
        0,
        1,
    )


@pytest.mark.parametrize("matches", [{9: "new"}, {2: "nobody"}, {2: "twice", 3: "twice"}])
def test_a_match_that_cannot_be_is_refused(matches):
    with pytest.raises(Refused):
        planned(FIRST, matches=matches)


def test_each_sheet_of_a_workbook_is_a_list_of_its_own():
    data = workbook(Crew=[["ref", "name"], [1, "Mara Oster"]], Guests=[["ref", "name"], [1, "Sara Oster"]])
    imported(data, sheet="Crew")
    assert counts(planned(data, sheet="Guests")) == (1, 0, 0, 0)


def test_the_same_file_under_another_title_is_refused():
    imported(FIRST)
    with pytest.raises(Refused, match="already import 1"):
        planned(FIRST, source="Another title")


def test_a_preview_that_another_import_has_overtaken_is_not_applied():
    plan = planned(SECOND)
    imported(FIRST)
    with pytest.raises(Refused, match="just been imported"):
        running.begin(plan)


def test_a_namesake_with_another_age_or_another_death_is_no_likely_match():
    imported("name,age,died\nMara Oster,34,1977-03\nTobias Quillon,51,1977\nSol Arbel,20,1977-03-14")
    text = "name,age,died\nMara Oster,35,1977-03-14\nTobias Quillon,53,1977\nSol Arbel,20,1977-09-02"
    assert [each.likely for each in planned(text).matching.suggestions] == [True, False, False]


def test_a_contributor_cannot_learn_that_a_confidential_source_gave_a_file(contributor):
    imported(FIRST)
    Source.objects.update(confidential=True)
    assert counts(planned(FIRST, source="Another title", by=contributor)) == (3, 0, 0, 0)
