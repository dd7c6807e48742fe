"""The groups by which lists are narrowed and figures are given: ages and places."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from django.utils.translation import gettext_lazy as _

from .types.ages import OLDEST, Age
from .types.base import Value
from .types.dates import Date
from .types.names import SORT_KEY_LIMIT
from .words.text import fold

AGE_GROUPS = {
    "0-17": _("Under 18"),
    "18-29": _("18 to 29"),
    "30-44": _("30 to 44"),
    "45-59": _("45 to 59"),
    "60-125": _("60 and over"),
}
# The first of these that someone has says when they were lost.
LOST_ON = ("died", "disappeared", "detained")
_YEARS = {key: tuple(map(int, key.split("-"))) for key in AGE_GROUPS}


def ages_of(facts: Iterable[tuple[str, Value]]) -> list[tuple[int, int]]:
    """The least and the most whole years: by each age that is stated, and then by their birth and their loss."""
    found, dates = [], dict[str, list[Date]]()
    for key, value in facts:
        if key == "age" and isinstance(value, Age):
            # Bounds are in days, rounded down.
            low, high = value.bounds()
            found.append((int(((low or 0) + 1) // 365.25), int((high or 0) // 365.25)))
        elif isinstance(value, Date):
            dates.setdefault(key, []).append(value)
    for born, lost in product(dates.get("born", ()), next((dates[key] for key in LOST_ON if key in dates), ())):
        if born.earliest and born.latest and lost.earliest and lost.latest:
            # Dates are YYYYMMDD.
            found.append((max(0, (lost.earliest - born.latest) // 10_000), (lost.latest - born.earliest) // 10_000))
    return [(youngest, oldest) for youngest, oldest in found if youngest <= oldest and youngest <= OLDEST]


def age_group(ages: Iterable[tuple[int, int]]) -> str:
    """By the first of these that is within one group, if any is."""
    groups = (key for least, most in ages for key, (first, last) in _YEARS.items() if first <= least and most <= last)
    return next(groups, "")


@lru_cache(maxsize=4096)
def group_key(text: str) -> str:
    """What a place or a tag is called in an address. Spellings that differ in case or accents share one."""
    return fold(text).replace(" ", "-")[:SORT_KEY_LIMIT].rstrip("-")


def own_key(field: str, text: str) -> str:
    """For a value of a field of the archive's own. A sign, as in A+, may be all that tells two apart."""
    return f"{field}:{fold(re.sub('[+#]', lambda sign: f' {ord(sign[0])} ', text))}"[:SORT_KEY_LIMIT].rstrip()


def places_in(text: str) -> list[str]:
    """Someone from "Quay Street, Port Averil" is found under both."""
    return [part.strip() for part in text.replace("،", ",").split(",") if any(map(str.isalpha, part))]
