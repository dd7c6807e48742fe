"""Someone who was withdrawn or erased is known again under another spelling. Everyone here is invented."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import publish, withdraw
from archive.models import Basis, Victim
from tests.factories import draft, published, them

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
