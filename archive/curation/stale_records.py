"""Catch up after a wide change, which only marks the people it touches as stale."""

from collections.abc import Iterable

from archive.models import Ability, Victim
from archive.values.subjects import Subject

from .accounts.setup import operator
from .pauses import pause
from .transactions import BATCH_SIZE, batches, writing


def refresh_some() -> bool:
    """Rebuild some of the stale people. Returns whether there were any."""
    return _refresh_first(BATCH_SIZE)


def _refresh_first(most: int) -> bool:
    stale = list(Victim.objects.filter(stale=True).order_by("id").values_list("id", flat=True)[:most])
    for ids in batches(stale):
        refresh(ids)
    return bool(stale)


def refresh(person_ids: Iterable[str]) -> None:
    with writing(operator(), Ability.REVIEW) as write:
        write.rebuild(map(Subject.person, person_ids))


def refresh_all() -> None:
    while _refresh_first(100 * BATCH_SIZE):
        pause()
