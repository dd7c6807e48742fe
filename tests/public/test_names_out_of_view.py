"""Someone who is withdrawn or on hold is not named on other pages, and does not come back in another list."""

import pytest

from archive.curation import transactions
from archive.curation.claims.visibility import set_shown
from archive.curation.people.publication import checklist, publish, reinstate, withdraw
from archive.curation.people.safeguards import clear_lookalike, lift_holds, place_hold
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.stale_records import refresh_some
from archive.models import Basis, Hold, PublicPerson
from archive.public import read
from archive.values.facts import Citation
from tests.factories import add_fact, an_event, claims, draft, published, shown, them
from tests.promises import public_outputs

STORY = "He rowed with INÉS VALDERREY and Mr Valderrey."


@pytest.fixture
def ines(source):
    return published(source, "Ines Maria Valderrey")


def test_withdrawing_someone_takes_their_name_from_every_other_page_until_they_return(ines, reviewer):
    source = add_source(reviewer, SourceDetails("Valderrey, Ines Maria", url="https://news.example/ines-valderrey"))
    cited = Citation(source.id, quotation="Ines Valderrey’s friend")
    pell = published(cited, "Pell Oster", story=STORY, event=an_event(cited, account="Ines Maria Valderrey taught."))
    withdraw(reviewer, them(ines), "Her sister asked")
    assert shown(pell, "story") == ["He rowed with [name withheld] and Mr Valderrey."]
    everything = public_outputs.served()
    assert [each for each in ("Ines ", "Inés", "ines-") if public_outputs.where(f" {each}", everything)] == []
    assert (read.source(source.id).title, read.source(source.id).url) == ("[name withheld]", "")
    reinstate(reviewer, ines, "Her sister agreed")
    assert (shown(pell, "story"), read.source(source.id).url) == ([STORY], source.url)


def test_a_hold_does_the_same(source, ines, reviewer):
    pell = published(source, "Pell Oster", story=STORY)
    place_hold(reviewer, them(ines), "Her family has not been told")
    assert "INÉS" not in shown(pell, "story")[0]
    lift_holds(reviewer, Hold.objects.all(), "They have been")
    assert shown(pell, "story") == [STORY]


def test_a_namesake_keeps_their_own_name(source, ines, reviewer):
    namesake = published(source, "Ines Valderrey", story="Ines Valderrey kept bees.")
    withdraw(reviewer, them(ines), "Her sister asked")
    assert shown(namesake, "name") + shown(namesake, "story") == ["Ines Valderrey", "Ines Valderrey kept bees."]


def test_a_name_that_is_kept_private_is_withheld_from_text_too(source, ines, reviewer):
    add_fact(ines, source, "story", "Born Ines Quell, she became Ines Maria Valderrey.")
    set_shown(reviewer, claims(add_fact(ines, source, "name", "Ines Quell")), False)
    assert shown(ines, "story") == ["Born [name withheld], she became Ines Maria Valderrey."]


def test_only_pages_that_mention_them_are_touched_and_many_are_never_served_as_they_were(
    source, ines, reviewer, monkeypatch
):
    friends = [published(source, name, story=STORY) for name in ("Ana", "Pell", "Maud")]
    stranger = published(source, "Jon")
    monkeypatch.setattr(transactions, "BATCH_SIZE", 2)
    withdraw(reviewer, them(ines), "Her sister asked")
    assert [each.id for each in PublicPerson.objects.filter(stale=False)] == [stranger]
    assert public_outputs.where("INÉS", public_outputs.served()) == []
    assert refresh_some() and not PublicPerson.objects.filter(stale=True).exists()
    assert "INÉS" not in shown(friends[0], "story")[0]


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("VALDERREY, Inés María", True),
        ("Ines Valderrey", True),
        ("Ines Rosa Valderrey", False),
        ("Ana Valderrey", False),
    ],
)
def test_a_lookalike_from_another_list_is_held_until_a_reviewer_has_checked(ines, other_source, reviewer, name, held):
    withdraw(reviewer, them(ines), "Her sister asked")
    other = draft(other_source, name)
    assert bool(publish(reviewer, them(other), Basis.PUBLIC_RECORD, accept_proposed=True).held) is held
    if held:
        assert [each.resembles for each in checklist(other) if not each.passed] == [ines]
        clear_lookalike(reviewer, other, "Born forty years earlier")
        assert publish(reviewer, them(other)).published == 1
