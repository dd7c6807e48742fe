"""Background work: capture the pages of which a copy is wanted, and check the others now and then."""

import datetime
import io
import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.transactions import Write, writing
from archive.models import Ability, Action, ArchiveSettings, Failure, SourceLink, SourceText
from archive.preservation.captures.copies import Copy
from archive.preservation.captures.fetcher import Limits, NotFetched, fetch
from archive.preservation.captures.page_reader import read_apart
from archive.preservation.captures.warcs import write_warc
from archive.preservation.files.stored_files import store

from .link_checks import set_dead

LIMITS = Limits()
# The waits after each try at a copy. The first is also how long a visit that was killed is left alone.
RETRIES = tuple(datetime.timedelta(minutes=each) for each in (5, 60, 24 * 60))
CHECK_EVERY = datetime.timedelta(days=30)
CHECK_AGAIN = datetime.timedelta(days=3)
DEAD_AFTER = datetime.timedelta(days=7)
# A busy site is left alone for as long as it asks, within these bounds.
SHORTEST_REST, LONGEST_REST = RETRIES[0], datetime.timedelta(days=7)

_MAY_PASS = (Failure.UNREACHABLE, Failure.TOO_SLOW, Failure.BROKEN, Failure.BUSY)
_NO_ANSWER = (Failure.UNREACHABLE, Failure.TOO_SLOW)
_ANSWERED = ("", Failure.GONE, Failure.TURNED_AWAY, Failure.BROKEN, Failure.BUSY)


@dataclass(frozen=True, slots=True)
class _Visit:
    failure: str = ""
    warc: bytes = b""
    copy: Copy | None = None
    retry_after: float = 0


def visits_are_made() -> bool:
    return settings.MEMORIAL_CAPTURE and not ArchiveSettings.load().invented


def _due() -> QuerySet[SourceLink]:
    due = SourceLink.objects.filter(due_at__lte=timezone.now(), source__confidential=False)
    # Someone may be waiting for a copy, and most likely for the last that was asked for.
    return due.select_related("source").order_by(F("copy_wanted_by").asc(nulls_last=True), "-due_at")


def visit_some() -> bool:
    """Visit one address that is due. The archive is not locked meanwhile. Returns whether there was one."""
    if not (settings.MEMORIAL_CAPTURE and _due().exists() and visits_are_made()):
        return False
    with writing(operator(), Ability.REVIEW) as write:
        if not (taken := _due().first()):
            return False
        if taken.copy_wanted_by_id and taken.tries > len(RETRIES):
            # Every try has ended the process that made it.
            taken.copy_wanted_by, taken.copy_failure = None, Failure.BROKEN
        taken.tries += bool(taken.copy_wanted_by_id)
        taken.due_at = write.now + (RETRIES[0] if taken.copy_wanted_by_id else CHECK_AGAIN)
        taken.save()
    visit = _visit(taken.source.url, copying=bool(taken.copy_wanted_by_id))
    with writing(operator(), Ability.REVIEW) as write:
        # Unless the address was changed, or the copy asked for afresh, while we were away.
        if link := SourceLink.objects.filter(pk=taken.pk, due_at=taken.due_at).first():
            _note_check(write, link, visit.failure)
            if link.copy_wanted_by:
                _note_copy(write, link, visit)
            link.save()
        if visit.failure == Failure.BUSY:
            _leave_alone(write, taken.source.url, visit.retry_after)
    return True


def _leave_alone(write: Write, url: str, seconds: float) -> None:
    """A list's thousand addresses are often all on one site."""
    asked = datetime.timedelta(seconds=min(max(seconds, 0), LONGEST_REST.total_seconds()))
    until, site = write.now + max(asked, SHORTEST_REST), re.escape(urlsplit(url).netloc)
    SourceLink.objects.filter(due_at__lt=until, source__url__iregex=rf"^https?://{site}([/?#]|$)").update(due_at=until)


def _visit(url: str, copying: bool) -> _Visit:
    try:
        hops = fetch(url, LIMITS, whole=copying)
    except NotFetched as stopped:
        return _Visit(stopped.failure, retry_after=stopped.retry_after)
    if not copying:
        return _Visit()
    warc = write_warc(hops)
    return _Visit("", warc, replace(read_apart(warc), origin=str(hops[-1].target)[:2000]))


def _note_check(write: Write, link: SourceLink, failure: str) -> None:
    if failure == Failure.BUSY:
        # It says nothing of whether the page is there.
        link.checked_at, link.failure, link.due_at = write.now, failure, write.now + CHECK_AGAIN
        return
    # Silence counts against a link only if some other site has answered lately: the fault may be our own network's.
    missing = failure == Failure.GONE or (
        failure in _NO_ANSWER
        and SourceLink.objects.filter(failure__in=_ANSWERED, checked_at__gte=write.now - CHECK_EVERY)
        .exclude(pk=link.pk)
        .exists()
    )
    link.checked_at, link.failure = write.now, failure
    link.missing_since = (link.missing_since or write.now) if missing else None
    if not link.decided:
        if not failure:
            set_dead(write, link, False)
        elif link.missing_since and write.now - link.missing_since >= DEAD_AFTER:
            set_dead(write, link, True)
    link.due_at = write.now + (CHECK_AGAIN if missing and not link.dead else CHECK_EVERY)


def _note_copy(write: Write, link: SourceLink, visit: _Visit) -> None:
    assert link.copy_wanted_by
    link.copy_failure = visit.failure
    if visit.copy:
        SourceText.objects.create(
            source_id=link.source_id,
            file=store(io.BytesIO(visit.warc), link.copy_wanted_by),
            file_name=f"page-{write.now:%Y-%m-%d}.warc.gz",
            text=visit.copy.text,
            origin=visit.copy.origin,
            offers=visit.copy.offers,
            captured=True,
            added_by=link.copy_wanted_by,
            added_at=write.now,
        )
        write.log(Action.CAPTURED, source=link.source_id)
    elif visit.failure in _MAY_PASS and link.tries <= len(RETRIES):
        link.due_at = write.now + RETRIES[link.tries - 1]
        return
    link.copy_wanted_by, link.tries = None, 0
