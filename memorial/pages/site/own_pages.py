"""The memorial's own pages, its notices of gatherings with their calendar, and the pictures on both."""

import logging
import zoneinfo
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.public import read
from archive.public.page_documents import PageDocument
from archive.values.errors import Refused
from archive.values.pages import PageKind
from archive.values.words.text import WITHHELD_NAME
from memorial.pages.languages import language, origin, permanent_address
from memorial.pages.own_words import OwnWords, own_words
from memorial.pages.phrases import withheld_name
from memorial.pages.responses import PublicRequest, page, public_view

logger = logging.getLogger(__name__)

NOTICES_AT_HOME = 3


@dataclass(frozen=True, slots=True)
class Notice:
    id: str
    words: OwnWords
    when: str
    starts: str  # For programs.


def _notice(document: PageDocument) -> Notice:
    from babel.dates import format_date, format_time

    assert document.starts_at
    zone, locale = zoneinfo.ZoneInfo(document.zone), "en_GB" if language() == "en" else language()
    starts, ends = (each and each.astimezone(zone) for each in (document.starts_at, document.ends_at))
    assert starts
    said = {"day": format_date(starts, "full", locale), "time": format_time(starts, "short", locale=locale)}
    if ends:
        when = _("%(day)s, from %(time)s to %(end)s") % {**said, "end": format_time(ends, "short", locale=locale)}
    else:
        when = _("%(day)s, at %(time)s") % said
    return Notice(document.id, own_words(document), when[:1].upper() + when[1:], starts.isoformat())


def front_context(site: read.Site) -> dict[str, Any]:
    """What parts/front.html and parts/gatherings.html need."""
    home = next((each for each in site.pages if each.kind == PageKind.HOME), None)
    coming = [each for each in read.notices(site) if not each.past]
    shown = [*coming[:NOTICES_AT_HOME], *(e for e in site.pages if e is home or e.id == "introduction")]
    return {
        "front": home and own_words(home),
        "gatherings": [_notice(each) for each in coming[:NOTICES_AT_HOME]],
        "more_gatherings": len(coming) > NOTICES_AT_HOME,
        **({} if all(each.for_search_engines for each in shown) else {"noindex": True}),
    }


@public_view
def own_page(request: PublicRequest, slug: str) -> HttpResponse:
    document = read.own_page(slug, request.site)
    return page(request.site, "page", {"words": own_words(document), "noindex": not document.for_search_engines})


@public_view
def notices(request: PublicRequest) -> HttpResponse:
    every = read.notices(request.site)
    context = {
        "gatherings": [_notice(each) for each in every if not each.past],
        "past": [_notice(each) for each in reversed(every) if each.past],
        "noindex": not all(each.for_search_engines for each in every),
    }
    return page(request.site, "notices", context)


@public_view
def calendar(request: PublicRequest, notice_id: str = "") -> HttpResponse:
    """Of every gathering, or of one. Times are in UTC, which every calendar shows in its owner's zone."""
    import icalendar

    chosen = [each for each in read.notices(request.site) if notice_id in ("", each.id)]
    if notice_id and not chosen:
        raise read.NotPublic
    file = icalendar.Calendar()
    for key, value in (("prodid", "-//Memorial//Notices//EN"), ("version", "2.0"), ("x-wr-calname", request.site.name)):
        file.add(key, value)
    for each in chosen:
        words, event = own_words(each), icalendar.Event()
        entries = {
            "uid": f"{each.id}@{urlsplit(origin()).hostname}",
            "sequence": each.version,
            "dtstamp": each.reviewed_at,
            "dtstart": each.starts_at,
            "dtend": each.ends_at,
            "summary": words.title,
            "location": words.where,
            "description": each.in_language(language())[1].plain(),
            "url": f"{permanent_address('notices')}#notice-{each.id}",
        }
        for key, entry in entries.items():
            if entry:
                event.add(key, entry.replace(WITHHELD_NAME, withheld_name()) if isinstance(entry, str) else entry)
        file.add_component(event)
    return HttpResponse(
        file.to_ical(), content_type="text/calendar; charset=utf-8", headers={"X-Robots-Tag": "noindex"}
    )


@public_view
def picture(request: PublicRequest, picture_id: str, width: int) -> HttpResponse:
    try:
        jpeg, indexable = read.page_picture(picture_id, width, request.site)
    except Refused as trouble:
        logger.error("A picture cannot be served. %s", trouble)
        return page(request.site, "unavailable", {}, status=503)
    return HttpResponse(jpeg, content_type="image/jpeg", headers={} if indexable else {"X-Robots-Tag": "noindex"})
