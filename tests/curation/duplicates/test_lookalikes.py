"""Someone who was withdrawn or erased is known again under another spelling. Everyone here is invented."""

import cProfile

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import add_people
from archive.curation.erasure.erasures import erase
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import publish, withdraw
from archive.models import Basis, Victim
from archive.public.build.record_data import load_people
from tests.factories import an_event, draft, published, says, them

RESPELLED = [
    *("Inez Maria Balderrey", "Inés Valderey", "Инес Вальдеррей", "Ines Maria Valdwrrey"),
    *("Sameer Nabeel Zarkoun", "Samir al-Zarqoun"),
]
OTHERS = ["Tamsin Valderrey", "Ines Berta Valderrey", "Ines Fenhallow", "Walid Nabil Zarqoun", "Nabil Zarqoun"]


@pytest.mark.parametrize("erased", [False, True])
def test_a_respelling_is_held_and_a_relative_is_not(source, other_source, erased):
    for id_ in [published(source, name) for name in ("Ines Maria Valderrey", "سمير نبيل زرقون")]:
        erase(operator(), id_, "Asked") if erased else withdraw(operator(), them(id_), "Asked")
    names = {draft(other_source, name): name for name in RESPELLED + OTHERS}
    result = publish(operator(), Victim.objects.filter(id__in=names), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert {names[each.id] for each in result.held} == set(RESPELLED)
    assert all("may be someone who was" in each.reasons[0] for each in result.held)


def calls_to_publish(source, names):
    """How many functions are called: a measure of work that does not depend on the machine."""
    people, profile = them(*(draft(source, name) for name in names)), cProfile.Profile()
    assert not profile.runcall(publish, operator(), people, Basis.PUBLIC_RECORD, accept_proposed=True).held
    return sum(each.callcount for each in profile.getstats())


def test_publishing_takes_no_more_work_after_many_withdrawals_and_protected_names(source):
    strangers = (f"Dor{a}{b}an Fen{b}{a}ow" for a in "aeiou" for b in "bdfgklmnprst")
    first, *many = add_people(operator(), [[says(source, "name", name)] for name in strangers])
    withdraw(operator(), them(first), "Asked")
    protect_names(operator(), (event := an_event()).id, ["Corvin Marrowgate"])
    calls_to_publish(source, ["Mara Oster"])
    few = calls_to_publish(source, ["Tobit Quell"])
    withdraw(operator(), them(*many), "Asked")
    protect_names(operator(), event.id, [f"Cor{a}{b}in Mar{b}{a}gate" for a in "aeiou" for b in "bdfgklmnprst"])
    calls_to_publish(source, ["Pell Arrow"])
    assert calls_to_publish(source, ["Hedda Wirth"]) < 1.05 * few


def test_people_to_whom_the_same_names_are_protected_share_one_set_of_them(source):
    protect_names(operator(), (event := an_event()).id, ["Corvin Marrowgate", "Edric Marrowgate"])
    people = load_people([draft(source, event=tie) for tie in (None, None, None, event, event, event)])
    assert {len(each.protected) for each in people} == {2}
    assert len({id(each.protected) for each in people}) == 2
