"""Every save says what it did to the public pages, and one that removes or publishes anything shows that first.

There is no second code for foreseeing. The save itself runs, and is undone just before it commits unless the form
carries the mark of the very report that it gives.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db import OperationalError, transaction
from django.http import HttpRequest
from django.utils import translation

from archive.curation.stale_records import refresh
from archive.db.write_lock import urgently
from archive.models import Revision
from archive.public.build.differences import Watch, watching
from archive.values.errors import Refused

from .reports import Report, report_of

T = TypeVar("T")

# These routes have screens of their own for looking first. Most work through several transactions.
_LOOKED_AT_ALREADY = ("page_withdraw", "page_publish", "excerpt_clear", "person_erase", "import_undo")
# Its report must not repeat what has just been erased.
_COUNTS_ONLY = ("person_erase",)
# All that these do is urgent, from the trial that their screens show to the catching up that comes before the save.
TAKING_DOWN = frozenset(
    {
        *("person_withdraw", "person_hold", "person_consent", "letter_hide", "contact_wishes", "contact_confirm"),
        *("event_withdraw", "event_protect", "protection_agree", "source_retract"),
        *("place_withdraw", "place_round", "page_withdraw"),
        *("claim_hide", "claim_quotation", "portrait_consent", "excerpt_end", "file_set_aside"),
    }
)
_IN_SESSION = "report"


class NeedsConfirmation(Exception):
    """The save was undone, because its user has not seen what it does."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.context: dict[str, Any] = {}  # That of the form's own screen, if it has one.


class _Outdated(Exception):
    """The save was undone, because some of its people had yet to catch up with an earlier one."""

    def __init__(self, person_ids: set[str]) -> None:
        self.person_ids = person_ids


@dataclass(slots=True)
class Saving:
    route: str
    foreseen: str  # The mark of the report that the user was shown.
    # For a take-down that the user has looked at: it goes through even if a colleague has changed something since.
    whatever_changed: bool = False
    report: Report | None = None  # None while no public record has been touched.
    _agreed: bool = False
    _caught_up: bool = False

    def run(self, request: HttpRequest, view: Callable[[], T]) -> T:
        with urgently(self.route in TAKING_DOWN):
            return self._run(request, view)

    def _run(self, request: HttpRequest, view: Callable[[], T]) -> T:
        if request.method != "POST":
            return view()
        try:
            with watching(_in_this_language(self._before_commit)):
                return view()
        except _Outdated as outdated:
            refresh(outdated.person_ids)
            self._caught_up = True
            for file in request.FILES.values():
                assert isinstance(file, UploadedFile)
                file.seek(0)
            return self._run(request, view)

    def _before_commit(self, watch: Watch) -> None:
        if not watch.matters:
            return
        if watch.outdated and not (self._caught_up or self.report or self.route in _LOOKED_AT_ALREADY):
            raise _Outdated(watch.outdated)
        report = report_of(watch, counts_only=self.route in _COUNTS_ONLY)
        if report.removes_or_publishes and not self._agreed and self.route not in _LOOKED_AT_ALREADY:
            if not (self.foreseen == report.mark() or (self.foreseen and self.whatever_changed)):
                raise NeedsConfirmation(report)
            self._agreed = True
        self.report = report


def _in_this_language(report: Callable[[Watch], None]) -> Callable[[Watch], None]:
    """A report is made at the end of the rebuild, which runs in English."""
    return translation.override(translation.get_language())(report)


def foresee(save: Callable[[], object]) -> Report | None:
    """What a save would do, which is then undone. None if it is refused, or touches no public record or a stale one."""
    reports = []

    def note(watch: Watch) -> None:
        reports.append(report_of(watch) if watch.matters and not watch.outdated else None)

    with suppress(Refused, OperationalError), Revision.locked():
        with watching(_in_this_language(note)):
            save()
        transaction.set_rollback(True)
        return reports[-1] if reports else None
    return None


def keep_report(request: HttpRequest, report: Report) -> None:
    """For the screen that the save leads to. It may hold names, so it leaves the session with that screen."""
    request.session[_IN_SESSION] = msgspec.to_builtins(report)


def take_report(request: HttpRequest) -> Report | None:
    kept = request.session.pop(_IN_SESSION, None)
    return None if kept is None else msgspec.convert(kept, Report)
