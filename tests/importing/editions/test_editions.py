import io

import pytest
from django.core.management import CommandError, call_command

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import reject
from archive.curation.people.publication import publish
from archive.importing import people_of, runner
from archive.importing.open_problems import open_problems
from archive.models import Basis, Claim, ImportRow, PublicPerson, Source, Tag, TaggedVictim, Victim
from archive.values.errors import Refused
from tests.importing.lists import TITLE, imported, person_named, planned, said_of, workbook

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
    assert (counts(planned(text)), planned(text).matching.asked) == ((0, 0, 0, 0), {(2, 0), (3, 0)})
    assert [(each.row, each.likely) for each in planned(text).matching.suggestions] == [(2, True), (3, False)]
    assert counts(planned(text, accept_matches=True)) == (0, 1, 0, 0)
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
        runner.begin(plan)


def test_a_namesake_with_another_age_or_another_death_is_no_likely_match():
    imported("name,age,died\nMara Oster,34,1977-03\nTobias Quillon,51,1977\nSol Arbel,20,1977-03-14")
    text = "name,age,died\nMara Oster,35,1977-03-14\nTobias Quillon,53,1977\nSol Arbel,20,1977-09-02"
    assert [each.likely for each in planned(text).matching.suggestions] == [True, False, False]


def test_a_contributor_cannot_learn_that_a_confidential_source_gave_a_file(contributor):
    imported(FIRST)
    Source.objects.update(confidential=True)
    assert counts(planned(FIRST, source="Another title", by=contributor)) == (3, 0, 0, 0)


FAMILY = ["Anna Tern,1900-05-02", "Boris Tern,1901-05-03", "Berta Zell,1902-06-04", "Josef Zell,1899-07-05"]


def counted(rows):
    return "No.,name,born\n" + "".join(f"{count},{row}\n" for count, row in enumerate(rows, start=1))


def test_a_row_put_into_a_running_count_changes_nobody_else():
    imported(counted(FAMILY))
    plan = planned(counted([*FAMILY[:2], "Bert Zell,1925-01-09", *FAMILY[2:]]))
    assert (counts(plan), plan.problems) == ((1, 0, 4, 0), [])


def test_a_relative_who_takes_someones_number_is_a_question_and_waits_for_its_answer():
    first = imported(counted(FAMILY))
    text = counted([*FAMILY[:2], "Bert Zell,1925-01-09", FAMILY[3]])
    asking = imported(text)
    assert (Victim.objects.count(), asking.asked, asking.claims.count()) == (4, 1, 0)
    assert person_named("Berta Zell") in open_problems(asking).get().message
    assert planned(text).repeats() == asking
    imported(text, matches={4: "new"})
    assert (said_of("Bert Zell", "born"), said_of("Berta Zell", "born")) == (["1925-01-09"], ["1902-06-04"])
    assert not open_problems(asking) and not open_problems(first)


def test_a_number_that_had_moved_is_no_more_trusted_when_the_file_is_read_again():
    imported("ref,name,age\n1,Anna Tern,20\n2,Mara Oster,34\n3,Sol Arbel,60")
    text = "ref,name,age\n1,Sol Arbel,60\n2,Mara Oster,8\n3,Anna Tern,20"
    imported(text)
    assert planned(text).matching.asked == {(3, 0)}


def test_namesakes_with_no_numbers_are_told_apart_by_what_else_their_rows_say():
    imported("name,born,home\nJuan Tern,1950-02-03,Averil\nJuan Tern,1960-04-05,Averil")
    batch = imported("name,born,home\nJuan Tern,1960-04-05,Le Quai\nJuan Tern,1950-02-03,Port Sel")
    born = dict(Claim.objects.filter(field="born").values_list("victim", "value"))
    assert {born[each.victim_id]: each.value for each in batch.claims.all()} == {
        "1960-04-05": "Le Quai",
        "1950-02-03": "Port Sel",
    }


def test_namesakes_whom_nothing_tells_apart_are_all_offered_and_can_be_matched_by_hand():
    ids = list(
        imported("name,age\nJuan Tern,30\nJuan Tern,31").rows.order_by("number").values_list("victim", flat=True)
    )
    text = "name,age,home\nJuan Tern,31,Averil\nJuan Tern,30,Le Quai"
    plan = planned(text, accept_matches=True)
    assert {(each.row, each.person_id) for each in plan.matching.suggestions} == {(r, i) for r in (2, 3) for i in ids}
    assert counts(plan) == (0, 0, 0, 0)
    imported(text, matches={2: ids[1], 3: ids[0]})
    assert dict(Claim.objects.filter(field="home").values_list("victim", "value")) == {
        ids[1]: "Averil",
        ids[0]: "Le Quai",
    }


