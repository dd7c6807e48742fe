"""Numbers and withheld names, as the reader's language writes them."""

from django import template
from django.contrib.humanize.templatetags.humanize import apnumber
from django.utils.html import escape

from archive.values.numbers import number_words
from archive.values.protection import WITHHELD_NAME
from memorial.pages.languages import language
from memorial.pages.wording import withheld_name

register = template.Library()
register.filter("number", number_words)


@register.filter
def in_a_sentence(number: int) -> str:
    """English spells a small number out. Other languages would have to make it agree with what it counts."""
    return str(apnumber(number)) if 0 < number < 10 and language() == "en" else number_words(number)


@register.filter(is_safe=True)
def withheld_in_readers_words(html: str) -> str:
    """For a whole page. A public record is the same in every language, and the mark can stand in any of its texts."""
    return html.replace(WITHHELD_NAME, escape(withheld_name()))
