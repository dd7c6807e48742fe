"""How a search was understood, in the reader's language."""

from django.utils.translation import gettext as _

from archive.values.types.dates import Period

from .questions import Clue
from .readings import Reading


def _isolated(text: str) -> str:
    return f"\u2068{text}\u2069"


def _clue_words(clue: Clue) -> str:
    if clue.kind == "place":
        return _("the place “%s”") % _isolated(clue.text)
    if clue.kind == "event":
        return _("the event “%s”") % _isolated(clue.text)
    if clue.kind == "age":
        first, _stroke, last = clue.text.partition("/")
        return _("the age %s") % (_("%(first)s to %(last)s") % {"first": first, "last": last} if last else first)
    words = Period.parse(clue.text).words()
    if "-" in clue.text:
        return _("the date %s") % words
    return (_("the years %s") if "/" in clue.text else _("the year %s")) % words


def reading_words(reading: Reading) -> str:
    name = [_("the name “%s”") % _isolated(reading.name)] if reading.name else []
    return (_(",") + " ").join([*name, *map(_clue_words, reading.clues)])