def test_an_answer_that_changes_no_fact_is_remembered_and_cannot_be_changed_later():
    imported("name,age\nMara Oster,34\nSol Arbel,60\nNuno Tern,7")
    imported(text := "name,age\nMara Oster,\nSol Arbel,60")
    assert not planned(text, matches={2: person_named("Mara Oster")}).repeats()
    imported(text, matches={2: person_named("Mara Oster")})
    assert not planned(text).matching.asked
    with pytest.raises(Refused, match="as someone else"):
        planned(text, matches={2: person_named("Nuno Tern")})


def test_the_second_person_of_a_row_can_be_matched_by_hand():
    imported("name,count,died\nMara Oster and Sol Arbel,2,1977")
    text = "name,count,died\nMara Oster and Sol Arbel,2,1978"
    assert planned(text).matching.asked == {(2, 0), (2, 1)}
    imported(text, matches={2: f"new,{person_named('Sol Arbel')}"})
    assert (Victim.objects.count(), said_of("Sol Arbel", "died")) == (3, ["1977", "1978"])


def test_the_command_says_what_it_asks_and_how_to_answer(tmp_path):
    imported("name,age\nMara Oster,34")
    (file := tmp_path / "list.csv").write_text("name,age\nMara Oster,8")
    with pytest.raises(CommandError):
        call_command("import_list", file, source=TITLE, stdout=(output := io.StringIO()))
    assert "row 2: Mara Oster (age 8)" in output.getvalue()
    assert f"--match 2={person_named('Mara Oster')}  Mara Oster (age 34)" in output.getvalue()
    call_command("import_list", file, "--rest-are-new", source=TITLE, stdout=output)
    assert Victim.objects.count() == 2


def test_rows_whose_digests_an_earlier_release_made_otherwise_are_matched_by_what_they_said():
    imported(FIRST)
    ImportRow.objects.update(digest="read otherwise")
    assert counts(planned(SECOND)) == (1, 1, 1, 1)


def test_a_row_whose_cells_had_shifted_fills_in_its_own_draft_once_it_is_mended():
    first = imported("name,age,died\nSol Arbel,60,1977\nMara Oster,baker,34,1977")
    assert open_problems(first).count() == 1
    imported("name,age,died\nMara Oster,34,1977\nSol Arbel,60,1977")
    assert (Victim.objects.count(), open_problems(first).count()) == (2, 0)


def test_a_namesake_who_takes_someones_place_in_a_count_is_a_question_but_a_slip_is_not():
    imported(counted(FAMILY))
    assert planned(counted(FAMILY).replace("1902-06-04", "1931-02-09")).matching.asked == {(4, 0)}
    assert counts(planned(counted(FAMILY).replace("1902-06-04", "1902-04-06"))) == (0, 1, 3, 0)


def test_a_number_that_is_no_count_and_the_same_name_are_a_match_whatever_else_has_changed():
    imported("ref,name,age,died\nK71,Mara Oster,34,1977\nK18,Sol Arbel,60,1977")
    assert counts(planned("ref,name,age,died\nK71,Mara Oster,8,1979\nK18,Sol Arbel,60,1977")) == (0, 1, 1, 0)


def test_where_a_list_has_namesakes_its_count_does_not_carry_a_changed_age():
    imported(text := "No.,name,age\n1,Juan Tern,30\n2,Juan Tern,7\n3,Sol Arbel,60")
    plan = planned(text.replace("30", "50").replace("60", "70"))
    assert (plan.matching.asked, plan.results["updated"]) == ({(2, 0)}, 1)


@pytest.mark.parametrize(
    ("before", "now", "asked"),
    [
        ("Đỗ Văn Hùng", "Đỗ Văn Hưng", True),
        ("Đỗ Thị Hà", "Đỗ Thị Hạ", True),
        ("Do Van Hung", "Đỗ Văn Hưng", False),
        ("Đỗ Văn Hưng", "Đỗ Văn Hửng", False),
        ("Mara Oster", "נועה ערבתי", True),
    ],
)
def test_other_accents_or_another_script_at_the_same_place_in_a_count_are_a_question(before, now, asked):
    text = "no,name,age\n1,Sol Arbel,3\n2,{},34\n3,Nuno Tern,4"
    imported(text.format(before))
    matching = planned(text.format(now)).matching
    assert ((3, 0) in matching.asked, (3, 0) in matching.found) == (asked, not asked)


def test_tags_are_one_whatever_their_case_and_are_parted_in_any_script():
    imported("name,tags\nMara Oster,Choir; choir\nSol Arbel,CHOIR\nNuno Tern,Хор；хор、合唱")
    assert (sorted(Tag.objects.values_list("name", flat=True)), TaggedVictim.objects.count()) == (
        ["Choir", "Хор", "合唱"],
        4,
    )
