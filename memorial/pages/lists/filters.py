"""The form by which a list of names is narrowed and ordered: what parts/filters.html needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from markupsafe import Markup

from archive.public import read
from archive.values.groups import AGE_GROUPS, group_key
from archive.values.names.collation import order_key
from archive.values.types.choices import Outcome
from archive.values.types.dates import Date
from memorial.pages.languages import LANGUAGES, language
from memorial.pages.phrases import day_words
from memorial.pages.text_versions import label_words, tag_words, title_of

from .parameters import ends_of, own_parameter, parameters_of

# A longer menu is of no use. Places and tags can then be typed, and events are reached by their own pages.
MENU_LIMIT = 150
# These have no input, and are carried along by the form.
_HIDDEN = ("day", "incident", "household")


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
    chosen_words: str

    @property
    def options(self) -> Markup:
        """Whatever was asked for stays in the form, even if the menu does not offer it."""
        start = Markup('<option value="{}"').format(self.chosen)
        if self.menu.typed or not self.chosen:
            return self.menu.options
        if start in self.menu.options:
            return self.menu.options.replace(start, start + " selected", 1)
        return start + Markup(" selected>{}</option>").format(self.chosen_words) + self.menu.options


def year_words(year: int) -> str:
    return Date.parse(f"{year:05}" if year < 0 else f"{year:04}").words() if abs(year) < 10_000 else str(year)


def _years_words(first: str, last: str) -> str:
    since, until = (each and year_words(int(each)) for each in (first, last))
    if since and until:
        return since if since == until else _("%(first)s to %(last)s") % {"first": since, "last": until}
    return _("%s or later") % since if since else until and _("%s or earlier") % until


def _filter(menu: Menu, value: str) -> Filter:
    key = value if value in menu.words or menu.name != "place" else group_key(value)
    if key in menu.words and "," not in value:
        return Filter(menu, key, menu.words[key])
    if menu.name == "event":
        title = next((title_of(each) for each in read.events_by_id([value]).values()), "") if value else ""
        return Filter(menu, value if title else "", title)
    return Filter(menu, value, (value and menu.name == "place" and read.place_title(value)) or value)


def filters_context(people: read.People, site: read.Site, order: str | None = None) -> dict[str, Any]:
    """A filter that could change nothing is left out. With no `order`, none is offered."""
    chosen, (menus, orders) = parameters_of(people), _menus((language(), site), site)
    asked = [_filter(each, chosen.get(each.name, "")) for each in menus]
    ends = ends_of(people.years if people.years or people.year is None else (people.year, people.year))
    narrowed = [*(each.chosen_words for each in asked), _years_words(*ends)]
    narrowed += [day_words(people.anniversary)] if people.anniversary else []
    # Anyone can put words in an address, and they must not stand in our heading unless somebody fits them.
    vouched = not chosen or bool(read.count(people, site))
    years = [each for each in read.totals(read.People(), site).years if each is not None]
    return {
        "filters": [each for each in asked if each.menu.useful or each.chosen],
        "years": {"from": ends[0], "to": ends[1], "first": min(years, default=""), "last": max(years, default="")}
        if len(years) > 1 or any(ends)
        else None,
        "order": Filter(orders, order, orders.words.get(order, "")) if order is not None and orders.useful else None,
        "narrowed": bool(chosen),
        "narrowed_to": [each for each in narrowed if each and vouched],
        "carried": {name: chosen[name] for name in _HIDDEN if name in chosen},
    }


@read.until_a_change(len(LANGUAGES))
def _menus(asked: tuple[str, read.Site]) -> tuple[list[Menu], Menu]:
    """Those of the filters, and that of the orders."""
    _language, site = asked
    everyone = read.totals(read.People(), site)
    events = {each.id: title_of(each) for each in read.parts_of("", MENU_LIMIT)[1]}
    if len(events) == 1:
        events |= {each.id: title_of(each) for each in read.parts_of(next(iter(events)), MENU_LIMIT)[1]}
    ages = {key: str(words) for key, words in AGE_GROUPS.items() if everyone.ages[key]}
    outcomes = {key: str(words) for key, words in Outcome.LABELS.items() if everyone.outcomes[key]}
    orders = {"age": _("Youngest first"), "-age": _("Oldest first")} if ages else {}
    if any(everyone.years):
        orders |= {"date": _("Earliest first"), "-date": _("Latest first")}
    own = [
        _open_menu(
            own_parameter(each.key),
            label_words(site, each.key, each.label),
            {k.partition(":")[2]: v for k, v in each.values.items()},
        )
        for each in read.own_filters(site)
    ]
    tags = read.tags(site)
    # One that is typed must be typed as it was first written.
    if len(tags) <= MENU_LIMIT:
        tags = {key: tag_words(site, tag) for key, tag in tags.items()}
    return [
        _menu("event", _("Event"), events),
        _open_menu("place", _("Place"), read.places(site)),
        _menu("outcome", _("What happened"), outcomes),
        _menu("age", _("Age"), ages),
        _open_menu("tag", _("Group"), tags),
        *own,
    ], _menu("order", _("Order"), orders)


def _menu(name: str, label: str, words: Mapping[str, str]) -> Menu:
    options = Markup().join(Markup('<option value="{}">{}</option>').format(*each) for each in words.items())
    return Menu(name, label, words, options, typed=False, useful=len(words) > 1)


def _open_menu(name: str, label: str, words: Mapping[str, str]) -> Menu:
    """Of the most used. Where there are more, any can be typed."""
    shown = sorted(islice(words.items(), MENU_LIMIT), key=lambda each: order_key(each[1], language()))
    typed = len(words) > MENU_LIMIT
    option = Markup('<option value="{1}">' if typed else '<option value="{0}">{1}</option>')
    return Menu(name, label, words, Markup().join(option.format(*each) for each in shown), typed, useful=bool(words))
