"""Facts about one person that cannot all be true."""

from collections.abc import Iterable
from itertools import product

from django.utils.translation import gettext as _

from .types.ages import OLDEST, Age
from .types.base import Value
from .types.dates import Date

_ENDS = ("died", "disappeared", "detained")
# The first of each pair cannot be the later. Someone can be lost, or found, long after their death.
_IN_ORDER = (*(("born", key) for key in (*_ENDS, "found", "identified", "buried")), ("detained", "died"))
_IN_ONE_LIFE = tuple(("born", key) for key in _ENDS)
# Lists count ages loosely, and some count the year of birth as the first.
_SLACK_YEARS = 2


def clash(facts: Iterable[tuple[str, Value]]) -> tuple[str, ...]:
    """The fields whose values cannot be right, if any. Where sources differ, one reading that works is enough."""
    dates: dict[str, list[Date]] = {}
    ages = []
    for key, value in facts:
        if isinstance(value, Date):
            dates.setdefault(key, []).append(value)
        elif key == "age" and isinstance(value, Age):
            ages.append(value)
    for keys in _IN_ORDER if len(dates) > 1 else ():
        if keys[0] in dates and keys[1] in dates:
            pairs = product(dates[keys[0]], dates[keys[1]])
            if not any(_may_follow(*pair, in_one_life=keys in _IN_ONE_LIFE) for pair in pairs):
                return keys
    births, ends = dates.get("born", ()), [date for key in _ENDS for date in dates.get(key, ())]
    if ages and births and ends and not any(_fits(age, born, end) for age in ages for born in births for end in ends):
        return ("age",)
    return ()


def impossibility(facts: Iterable[tuple[str, Value]]) -> str | None:
    """What is wrong with these fields' values, in words."""
    if not (fields := clash(facts)):
        return None
    if "age" in fields:
        return _("The age does not fit the dates. Correct one of them, or keep the age private.")
    if "born" not in fields:
        return _("The date of their detention is later than that of their death. Correct one of the dates.")
    return _(
        "The date of birth is later than what happened to them, or over a lifetime before. Correct one of the dates."
    )


def _may_follow(first: Date, then: Date, *, in_one_life: bool) -> bool:
    if first.earliest and then.latest and then.latest < first.earliest:
        return False
    return not (in_one_life and first.latest and then.earliest and (then.earliest - first.latest) // 10_000 > OLDEST)


def _fits(age: Age, born: Date, end: Date) -> bool:
    if not (born.earliest and born.latest and end.earliest and end.latest):
        return True
    # Dates are YYYYMMDD.
    least, most = (end.earliest - born.latest) // 10_000, (end.latest - born.earliest) // 10_000
    return age.agrees_with(Age(max(0, least - _SLACK_YEARS), max(1, most + _SLACK_YEARS)))
