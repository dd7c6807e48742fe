"""A long list of names in numbered pages, with an index of letters that leads into them."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from archive.public import read
from memorial.pages.languages import address_of, language

from .entries import Entry, entries, full_entries

NAMES_PER_PAGE = 120
# Fewer names than this are taken in at a glance.
LETTERS_FROM = 40
# Chinese names begin with hundreds of different characters, and then the index gives some, evenly spread.
MOST_CHARACTERS = 40

# Stands for a number in an address that is worked out once for all the pages.
_ANY_PAGE = 0

PageAddress = Callable[[int], str]


def page_addresses(route: str, *arguments: str, query: str = "") -> PageAddress:
    """The first page is at `route`, and the others at the route of that name with "_page" after it."""
    first = address_of(route, *arguments) + query
    before, _number, after = address_of(f"{route}_page", *arguments, _ANY_PAGE).rpartition(str(_ANY_PAGE))

    def address(number: int) -> str:
        return first if number == 1 else f"{before}{number}{after}{query}"

    return address


def pager(number: int, count: int, size: int, address: PageAddress) -> dict[str, Any]:
    last = max(1, -(-count // size))
    if not 1 <= number <= last:
        raise read.NotPublic
    return {
        "previous": address(number - 1) if number > 1 else "",
        "next": address(number + 1) if number < last else "",
        "page_number": number,
        "last_page": last,
    }


class Section(Struct, frozen=True):
    heading: str
    anchor: str
    entries: list[Entry]


def _starts(name_list: read.NameList) -> dict[int, str]:
    """Where each part of the index begins."""
    starts = name_list.letters
    characters = [at for at, letter in starts.items() if "\u3400" <= letter < "\ua000" or letter >= "\U00020000"]
    if left_out := set(characters) - set(characters[:: len(characters) // MOST_CHARACTERS + 1]):
        starts = {place: letter for place, letter in starts.items() if place not in left_out}
    return starts | ({name_list.named: _("Not named")} if name_list.named < len(name_list) else {})


def letter_links(name_list: read.NameList, size: int, address: PageAddress) -> list[tuple[str, str]]:
    if len(name_list) < LETTERS_FROM:
        return []
    return [(letter, f"{address(place // size + 1)}#at-{place}") for place, letter in _starts(name_list).items()]


def _listed(name_list: read.NameList, start: int, stop: int, *, in_full: bool) -> tuple[list[int], list[Entry]]:
    """The places of those who can be shown, and their entries. A namesake may stand just over the page."""
    around = max(0, start - 1), stop + 1
    if in_full:
        people = dict(name_list.between(*around))
        made = dict(zip(people, full_entries(people.values()), strict=True))
    else:
        summaries = dict(name_list.summaries_between(*around))
        made = dict(zip(summaries, entries(list(summaries.values())), strict=True))
    places = [place for place in made if start <= place < stop]
    return places, [made[place] for place in places]


def names_page(
    people: read.People,
    site: read.Site,
    number: int,
    address: PageAddress,
    size: int = 0,
    *,
    named_only: bool = False,
    in_full: bool = False,
    order: str = "",
) -> dict[str, Any]:
    """What parts/roll.html needs."""
    size, name_list = size or NAMES_PER_PAGE, read.name_list(people, language(), site, order)
    if named_only:
        name_list = name_list.of_the_named()
    paging = pager(number, len(name_list), size, address)
    start = (number - 1) * size
    listed_at, listed = _listed(name_list, start, start + size, in_full=in_full)
    starts = _starts(name_list) if len(name_list) >= LETTERS_FROM and not order else {0: "", name_list.named: ""}
    places = list(starts)
    cuts = [bisect_left(listed_at, place) for place in places[1:]]
    sections = [
        Section(starts[first], f"at-{first}", listed[begin:end])
        for first, begin, end in zip(places, [0, *cuts], [*cuts, len(listed)], strict=True)
        if begin < end
    ]
    return {
        "entries": listed,
        "sections": sections,
        "letters": letter_links(name_list, size, address),
        "updating": len(listed) < min(size, len(name_list) - start),
        **paging,
    }


def opening_names(
    people: read.People, site: read.Site, address: PageAddress, year: int | None = None
) -> dict[str, Any]:
    """All the names where they fit on a page. Otherwise a few, others each day, so that all have their turn."""
    name_list = read.name_list(people, language(), site)
    more = name_list.named > NAMES_PER_PAGE
    shown = NAMES_PER_PAGE // 4 if more else name_list.named
    start = timezone.now().toordinal() % -(-name_list.named // shown) * shown if more and not site.as_files else 0
    stop = min(start + shown, name_list.named)
    found = name_list.summaries_between(start, stop)
    return {
        "entries": entries([person for _place, person in found], year=year),
        "letters": letter_links(name_list, NAMES_PER_PAGE, address) if more else [],
        "updating": len(found) < stop - start,
        "all_names": address(1) if more else "",
        "the_unnamed": f"{address(name_list.named // NAMES_PER_PAGE + 1)}#at-{name_list.named}"
        if len(name_list) > name_list.named
        else "",
    }
