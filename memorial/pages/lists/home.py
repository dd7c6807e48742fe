"""The home page: the names themselves or, where they are many, those whose anniversary is today."""

import calendar
from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone

from archive.public import read
from memorial.pages.events.event import event_list, event_page_context
from memorial.pages.languages import language
from memorial.pages.phrases import day_words
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.site.link_previews import site_card
from memorial.pages.site.own_pages import front_context

from .entries import entries
from .pagination import opening_names, page_addresses
from .parameters import query_of

EVENTS_SHOWN = 12
ANNIVERSARIES_SHOWN = 60


@public_view
def home(request: PublicRequest) -> HttpResponse:
    site, everyone = request.site, read.People()
    count, events = read.parts_of("", EVENTS_SHOWN)
    totals = read.totals(everyone, site)
    if count == 1 and (read.has_everyone(events[0].id, site) or not totals.people):
        template, context = "event", event_page_context(site, *read.event(events[0].id))
    else:
        template = "home"
        context = {
            **opening_names(everyone, site, page_addresses("people")),
            "remembered": read.Remembered(totals, None, totals.unnamed + totals.withheld, False),
            "events": event_list(events),
            "more_events": count > len(events),
        }
    if context["all_names"] and not site.as_files:
        context |= _anniversaries(site)
    return page(site, template, {**context, **front_context(site), "at_home": True, "card": site_card(site)})


def _anniversaries(site: read.Site) -> dict[str, Any]:
    today = timezone.now().date()
    day = today.month * 100 + today.day
    days = [day, 229] if day == 228 and not calendar.isleap(today.year) else [day]
    name_lists = [read.name_list(read.People(anniversary=each), language(), site) for each in days]
    if not (
        found := [
            person for name_list in name_lists for _place, person in name_list.summaries_between(0, ANNIVERSARIES_SHOWN)
        ]
    ):
        return {}
    more = reverse("people") + query_of(read.People(anniversary=day))
    return {
        "entries": entries(found),
        "anniversary": day_words(day),
        "more_today": more if len(name_lists[0]) > ANNIVERSARIES_SHOWN else "",
    }
