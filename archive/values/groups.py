"""The groups by which lists are narrowed and figures are given: ages and places."""

from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from .types.ages import Age
from .types.names import SORT_KEY_LIMIT
from .words.text import fold

AGE_GROUPS = {
    "0-17": _("Under 18"),
    "18-29": _("18 to 29"),
    "30-44": _("30 to 44"),
    "45-59": _("45 to 59"),
    "60-125": _("60 and over"),
}
_YEARS = {key: tuple(map(int, key.split("-"))) for key in AGE_GROUPS}


def age_group(age: Age) -> str:
    """Empty where the age could be in more than one group."""
    # Bounds are in days, rounded down.
    low, high = age.bounds()
    youngest, oldest = ((low or 0) + 1) // 365.25, (high or 0) // 365.25
    return next((key for key, (first, last) in _YEARS.items() if first <= youngest and oldest <= last), "")


@lru_cache(maxsize=4096)
def group_key(text: str) -> str:
    """What a place or a tag is called in an address. Spellings that differ in case or accents share one."""
    return fold(text).replace(" ", "-")[:SORT_KEY_LIMIT].rstrip("-")


def places_in(text: str) -> list[str]:
    """Someone from "Quay Street, Port Averil" is found under both."""
    return [part.strip() for part in text.replace("،", ",").split(",") if any(map(str.isalpha, part))]
