"""What a memorial remembers, and so which fields its forms need not ask about."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from .fields import PERSON_FIELDS
from .types.base import Label

_CAPTIVITY = ("detained", "detained.place", "held", "held.place")
_SEARCHING = ("disappeared", "disappeared.place", "found", "found.place", "identified", "identified.place")
# The gate, imports and the forms themselves need these.
_ALWAYS = ("name", "count", "outcome", "event", "age", "born", "died", "tribute", "ref", "note")
HIDEABLE = tuple(each for each in PERSON_FIELDS if each.key not in _ALWAYS)


class Occasion(NamedTuple):
    label: Label
    hidden: tuple[str, ...]


OCCASIONS = {
    "day": Occasion(
        _("One day’s loss, such as an attack or an accident"), (*_CAPTIVITY, *_SEARCHING, "scene.place", "incident")
    ),
    "war": Occasion(_("A war"), ("scene.place",)),
    "repression": Occasion(_("A repression"), ()),
    "disaster": Occasion(_("A disaster"), (*_CAPTIVITY, "scene.place")),
    "list": Occasion(
        _("A long list of names, from many times or places"),
        (*_CAPTIVITY, "scene.place", "identified", "identified.place", "commemorated", "commemorated.place"),
    ),
}
