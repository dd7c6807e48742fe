"""Numbers as the reader's language groups them: a Spanish reader takes 1,200 for one and a fifth."""

from babel.numbers import format_decimal
from django.utils.translation import get_language


def number_words(number: int) -> str:
    return str(number) if number < 1000 else format_decimal(number, locale=(get_language() or "en").partition("-")[0])
