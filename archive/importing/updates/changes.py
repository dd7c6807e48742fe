"""Work out what a row with an id proposes, against what stands of its person now."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from rapidfuzz import fuzz

from archive.curation.claims.proposals import Says
from archive.curation.imports.batches import Problem
from archive.curation.people.standing_claims import Claims, leading
from archive.importing.rows.people import problem_in
from archive.values.facts import REVIEWED, ClaimState, Statement, confirms, contradict
from archive.values.fields import Field
from archive.values.types.base import Absent


@dataclass(slots=True)
class Comparison:
    """Whoever changes a row `from_the_desk` saw what stood, and means to replace it. Any other is one more source."""

    row: int
    claims: Claims
    from_the_desk: bool
    undone: set[int]  # Claims that were rejected only because their import was undone.
    says: list[Says] = field(default_factory=list)
    remarks: list[Problem] = field(default_factory=list)

    def add(self, target: Field, column: str, given: Sequence[Says]) -> None:
        standing = self.claims.by_field[target.key]
        said = {each.value.identity() for each in given}
        waiting = {each.corrects for each in standing}
        dropped = [each for each in leading(standing) if each.value.identity() not in said and each.id not in waiting]
        for says in given:
            new = Statement(0, target, says.value, says.citation)
            if self._is_known(new, standing):
                dropped = [each for each in dropped if target.many or each.state == ClaimState.DISPUTED]
            elif old := self._corrected(new, dropped):
                dropped = [each for each in dropped if target.many and each is not old]
                self.says.append(replace(says, corrects=old.id, reason=gettext_noop("Changed in a spreadsheet.")))
            elif self._was_set_aside(new):
                message = _(
                    "This source was said to give this before, and a reviewer set it aside. It was not proposed."
                )
                self.remarks.append(problem_in(self.row, column, new.value.words(), message))
            else:
                dropped = dropped if target.many else []
                self.says.append(says)
        for old in dropped if self.from_the_desk else ():
            message = _("The cell no longer gives this. It stays on their record until a reviewer rejects it.")
            self.remarks.append(
                problem_in(self.row, column, "" if target.kind.REFERS_TO else old.value.words(), message)
            )

    def _is_known(self, new: Statement, standing: Sequence[Statement]) -> bool:
        same = any(each.value.identity() == new.value.identity() for each in standing)
        return same or (not self.from_the_desk and any(confirms(each, new) for each in standing))

    def _was_set_aside(self, new: Statement) -> bool:
        said = new.field, new.citation.source_id, new.value.identity()
        return any(
            (each.field, each.citation.source_id, each.value.identity()) == said and each.id not in self.undone
            for each in self.claims.set_aside
        )

    def _corrected(self, new: Statement, dropped: Sequence[Statement]) -> Statement | None:
        if not self.from_the_desk or (new.field.many and isinstance(new.value, Absent)):
            return None
        known = [each for each in dropped if not isinstance(each.value, Absent)]
        if new.field.many:
            return max(known, key=lambda each: fuzz.ratio(each.value.words(), new.value.words()), default=None)
        # To go from "March 1977" to "1977" is to take the month back. The other way round, both can stand.
        wrong = [
            each for each in known if contradict(each, new) or confirms(each, new) or isinstance(new.value, Absent)
        ]
        return min(wrong, key=lambda each: each.state not in REVIEWED, default=None)
