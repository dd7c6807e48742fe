"""Every save says what it did to the public pages, and one that removes or publishes anything shows that first.

There is no second code for foreseeing. The save itself runs, and is undone just before it commits unless the form
carries the mark of the very report that it gives.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import OperationalError, transaction
from django.http import HttpRequest

from archive.public.building.differences import Watch, watching
from archive.values.errors import Refused

from .reports import Report, report_of

# These routes work through several transactions, and have screens of their own for looking first.
_LOOKED_AT_ALREADY = ("person_erase", "import_undo")
# Its report must not repeat what has just been erased.
_COUNTS_ONLY = ("person_erase",)
_IN_SESSION = "report"


class Unforeseen(Exception):
    """The save was undone, because its user has not seen what it does."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.context: dict[str, Any] = {}  # That of the form's own screen, if it has one.


@dataclass(slots=True)
class Saving:
    route: str
    foreseen: str  # The mark of the report that the user was shown.
    # For a take-down that the user has looked at: it goes through even if a colleague has changed something since.
    whatever_changed: bool = False
    report: Report | None = None  # None while no public record has been touched.
    _agreed: bool = False

    def before_commit(self, watch: Watch) -> None:
        if not watch.matters:
            return
        report = report_of(watch, counts_only=self.route in _COUNTS_ONLY)
        if report.removes_or_publishes and not self._agreed and self.route not in _LOOKED_AT_ALREADY:
            if not (self.foreseen == report.mark() or (self.foreseen and self.whatever_changed)):
                raise Unforeseen(report)
            self._agreed = True
        self.report = report


@contextmanager
def saving(request: HttpRequest, route: str) -> Iterator[Saving]:
    this = Saving(route, request.POST.get("foreseen", ""))
    with watching(this.before_commit if request.method == "POST" else None):
        yield this


def foresee(save: Callable[[], object]) -> Report | None:
    """What a save would do, which is then undone. None if it would be refused, or would touch no public record."""
    reports = []
    with suppress(Refused, OperationalError), transaction.atomic():
        with watching(lambda watch: reports.append(report_of(watch) if watch.matters else None)):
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
