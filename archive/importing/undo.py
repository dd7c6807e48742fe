"""Undo an import: what it would take back and keep, and the work itself."""

from collections import defaultdict
from dataclasses import dataclass

from archive.curation.pausing import pause
from archive.curation.undoing import Kept, begin_undo, must_keep, undo_some
from archive.models import Import, User
from archive.models.imports import RowResult, Stage

from .pace import Pace
from .reading import Progress

UNDO_ROWS = 800


@dataclass(frozen=True, slots=True)
class Undoing:
    removed: int  # People whom the import added, and who go.
    reverted: int  # People of earlier editions, whose proposed changes go.
    kept: dict[str, Kept]

    def kept_by_reason(self) -> dict[Kept, list[str]]:
        groups = defaultdict(list)
        for id_, reason in sorted(self.kept.items()):
            groups[reason].append(id_)
        return dict(groups)


def foresee(batch: Import) -> Undoing:
    kept = must_keep(batch.pk, batch.rows.all())
    going = [result for id_, result in batch.rows.values_list("victim", "result") if id_ not in kept]
    return Undoing(going.count(RowResult.CREATED), going.count(RowResult.UPDATED), kept)


def kept_by(batch: Import) -> dict[str, Kept]:
    return {id_: Kept(why) for id_, why in batch.rows.exclude(kept_because="").values_list("victim", "kept_because")}


def undo_step(user: User, number: int, pace: Pace) -> Import:
    with pace.batch():
        return undo_some(user, number, pace.size)


def undo(user: User, batch: Import, progress: Progress | None = None) -> Undoing:
    """Killed midway, it is finished by calling it again."""
    begin_undo(user, batch.pk)
    created, updated = (batch.rows.filter(result=result) for result in (RowResult.CREATED, RowResult.UPDATED))
    before = created.count(), updated.count()
    pace = Pace(UNDO_ROWS)
    while (now := undo_step(user, batch.pk, pace)).stage is Stage.UNDOING:
        if progress:
            progress(now.done, now.total)
        pause()
    return Undoing(before[0] - created.count(), before[1] - updated.count(), kept_by(batch))
