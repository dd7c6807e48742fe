"""Whole numbers, from what someone sent and into the reader's language."""

from functools import lru_cache

from babel.numbers import format_decimal
from django.utils.translation import get_language


def whole_number(text: str, digits: int = 18) -> int | None:
    """None for anything but a run of at most that many digits. Eighteen always fit a database's integer."""
    return int(text) if text.isdecimal() and len(text) <= digits else None


def number_words(number: int) -> str:
    """Grouped as the language does it: a Spanish reader takes 1,200 for one and a fifth."""
    return str(number) if number < 1000 else _grouped(number, (get_language() or "en").partition("-")[0])


@lru_cache(maxsize=1024)
def _grouped(number: int, language: str) -> str:
    return format_decimal(number, locale=language)
