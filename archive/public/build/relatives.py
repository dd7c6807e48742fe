"""A tie of family is public only while both people are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from archive.db.bulk import select_flat
from archive.models import Claim, State
from archive.models.duplicates import group_of
from archive.values.facts import Fact
from archive.values.types.relatives import Relative

from .cohorts import fellows_to_rebuild
from .reasons import Reasons, Why
from .record_data import Surroundings
from .rules import obstacles


def without_hidden_relatives(person_id: str, facts: list[Fact], around: Surroundings, reasons: Reasons) -> list[Fact]:
    """A relative whose records have been merged is named once, under the id that was kept."""
    kept, named = [], dict[str, str]()
    for fact in facts:
        if not isinstance(tie := fact.value, Relative):
            kept.append(fact)
            continue
        them = around.relatives.get(tie.person_id)
        if not them or them.state != State.PUBLISHED or obstacles(them):
            reasons.leave_out([fact], Why.RELATIVE_NOT_PUBLIC)
        elif them.id == person_id or named.setdefault(them.id, tie.person_id) != tie.person_id:
            reasons.leave_out([fact], Why.SAME_RELATIVE)
        else:
            statements = (
                replace(each, value=Relative.restore(them.id, each.value.store().detail)) for each in fact.statements
            )
            kept.append(Fact(replace(tie, person_id=them.id), fact.disputed, tuple(statements)))
    return kept


def with_relatives(batches: Iterable[Sequence[str]]) -> list[str]:
    """These people, and whoever must be rebuilt with them: who names one as a relative, or has no other company."""
    found, groups = set[str](), []
    for ids in batches:
        groups.append(records := group_of(*ids))
        found.update(ids, select_flat(Claim, "victim", field="relative", value=records))
    found |= fellows_to_rebuild(groups)
    return sorted(found)
