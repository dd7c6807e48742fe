"""Catch up after a wide change, which only marks the people it touches as stale."""

from collections.abc import Iterable

from archive.models import Ability, Victim
from archive.values.subjects import Subject

from .accounts.setup import operator
from .pauses import pause
from .transactions import BATCH_SIZE, writing


def refresh_some() -> bool:
    """Rebuild one batch of stale people. Returns whether there were any."""
    stale = Victim.objects.filter(stale=True).order_by("id").values_list("id", flat=True)
    if not stale.exists():
        return False
    refresh(stale[:BATCH_SIZE])
    return True


def refresh(person_ids: Iterable[str]) -> None:
    with writing(operator(), Ability.REVIEW) as write:
        write.rebuild(map(Subject.person, person_ids))


def refresh_all() -> None:
    while refresh_some():
        pause()
