"""Numbers as the reader's language writes them."""

from django import template
from django.contrib.humanize.templatetags.humanize import apnumber

from archive.values.numbers import number_words
from memorial.pages.languages import language

register = template.Library()
register.filter("number", number_words)


@register.filter
def in_a_sentence(number: int) -> str:
    """English spells a small number out. Other languages would have to make it agree with what it counts."""
    return str(apnumber(number)) if 0 < number < 10 and language() == "en" else number_words(number)
