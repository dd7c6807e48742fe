"""A tie of family is public only while both people are."""

from collections.abc import Iterable, Sequence

from archive.models import Claim, State
from archive.values.relatives import Relative
from archive.values.settling import Fact

from .dossiers import Surroundings
from .rules import obstacles


def without_hidden_relatives(facts: list[Fact], around: Surroundings) -> list[Fact]:
    def is_public(person_id: str) -> bool:
        person = around.relatives.get(person_id)
        return person is not None and person.state == State.PUBLISHED and not obstacles(person)

    return [fact for fact in facts if not isinstance(fact.value, Relative) or is_public(fact.value.person_id)]


def with_relatives(batches: Iterable[Sequence[str]]) -> list[str]:
    """These people, and whoever names one of them as a relative and so must be rebuilt with them."""
    found: set[str] = set()
    for ids in batches:
        naming = Claim.objects.filter(field="relative", value__in=ids).values_list("victim", flat=True)
        found.update(ids, map(str, naming))
    return sorted(found)
