"""The home page: the names themselves or, where they are many, those whose anniversary is today."""

import calendar
from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone

from archive.public import reading

from .entries import entries
from .event import event_list, event_page_context
from .filters import query_of
from .languages import language
from .lists import opening_names, page_addresses
from .outlet import PublicRequest, outlet, page
from .sharing import site_card
from .wording import day_words

EVENTS_SHOWN = 12
ANNIVERSARIES_SHOWN = 60


@outlet
def home(request: PublicRequest) -> HttpResponse:
    site, everyone = request.site, reading.People()
    count, events = reading.parts_of("", EVENTS_SHOWN)
    totals = reading.totals(everyone, site)
    if count == 1 and (reading.has_everyone(events[0].id, site) or not totals.people):
        template, context = "event", event_page_context(site, *reading.event(events[0].id))
    else:
        template = "home"
        context = {
            **opening_names(everyone, site, page_addresses("people")),
            "remembered": reading.Remembered(totals, None, totals.unnamed + totals.withheld, False),
            "events": event_list(events),
            "more_events": count > len(events),
        }
    if context["all_names"] and not site.as_files:
        context |= _anniversaries(site)
    return page(site, template, {**context, "at_home": True, "card": site_card(site)})


def _anniversaries(site: reading.Site) -> dict[str, Any]:
    today = timezone.now().date()
    day = today.month * 100 + today.day
    days = [day, 229] if day == 228 and not calendar.isleap(today.year) else [day]
    rolls = [reading.roll(reading.People(anniversary=each), language(), site) for each in days]
    if not (found := [person for roll in rolls for _place, person in roll.briefs_between(0, ANNIVERSARIES_SHOWN)]):
        return {}
    more = reverse("people") + query_of(reading.People(anniversary=day))
    return {
        "entries": entries(found),
        "anniversary": day_words(day),
        "more_today": more if len(rolls[0]) > ANNIVERSARIES_SHOWN else "",
    }
