"""Say a stored locator, such as "page 3", in the language of whoever reads it."""

import re

from django.utils.translation import gettext as _

_ROW = re.compile(
    r"row (?P<row>\d+)(?:(?P<citing> of the list that cites this)|(?:, sheet (?P<sheet>.+?))?(?: \((?P<within>.+)\))?)"
)
_NUMBERED = re.compile(r"(?:^|(?<=, ))(page|paragraph|file) (\d[\d–-]*)(?=$|[,;.])")


def locator_words(locator: str) -> str:
    """The archive stores its own locators in English, for every language's pages. Other words are left alone."""
    if found := _ROW.fullmatch(locator):
        parts = {"row": found["row"], "sheet": found["sheet"]}
        if found["citing"]:
            return _("row %(row)s of the list that cites this") % parts
        row = (_("row %(row)s, sheet %(sheet)s") if found["sheet"] else _("row %(row)s")) % parts
        return f"{row} ({locator_words(found['within'])})" if found["within"] else row
    numbered = {"page": _("page %s"), "paragraph": _("paragraph %s"), "file": _("file %s")}
    return _NUMBERED.sub(lambda found: numbered[found[1]] % found[2], locator)
