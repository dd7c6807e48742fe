"""Narrowing a list of names: read from a request by `people_asked`, and shown by parts/filters.html."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.utils.translation import gettext as _

from archive.public import reading
from archive.values.dates import Date
from archive.values.groups import AGE_GROUPS, group_key
from archive.values.ordering import order_key

from .languages import language
from .wording import day_words

# A longer menu is of no use. Places and tags can then be typed, and events are reached by their own pages.
MENU_LIMIT = 150
_DAY = re.compile(r"(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")


def people_asked(request: HttpRequest) -> reading.People:
    """Everyone, narrowed by ?event=, year=, place=, age=, tag= and day=. A senseless value narrows nothing."""
    event, year, place, age, tag, day = (
        request.GET.get(name, "").replace("\x00", "").strip()[:500]
        for name in ("event", "year", "place", "age", "tag", "day")
    )
    return reading.People(
        event=event[:20],
        year=int(year) if re.fullmatch(r"-?[0-9]{1,12}", year) else None,
        place=group_key(place),
        age=age if age in AGE_GROUPS else "",
        tag=group_key(tag),
        anniversary=int(day.replace("-", "")) if _DAY.fullmatch(day) else None,
    )


def parameters_of(people: reading.People) -> dict[str, str]:
    """What `people_asked` would read as these people, for links to further pages."""
    day = people.anniversary
    given = {
        "event": people.event,
        "year": "" if people.year is None else str(people.year),
        "place": people.place,
        "age": people.age,
        "tag": people.tag,
        "day": f"{day // 100:02}-{day % 100:02}" if day else "",
    }
    return {name: value for name, value in given.items() if value}


def query_of(people: reading.People) -> str:
    return f"?{urlencode(given)}" if (given := parameters_of(people)) else ""


@dataclass(frozen=True, slots=True)
class Filter:
    name: str
    label: str
    options: list[tuple[str, str]]
    chosen: str
    chosen_words: str
    typed: bool  # The options are suggestions.


def year_words(year: int) -> str:
    return Date.parse(f"{year:05}" if year < 0 else f"{year:04}").words() if abs(year) < 10_000 else str(year)


def filters_context(people: reading.People, site: reading.Site) -> dict[str, Any]:
    """What parts/filters.html needs. A filter that could change nothing is left out."""
    everyone, chosen = reading.totals(reading.People(), site), parameters_of(people)
    events = {each.id: each.title for each in reading.parts_of("", MENU_LIMIT)[1]}
    if len(events) == 1:
        events |= {each.id: each.title for each in reading.parts_of(next(iter(events)), MENU_LIMIT)[1]}
    events |= {id_: each.title for id_, each in reading.events_by_id([people.event]).items()}
    years = {str(year): year_words(year) for year in sorted(each for each in everyone.years if each is not None)}
    offered: list[tuple[str, str, Mapping[str, str], bool]] = [
        ("event", _("Event"), events, len(events) > 1),
        ("year", _("Year"), years, len(years) > 1),
        ("place", _("Place"), places := reading.places(site), bool(places)),
        ("age", _("Age"), ages := {k: str(v) for k, v in AGE_GROUPS.items() if everyone.ages[k]}, len(ages) > 1),
        ("tag", _("Group"), tags := reading.tags(site), bool(tags)),
    ]
    filters = [
        _filter(name, label, options, chosen.get(name, ""))
        for name, label, options, useful in offered
        if useful or name in chosen
    ]
    narrowed = [each.chosen_words for each in filters if each.chosen_words]
    return {
        "filters": filters,
        "narrowed": bool(chosen),
        "narrowed_to": narrowed + ([day_words(people.anniversary)] if people.anniversary else []),
        "day": chosen.get("day", ""),
    }


def _filter(name: str, label: str, options: Mapping[str, str], chosen: str) -> Filter:
    free = name in ("place", "tag")
    shown = list(options.items())[: MENU_LIMIT if free else None]
    if free:
        shown.sort(key=lambda each: order_key(each[1], language()))
    return Filter(name, label, shown, chosen, options.get(chosen, ""), free and len(options) > MENU_LIMIT)
