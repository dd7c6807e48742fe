"""A long list of names in numbered pages, with an index of letters that leads into them."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from archive.public import reading

from .entries import Entry, entries, full_entries
from .languages import address_of, language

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
        raise reading.NotPublic
    return {
        "previous": address(number - 1) if number > 1 else "",
        "next": address(number + 1) if number < last else "",
        "page_number": number,
        "last_page": last,
    }


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    anchor: str
    entries: list[Entry]


def _starts(roll: reading.Roll) -> dict[int, str]:
    """Where each part of the index begins."""
    characters = [place for place, letter in roll.letters.items() if _is_character(letter)]
    left_out = set(characters) - set(characters[:: len(characters) // MOST_CHARACTERS + 1])
    starts = {place: letter for place, letter in roll.letters.items() if place not in left_out}
    return starts | ({roll.named: _("Not named")} if roll.named < len(roll) else {})


def _is_character(letter: str) -> bool:
    return "\u3400" <= letter < "\ua000" or letter >= "\U00020000"


def letter_links(roll: reading.Roll, size: int, address: PageAddress) -> list[tuple[str, str]]:
    if len(roll) < LETTERS_FROM:
        return []
    return [(letter, f"{address(place // size + 1)}#at-{place}") for place, letter in _starts(roll).items()]


def _listed(roll: reading.Roll, start: int, stop: int, *, in_full: bool) -> tuple[list[int], list[Entry]]:
    """The places of those who can be shown, and their entries."""
    if in_full:
        people = dict(roll.between(start, stop))
        return list(people), full_entries(people.values())
    briefs = dict(roll.briefs_between(start, stop))
    return list(briefs), entries(list(briefs.values()))


def names_page(
    people: reading.People,
    site: reading.Site,
    number: int,
    address: PageAddress,
    size: int = 0,
    *,
    named_only: bool = False,
    in_full: bool = False,
) -> dict[str, Any]:
    """What parts/roll.html needs."""
    size, roll = size or NAMES_PER_PAGE, reading.roll(people, language(), site)
    if named_only:
        roll = roll.of_the_named()
    paging = pager(number, len(roll), size, address)
    start = (number - 1) * size
    listed_at, listed = _listed(roll, start, start + size, in_full=in_full)
    starts = _starts(roll) if len(roll) >= LETTERS_FROM else {0: "", roll.named: ""}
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
        "letters": letter_links(roll, size, address),
        "updating": len(listed) < min(size, len(roll) - start),
        **paging,
    }


def opening_names(
    people: reading.People, site: reading.Site, address: PageAddress, year: int | None = None
) -> dict[str, Any]:
    """All the names where they fit on a page. Otherwise a few, others each day, so that all have their turn."""
    roll = reading.roll(people, language(), site)
    more = roll.named > NAMES_PER_PAGE
    shown = NAMES_PER_PAGE // 4 if more else roll.named
    start = timezone.now().toordinal() % -(-roll.named // shown) * shown if more and not site.as_files else 0
    stop = min(start + shown, roll.named)
    found = roll.briefs_between(start, stop)
    return {
        "entries": entries([person for _place, person in found], year=year),
        "letters": letter_links(roll, NAMES_PER_PAGE, address) if more else [],
        "updating": len(found) < stop - start,
        "all_names": address(1) if more else "",
        "the_unnamed": f"{address(roll.named // NAMES_PER_PAGE + 1)}#at-{roll.named}" if len(roll) > roll.named else "",
    }
