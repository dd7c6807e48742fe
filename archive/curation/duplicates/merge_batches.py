"""Undo all the merges that a reviewer confirmed together, in one batch."""

import datetime
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import writing
from archive.models import Ability, Decision, Merge, Pair, User
from archive.values.errors import Refused

from .merge_undo import unmerge

_UNDONE_IN_A_STEP = 25


class MergeBatch(NamedTuple):
    at: datetime.datetime
    by: str
    pairs: int


def recent_batches() -> list[MergeBatch]:
    """Those that have merges still standing, the latest first."""
    standing = Merge.objects.filter(confirmed_at__isnull=False, undone_by=None)
    rows = standing.values_list("confirmed_at", "merged_by__username").annotate(Count("pk"))
    return [MergeBatch(*row) for row in rows.order_by("-confirmed_at")]


def undo_batch(user: User, at: datetime.datetime) -> int:
    """Returns how many pairs go to Unsure. The first are parted at once, and the rest in the background."""
    with writing(user, Ability.REVIEW):
        count = Pair.objects.filter(decision=Decision.CONFIRMED, decided_at=at).update(decision=Decision.UNSURE)
        count += Merge.objects.filter(confirmed_at=at, undone_by=None).update(undone_by=user)
        if not count:
            raise Refused(_("None of these pairs is merged any more."))
    unmerge_some()
    if not (count := count - Merge.objects.filter(confirmed_at=at, undone_by=None).count()):
        raise Refused(_("These merges could not be undone together. Undo each on its own record, which will say why."))
    return count


def unmerge_some() -> bool:
    """Undo some of the merges that are waiting for it. Returns whether there were any."""
    waiting = Merge.objects.filter(undone_by__isnull=False)
    if not waiting.exists():
        return False
    with writing(operator(), Ability.REVIEW):
        for link in waiting.select_related("undone_by").order_by("pk")[:_UNDONE_IN_A_STEP]:
            with suppress(Refused):
                if user := link.undone_by:
                    unmerge(
                        user, link.pk, archive_gettext("Undone with the other pairs confirmed together."), unsure=True
                    )
            # If whoever asked is no longer a reviewer, or may not undo this one, it stands and is offered again.
            Merge.objects.filter(pk=link.pk).update(undone_by=None)
    return True
