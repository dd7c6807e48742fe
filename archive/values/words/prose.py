"""People's longer texts as HTML: with their paragraphs and line breaks, and with links where a reader needs help."""

import re

from django.template.defaultfilters import urlize
from markupsafe import Markup, escape

_NUMBER = re.compile(
    r"(?<![\w/.,:=@+#-])\+?(?:\(\d{1,4}\) ?)?\d(?:(?:[ .-]| ?\(\d{1,4}\) ?)?\d){2,14}(?![\w/@]|[.,:-]\d)"
)
# A span of years, a date, hours of opening, or an American postal code.
_SOMETHING_ELSE = re.compile(
    r"(1[89]|20)\d\d[ -](1[89]|20)\d\d|\d{4}([.-]\d\d?){2}|(\d\d?[.-]){2}\d{2,4}|\d\d?\.\d\d-\d\d?\.\d\d|\d{5}-\d{4}"
)
# A short number is a telephone's only after a word that says so, in one of the site's languages.
_CALLING = re.compile(
    r"(\b(call|dial|ring|text|phone|telephone|tel|helpline|hotline|llam\w+|marque|teléfono|línea)|اتصل\w*|هاتف|الرقم)"
    r"(\W+(on|at|us|al|a|على))*\W*$",
    re.IGNORECASE,
)
_SURELY_A_TELEPHONE = 6  # Digits.


def paragraphs_of(text: str, *, links: bool = False) -> list[Markup]:
    """A blank line ends a paragraph."""
    write = linked if links else escape
    return [Markup("<br>\n").join(map(write, each.splitlines())) for each in re.split(r"(?:\r?\n){2,}", text.strip())]


def linked(text: str) -> Markup:
    """Web addresses, mail addresses and telephone numbers become links."""
    parts, at = [], 0
    for found in _NUMBER.finditer(text):
        digits = "".join(str(int(each)) for each in found[0].replace("(0)", "") if each.isdecimal())
        announced = _CALLING.search(text[max(0, found.start() - 40) : found.start()])
        if announced or (len(digits) >= _SURELY_A_TELEPHONE and not _SOMETHING_ELSE.fullmatch(found[0])):
            number = "+" * found[0].startswith("+") + digits
            parts += [
                _addresses(text[at : found.start()]),
                Markup('<a href="tel:%s" dir="ltr">%s</a>') % (number, found[0]),
            ]
            at = found.end()
    return Markup().join([*parts, _addresses(text[at:])])


def _addresses(text: str) -> Markup:
    return Markup(urlize(text, autoescape=True))
