"""Facts about one person that cannot all be true."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from .ages import Age
from .base import Value
from .dates import Date

_ENDS = ("died", "disappeared", "detained")
_AFTER_BIRTH = (*_ENDS, "found")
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
    if not (births := dates.get("born")):
        return ()
    for key in _AFTER_BIRTH:
        pairs = [(born.earliest, end.latest) for born in births for end in dates.get(key, ())]
        if pairs and all(born and end and end < born for born, end in pairs):
            return "born", key
    ends = [date for key in _ENDS for date in dates.get(key, ())]
    if ages and ends and not any(_fits(age, born, end) for age in ages for born in births for end in ends):
        return ("age",)
    return ()


def impossibility(facts: Iterable[tuple[str, Value]]) -> str | None:
    """What is wrong with these fields' values, in words."""
    if not (fields := clash(facts)):
        return None
    if "age" in fields:
        return _("The age does not fit the dates. Correct one of them, or keep the age private.")
    return _("The date of birth is later than what happened to them. Correct one of the dates.")


def _fits(age: Age, born: Date, end: Date) -> bool:
    if not (born.earliest and born.latest and end.earliest and end.latest):
        return True
    # Dates are YYYYMMDD.
    least, most = (end.earliest - born.latest) // 10_000, (end.latest - born.earliest) // 10_000
    return age.agrees_with(Age(max(0, least - _SLACK_YEARS), max(1, most + _SLACK_YEARS)))
