"""The gate: whether a person may be published, answered as a checklist in plain words."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from archive.curation.duplicates.lookalikes import like_someone_erased, like_someone_out_of_view
from archive.db.bulk import select_flat
from archive.models import ArchiveSettings, Basis, Claim, Import, State, User
from archive.public.build.record_data import PersonData, RecordData, linked_event_ids, load_events
from archive.public.build.rules import Obstacle, may_be_living, may_show, obstacles
from archive.values.consistency import impossibility
from archive.values.dates.edtf import split_number
from archive.values.facts import REVIEWED, ClaimState, Statement, conflicts
from archive.values.types.dates import Date

# The family has chosen the time, or the name has long been public.
_LIFT_THE_WAIT = (Basis.FAMILY_REQUEST, Basis.PUBLIC_RECORD)


@dataclass(frozen=True, slots=True)
class Check:
    """One line of the checklist. A failed one says what to do next."""

    key: str
    passed: bool
    words: str
    undated: bool = False  # Of the waiting period: there is no date to count from.
    # Of holds: they resemble someone out of view, whose id this is. Empty for an erased or protected name.
    resembles: str | None = None


def _dates(data: RecordData, field: str) -> list[Date]:
    return [
        each.value
        for each in data.statements
        if each.field.key == field and each.state in REVIEWED and isinstance(each.value, Date)
    ]


def _labels(statements: Sequence[Statement]) -> str:
    return ", ".join(dict.fromkeys(f"“{each.field.label}”" for each in statements))


class Gate:
    """The rules in force today, with what they need to know about one batch of people."""

    def __init__(self, people: Sequence[PersonData], today: datetime.date) -> None:
        self.settings = ArchiveSettings.load()
        self.today = today
        self.operators = select_flat(User, "id", is_operator=True)
        event_ids = linked_event_ids(each for person in people for each in person.statements)
        self.events = {event.id: event for event in load_events(event_ids)}
        unfinished = select_flat(Import, "id", finished_at=None)
        heads = {id_: person.id for person in people for id_ in (person.id, *person.merged)}
        self.half_imported = {heads[id_] for id_ in select_flat(Claim, "victim", victim=heads, batch=unfinished)}
        unchecked = [each for each in people if each.state != State.PUBLISHED and not each.lookalike_cleared]
        self.like_out_of_view = like_someone_out_of_view(unchecked)
        self.like_erased = like_someone_erased(unchecked)

    def checklist(self, person: PersonData) -> list[Check]:
        return [
            Check(
                key,
                problem is None,
                problem or met,
                key == "wait" and self.has_no_date(person),
                self._resembles(person) if key == "hold" else None,
            )
            for (key, problem), met in zip(self._problems(person).items(), self._when_met(person), strict=True)
        ]

    def reasons(self, person: PersonData) -> list[str]:
        """Why the person is held. Empty if they may be published."""
        return [problem for problem in self._problems(person).values() if problem]

    def events_of(self, person: PersonData) -> list[str]:
        """The events that go public with the person."""
        return linked_event_ids(each for each in person.statements if each.state in REVIEWED and may_show(each))

    def has_no_date(self, person: PersonData) -> bool:
        """Not even one that waits for review."""
        said = [each for each in person.statements if each.field.key == "died"]
        events = (self.events[id_] for id_ in linked_event_ids(person.statements))
        said += (each for event in events for each in event.statements if each.field.key == "date")
        return not any(isinstance(each.value, Date) for each in said)

    def _problems(self, person: PersonData) -> dict[str, str | None]:
        found = obstacles(person)
        return {
            "facts": self._facts(person, found),
            "basis": None if person.basis else _("Record why it is right to name this person in public."),
            "wait": self._wait(person),
            "hold": self._hold(person, found),
            "consent": (
                _("This person may be living, and can be named only with their consent.")
                if Obstacle.NO_CONSENT in found
                else None
            ),
            "second-review": self._second_review(person),
        }

    def _resembles(self, person: PersonData) -> str | None:
        nameless = person.id in self.like_erased or (person.protected_names and not person.lookalike_cleared)
        return "" if nameless else self.like_out_of_view.get(person.id)

    def _hold(self, person: PersonData, found: list[Obstacle]) -> str | None:
        if Obstacle.HELD in found:
            return _("A hold stands. Lift it once it is settled.")
        if Obstacle.OBJECTION in found:
            return _("A relative has asked that there be no page.")
        if Obstacle.PROTECTED in found:
            return _(
                "Their own name is a protected name, or very like one. A namesake needs a fuller name and a check."
            )
        if person.id in self.like_erased:
            return _("This may be someone who was erased from the archive. A reviewer must check.")
        if person.id in self.like_out_of_view:
            return _("This may be someone who was withdrawn or is on hold. A reviewer must check.")
        return None

    def _when_met(self, person: PersonData) -> list[str]:
        return [
            _("Each fact to be shown has been reviewed, and its source stands."),
            _("There is a basis for naming them."),
            _("No waiting period applies.") if person.basis in _LIFT_THE_WAIT else _("The waiting period has passed."),
            _("No hold or objection stands."),
            _("They have consented.") if may_be_living(person) else _("No living person’s consent is needed."),
            _("No fact has been accepted only by whoever entered it.")
            if self.settings.second_review
            else _("This archive does not require a second reviewer."),
        ]

    def _facts(self, person: PersonData, found: list[Obstacle]) -> str | None:
        if person.id in self.half_imported:
            return _("An import that touches this person has not finished. Run it again first.")
        proposed = [each for each in person.statements if each.corrects and each.state == ClaimState.PROPOSED]
        if corrections := [each for each in proposed if may_show(each)]:
            return _("A correction of %s is waiting. Accept it or reject it first.") % _labels(corrections)
        if contested := [each for each in conflicts(person.statements) if may_show(each)]:
            return _("Sources disagree on %s. Choose one, or mark it as disputed.") % _labels(contested)
        needed = [
            key for key, lacking in (("name", Obstacle.NO_NAME), ("outcome", Obstacle.NO_OUTCOME)) if lacking in found
        ]
        if waiting := [
            each for each in person.statements if each.field.key in needed and each.state == ClaimState.PROPOSED
        ]:
            return _("A reviewer has yet to accept %s.") % _labels(waiting)
        if "name" in needed:
            return _("Add a name that may be shown, or a source saying that it is not known.")
        if "outcome" in needed:
            return _("What happened to this person is not recorded. Add it, if only as “not established”.")
        shown = (each for each in person.statements if each.state in REVIEWED and may_show(each))
        return impossibility((each.field.key, each.value) for each in shown)

    def _dates_to_count_from(self, person: PersonData) -> list[Date]:
        linked = linked_event_ids(each for each in person.statements if each.state in REVIEWED)
        return _dates(person, "died") or [date for id_ in linked for date in _dates(self.events[id_], "date")]

    def _wait(self, person: PersonData) -> str | None:
        if person.basis in _LIFT_THE_WAIT or not self.settings.waiting_days:
            return None
        dates, start = self._dates_to_count_from(person), person.entered_on
        if not dates and person.wait_passed:
            return None
        bounds = [date.latest for date in dates if date.latest is not None]
        if dates and len(bounds) == len(dates):
            year, month, day = split_number(max(bounds))
            if year < datetime.MINYEAR:
                return None
            if year <= start.year:
                start = min(start, datetime.date(year, month, day))
        if (end := start + datetime.timedelta(days=self.settings.waiting_days)) <= self.today:
            return None
        words = _("The waiting period, which gives the family time to be told, ends on %s.") % date_format(end)
        if self.has_no_date(person):
            return f"{words} " + _("There is no date to count from: a reviewer can record that it has passed.")
        return words if dates else _("The waiting period runs from a date that has yet to be accepted.")

    def self_reviewed(self, data: RecordData) -> list[Statement]:
        """The facts to be shown that still need a second person."""
        if not self.settings.second_review:
            return []
        return [
            each
            for each in data.statements
            if each.state in REVIEWED
            and may_show(each)
            and each.reviewed_by == each.entered_by
            and each.reviewed_by not in self.operators
        ]

    def _second_review(self, person: PersonData) -> str | None:
        if alone := self.self_reviewed(person):
            return _("Someone other than who entered them must review %s.") % _labels(alone)
        drafts = [self.events[id_] for id_ in self.events_of(person) if self.events[id_].state == State.DRAFT]
        if any(self.self_reviewed(event) for event in drafts):
            return _("Someone other than who entered them must review the facts of this person’s event.")
        return None
