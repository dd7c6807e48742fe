"""Catch up after a wide change, which only marks the people it touches as stale."""

from archive.models import Ability, Victim

from .accounts import operator
from .pausing import pause
from .writing import BATCH_SIZE, Subject, writing


def refresh_some() -> bool:
    """Rebuild one batch of stale people. Returns whether there were any."""
    stale = Victim.objects.filter(stale=True).order_by("id").values_list("id", flat=True)
    if not stale.exists():
        return False
    with writing(operator(), Ability.REVIEW) as write:
        write.rebuild(map(Subject.person, stale[:BATCH_SIZE]))
    return True


def refresh_all() -> None:
    while refresh_some():
        pause()
