"""The reasons for and against two records being of one person, and what the facts besides the name contribute.

Evidence is in bits: each doubles the odds. It is counted twice, against a stranger and against a brother or sister,
because a family shares its name, its home and often its day of death. The weights are set by judgment, not learned.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product, starmap
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from rapidfuzz.distance import OSA

from archive.matching.names import fit
from archive.matching.parts import parts_of
from archive.values.types.ages import Age
from archive.values.types.dates import Date

from .profiles import Profile

REASONS = {
    "name-same": _("The names are the same."),
    "name-spelled": _("The names differ only in spelling."),
    "name-script": _("The names sound alike, in different scripts."),
    "name-shared": _("The names have much in common."),
    "name-shorter": _("One name has a part that the other leaves out."),
    "name-order": _("The parts of the names are in a different order."),
    "name-part-differs": _("One part of the names is different."),
    "name-rare": _("The name is rare in this archive."),
    "name-common": _("The name is too common or too short to say much."),
    "given-near": _("The given names are close, but may be those of two relatives."),
    "given-differs": _("The given names differ, as those of brothers, sisters or twins would."),
    "born-same": _("They have the same date of birth."),
    "born-agrees": _("The dates of birth agree."),
    "born-near": _("The dates of birth differ slightly."),
    "born-apart": _("The dates of birth differ, but by about a year at most, or in two digits."),
    "born-differs": _("The dates of birth differ."),
    "lost-same": _("They died or disappeared on the same day."),
    "lost-agrees": _("The dates of death or disappearance agree."),
    "lost-near": _("The dates of death or disappearance differ slightly."),
    "lost-differs": _("The dates of death or disappearance differ."),
    "age-same": _("They are the same age."),
    "age-agrees": _("Their ages agree."),
    "age-near": _("Their ages are a year or two apart."),
    "age-apart": _("Their ages are several years apart."),
    "age-differs": _("Their ages are far apart."),
    "sex-same": _("They are of the same sex."),
    "sex-differs": _("They are recorded as of different sexes."),
    "home-same": _("They are from the same place."),
    "home-differs": _("They are from different places."),
    "place-same": _("They died in the same place."),
    "place-differs": _("They died in different places."),
    "event-same": _("They are in the same event."),
    "event-differs": _("They are in different events."),
    "same-source": _("One source lists both, and a list seldom repeats a person."),
    "rival": _("Someone else in the same list fits as well, or better."),
}


class Evidence(NamedTuple):
    reason: str
    against_stranger: float
    against_relative: float = 0


_BORN = {"same": (12, 4), "agrees": (4.5, 2.5), "near": (3, 0), "apart": (0, -0.5), "differs": (-6, -6)}
_LOST = {"same": (4, 0), "agrees": (1, 0), "near": (1, 0), "differs": (-5, -3)}
_AGE = {"same": (5, 2.5), "agrees": (1, 0.5), "near": (3, 0.5), "apart": (-2.5, -2.5), "differs": (-5.5, -5)}

_PLAIN_DAY = re.compile(r"[1-9]\d{3}-\d\d-\d\d")

_date = lru_cache(maxsize=50_000)(Date.parse)


@lru_cache(maxsize=1024)
def years_of(age: str) -> tuple[int, int]:
    low, high = Age.restore(age, {}).bounds()
    return int(((low or 0) + 1) / 365.25), int((high or 0) / 365.25)


@lru_cache(maxsize=50_000)
def _day(text: str) -> tuple[int, ...]:
    """The date as YYYYMMDD, if it is one day."""
    date = _date(text)
    return (date.earliest,) if date.earliest and date.earliest == date.latest else ()


def _dates(first: str, second: str) -> str:
    one, other = _date(first), _date(second)
    days = [*_day(first), *_day(second)]
    plain = len(days) == 2 and first[-1].isdigit() and second[-1].isdigit() and len(first) == len(second) == 10
    if first == second if plain else one.agrees_with(other):
        # Lists write 1 January where they know only the year.
        return "same" if len(days) == 2 and days[0] % 10_000 != 101 else "agrees"
    if len(days) < 2:
        return "near" if one.year and other.year and abs(one.year - other.year) <= 1 else "differs"
    (year, month, day), (other_year, other_month, other_day) = ((n // 10_000, n // 100 % 100, n % 100) for n in days)
    slip = OSA.distance(str(days[0]), str(days[1])) == 1 or (year, month, day) == (other_year, other_day, other_month)
    vague = year == other_year and (month == other_month or (1, 1) in ((month, day), (other_month, other_day)))
    return "near" if slip or vague else "differs"


def _are_plainly_apart(first: str, second: str) -> bool:
    """Most pairs of days are: by several years, and in more digits than could be slips. It spares reading them."""
    return (
        bool(_PLAIN_DAY.fullmatch(first) and _PLAIN_DAY.fullmatch(second))
        and abs(int(first[:4]) - int(second[:4])) > 2
        and OSA.distance(first.replace("-", ""), second.replace("-", "")) > 2
    )


def compare_births(first: str, second: str) -> str:
    """Two sources that are a year apart on a birth would be so on the age, and that is no reason to part two people."""
    if _are_plainly_apart(first, second):
        return "differs"
    if (verdict := _dates(first, second)) != "differs":
        return verdict
    days = [*_day(first), *_day(second)]
    if len(days) < 2:
        return verdict
    one, other = (day // 10_000 * 12 + day // 100 % 100 for day in days)
    mistyped = abs(one - other) <= 121 and OSA.distance(str(days[0]), str(days[1])) <= 2
    return "apart" if abs(one - other) <= 13 or mistyped else verdict


def _ages(first: tuple[int, int], second: tuple[int, int]) -> str:
    gap = max(first[0] - second[1], second[0] - first[1])
    if max(first[1] - first[0], second[1] - second[0]) > 2 and gap <= 2:
        return "agrees"
    return (
        "same"
        if gap <= 0
        else "near"
        if gap == 1 or (gap == 2 and first[0] > 12)
        else "apart"
        if gap <= 5
        else "differs"
    )


def _ages_of(person: Profile, other: Profile) -> list[tuple[int, int]]:
    """As stated, or else from the years of birth and of death."""
    if person.age:
        return [years_of(each) for each in person.age]
    births, ends = (
        [year for each in dates if (year := _date(each).year)] for dates in (person.born, person.lost or other.lost)
    )
    return [(end - born - 1, end - born) for born in births for end in ends]


def _best(name: str, weights: Mapping[str, tuple[float, float]], verdicts: list[str]) -> Iterator[Evidence]:
    if verdicts:
        verdict = max(verdicts, key=weights.__getitem__)
        yield Evidence(f"{name}-{verdict}", *weights[verdict])


@lru_cache(maxsize=20_000)
def _same_place(first: str, second: str) -> bool:
    one, other = sorted((parts_of(first), parts_of(second)), key=lambda each: len(each.words))
    return fit(one, other).score >= 0.65


def from_facts(first: Profile, second: Profile) -> Iterator[Evidence]:
    births = [compare_births(one, other) for one in first.born for other in second.born]
    yield from _best("born", _BORN, births)
    if not births:
        # With dates of birth to compare, ages would only say the same thing again.
        ages = [_ages(one, other) for one in _ages_of(first, second) for other in _ages_of(second, first)]
        yield from _best("age", _AGE, ages)
    if first.lost and second.lost:
        yield from _best("lost", _LOST, [_dates(one, other) for one in first.lost for other in second.lost])
    for name, ones, others, same, agreeing, differing in (
        ("sex", first.sex, second.sex, str.__eq__, 0.3, -5),
        ("home", first.homes, second.homes, _same_place, 2.5, -1.5),
        ("place", first.places, second.places, _same_place, 1.5, -1),
        # Two lists often give one event two titles, so a difference says little.
        ("event", first.events, second.events, str.__eq__, 0.5, -1),
    ):
        if ones and others:
            agree = any(starmap(same, product(ones, others)))
            yield Evidence(f"{name}-same", agreeing) if agree else Evidence(f"{name}-differs", differing, differing / 2)
    if not set(first.sources).isdisjoint(second.sources):
        yield Evidence("same-source", -2.5, -1)
