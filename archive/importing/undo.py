"""Undo an import: what it would take back and keep, and the work itself."""

from collections import defaultdict
from dataclasses import dataclass

from archive.curation.accounts.setup import operator
from archive.curation.imports.undo import Kept, begin_undo, must_keep, rows_left, undo_some
from archive.curation.pace import Pace
from archive.curation.pauses import pause
from archive.models import Import, State, User
from archive.models.imports import Kind, RowResult, Stage
from archive.values.facts import REVIEWED

from .rows.list_reader import Progress

UNDO_ROWS = 800


@dataclass(frozen=True, slots=True)
class Undoing:
    removed: int  # People whom the import added, and who go.
    reverted: int  # People of earlier editions, whose changes go.
    kept: dict[str, Kept]
    published: int = 0  # Public pages that go or change.

    def kept_by_reason(self) -> dict[Kept, list[str]]:
        groups = defaultdict(list)
        for id_, reason in sorted(self.kept.items()):
            groups[reason].append(id_)
        return dict(groups)


def foresee(batch: Import, user: User | None = None) -> Undoing:
    kept = must_keep(user or operator(), batch, rows_left(batch))
    going = [result for id_, result in rows_left(batch).values_list("victim", "result") if id_ not in kept]
    return Undoing(
        going.count(RowResult.CREATED), going.count(RowResult.UPDATED), kept, len(_shown(batch) - kept.keys())
    )


def _shown(batch: Import) -> set[str]:
    """The published people of whom something that this import said has been accepted."""
    accepted = batch.claims.filter(state__in=REVIEWED, victim__state=State.PUBLISHED)
    edited = batch.rows.filter(result=RowResult.UPDATED, victim__state=State.PUBLISHED)
    # An edit that rejects makes no claims.
    shown = edited if batch.kind == Kind.EDIT and not batch.claims.exists() else accepted
    return set(shown.values_list("victim", flat=True).distinct())


def kept_by(batch: Import) -> dict[str, Kept]:
    return {
        id_: Kept(why) for id_, why in rows_left(batch).exclude(kept_because="").values_list("victim", "kept_because")
    }


def undo_step(user: User, number: int, pace: Pace) -> Import:
    with pace.batch():
        return undo_some(user, number, pace.size)


def undo(user: User, batch: Import, progress: Progress | None = None) -> Undoing:
    """Killed midway, it is finished by calling it again."""
    begin_undo(user, batch.pk)
    created, updated = (rows_left(batch).filter(result=result) for result in (RowResult.CREATED, RowResult.UPDATED))
    before = created.count(), updated.count()
    shown, pace = _shown(batch), Pace(UNDO_ROWS)
    while (now := undo_step(user, batch.pk, pace)).stage is Stage.UNDOING:
        if progress:
            progress(now.done, now.total)
        pause()
    kept = kept_by(batch)
    return Undoing(before[0] - created.count(), before[1] - updated.count(), kept, len(shown - kept.keys()))
