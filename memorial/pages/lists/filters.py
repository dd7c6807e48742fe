"""Narrowing a list of names: read from a request by `people_asked`, and shown by parts/filters.html."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.utils.translation import gettext as _
from markupsafe import Markup

from archive.public import read
from archive.values.groups import AGE_GROUPS, group_key
from archive.values.names.collation import order_key
from archive.values.types.dates import Date
from memorial.pages.languages import LANGUAGES, language
from memorial.pages.phrases import day_words

# A longer menu is of no use. Places and tags can then be typed, and events are reached by their own pages.
MENU_LIMIT = 150
_DAY = re.compile(r"(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")


def people_asked(request: HttpRequest) -> read.People:
    """Everyone, narrowed by ?event=, year=, place=, age=, tag= and day=. A senseless value narrows nothing."""
    event, year, place, age, tag, day = (
        request.GET.get(name, "").replace("\x00", "").strip()[:500]
        for name in ("event", "year", "place", "age", "tag", "day")
    )
    return read.People(
        event=event[:20],
        year=int(year) if re.fullmatch(r"-?[0-9]{1,12}", year) else None,
        place=group_key(place),
        age=age if age in AGE_GROUPS else "",
        tag=group_key(tag),
        anniversary=int(day.replace("-", "")) if _DAY.fullmatch(day) else None,
    )


def parameters_of(people: read.People) -> dict[str, str]:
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


def query_of(people: read.People) -> str:
    return f"?{urlencode(given)}" if (given := parameters_of(people)) else ""


@dataclass(frozen=True, slots=True)
class Menu:
    """What one filter offers to everyone. It is long and on many pages, so its HTML is made once."""

    name: str
    label: str
    words: Mapping[str, str]  # For each value, whether or not it is among the options.
    options: Markup
    typed: bool  # The options are suggestions.
    useful: bool


@dataclass(frozen=True, slots=True)
class Filter:
    menu: Menu
    chosen: str

    @property
    def chosen_words(self) -> str:
        return self.menu.words.get(self.chosen, "")

    @property
    def options(self) -> Markup:
        start = Markup('<option value="{}"').format(self.chosen)
        return self.menu.options if self.menu.typed else self.menu.options.replace(start, start + " selected", 1)


def year_words(year: int) -> str:
    return Date.parse(f"{year:05}" if year < 0 else f"{year:04}").words() if abs(year) < 10_000 else str(year)


def filters_context(people: read.People, site: read.Site) -> dict[str, Any]:
    """What parts/filters.html needs. A filter that could change nothing is left out."""
    chosen, filters = parameters_of(people), []
    for menu in _menus((language(), site), site):
        value = chosen.get(menu.name, "")
        if menu.name == "event" and value and value not in menu.words:
            titles = {id_: each.title for id_, each in read.events_by_id([value]).items()}
            menu = _menu(menu.name, menu.label, {**menu.words, **titles}, useful=True)
        if menu.useful or value:
            filters.append(Filter(menu, value))
    narrowed = [each.chosen_words for each in filters if each.chosen_words]
    return {
        "filters": filters,
        "narrowed": bool(chosen),
        "narrowed_to": narrowed + ([day_words(people.anniversary)] if people.anniversary else []),
        "day": chosen.get("day", ""),
    }


@read.until_a_change(len(LANGUAGES))
def _menus(asked: tuple[str, read.Site]) -> list[Menu]:
    _language, site = asked
    everyone = read.totals(read.People(), site)
    events = {each.id: each.title for each in read.parts_of("", MENU_LIMIT)[1]}
    if len(events) == 1:
        events |= {each.id: each.title for each in read.parts_of(next(iter(events)), MENU_LIMIT)[1]}
    years = {str(year): year_words(year) for year in sorted(each for each in everyone.years if each is not None)}
    ages = {key: str(words) for key, words in AGE_GROUPS.items() if everyone.ages[key]}
    places, tags = read.places(site), read.tags(site)
    return [
        _menu("event", _("Event"), events, useful=len(events) > 1),
        _menu("year", _("Year"), years, useful=len(years) > 1),
        _menu("place", _("Place"), places, useful=bool(places)),
        _menu("age", _("Age"), ages, useful=len(ages) > 1),
        _menu("tag", _("Group"), tags, useful=bool(tags)),
    ]


def _menu(name: str, label: str, words: Mapping[str, str], *, useful: bool) -> Menu:
    free = name in ("place", "tag")
    shown = list(islice(words.items(), MENU_LIMIT if free else None))
    if free:
        shown.sort(key=lambda each: order_key(each[1], language()))
    typed = free and len(words) > MENU_LIMIT
    option = Markup('<option value="{1}">' if typed else '<option value="{0}">{1}</option>')
    return Menu(name, label, words, Markup().join(option.format(*each) for each in shown), typed, useful)
