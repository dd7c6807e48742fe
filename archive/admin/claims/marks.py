"""Mark each claim of a record with what the public page does with it. The builder is asked, and nothing is assumed."""

from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from archive.admin.changes.reasons import because
from archive.public.build.mentions.redaction import why_withheld
from archive.public.build.preview import as_if_accepted
from archive.public.build.reasons import Why
from archive.public.build.record_data import RecordData
from archive.public.build.rules import why_no_page
from archive.public.build.subjects import BUILDERS
from archive.values.facts import ClaimState, Statement

_FOR_CONSENT = (Why.PORTRAIT_OF_CHILD, Why.PORTRAIT_AGE_NOT_KNOWN)
_ASKED = frozenset({Why.WHO_IS_MEANT, Why.MAY_BE_ERASED, Why.ANOTHERS_WISH})
# The line's own badge says these.
_PLAIN = (Why.WAITING, Why.REJECTED, Why.REPLACED, Why.NEVER_PUBLIC)


@dataclass(frozen=True, slots=True)
class Mark:
    shown: bool  # To the public, at this moment.
    quoted: bool  # Likewise, its quotation.
    remarks: list[str]  # Why it is not shown, or not as it was entered.
    needs_consent: bool
    asked: bool  # A reviewer can settle it under “Who is meant?”.


class Marks:
    def __init__(self, data: RecordData) -> None:
        self.built, self.no_page = BUILDERS[data.about].describe(data), why_no_page(data)
        self._places = self.built.places()
        self._earlier = {each.id for fact in self.built.earlier for each in fact.statements}
        self._topics: dict[Hashable, int] = {
            each.topic: self._places[each.id] for each in reversed(data.statements) if each.id in self._places
        }
        self._accepted = self.built
        if any(each.state == ClaimState.PROPOSED for each in data.statements):
            accepted = replace(data, statements=[*map(copy, data.statements)], set_aside=[*map(copy, data.set_aside)])
            as_if_accepted(accepted)
            self._accepted = BUILDERS[accepted.about].describe(accepted)

    def place(self, statement: Statement) -> tuple[int, int, int]:
        """The page's order. What it does not show stands beside what it corrects or contradicts, or else last."""
        beside = self._places.get(statement.corrects or 0, self._topics.get(statement.topic, len(self.built.facts)))
        return self._places.get(statement.id, beside), statement.position, statement.id

    def of(self, statement: Statement) -> Mark:
        why = None if statement.id in self._earlier else self.built.why_not(statement)
        reasons = (self._accepted if why is Why.WAITING else self.built).reasons
        left_out = reasons.left_out.get(statement.id) if why is Why.WAITING else why
        unquoted, remarks = reasons.quotations.get(statement.id), []
        if left_out and left_out not in _PLAIN:
            words = _("Once accepted it will still not be shown, because %s.") if why is Why.WAITING else None
            remarks.append((words or _("Not shown, because %s.")) % because(left_out))
        if unquoted:
            remarks.append(_("The quotation is not shown, because %s.") % because(unquoted))
        if reworded := reasons.reworded.get(statement.id):
            remarks.append(_("Readers see other words, because %s.") % because(reworded))
        if statement.id in self._earlier:
            remarks.append(_("It is given among the figure’s earlier values."))
        shown = not why and not self.no_page
        quoted = shown and bool(statement.citation.quotation) and not unquoted
        return Mark(
            shown, quoted, remarks, left_out in _FOR_CONSENT, not _ASKED.isdisjoint((left_out, unquoted, reworded))
        )

    def of_text(self, text: str) -> str:
        """Why a tag or a title is not shown as it is, if it is not."""
        return because(why_withheld(self.built.reading, {text}))

    def of_note(self, note_id: int) -> str:
        """Why a published correction is not shown, if it is not."""
        return because(self.built.reasons.notes.get(note_id), *self.no_page)
