"""The field registry. Forms, the importer, public records, the API and the docs' table all read it."""

import builtins
import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from .errors import BadValue
from .subjects import About
from .types.base import Absent, Label, Value
from .types.registry import VALUE_TYPES


class Privacy(StrEnum):
    PUBLIC = "public"
    PRIVATE = "private"  # Until a reviewer says otherwise.
    NEVER = "never"  # Nobody can make it public.


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    label: Label
    type: str
    many: bool = False
    privacy: Privacy = Privacy.PUBLIC
    own: bool = False  # Added by the archive's administrator.

    @property
    def kind(self) -> builtins.type[Value]:
        return VALUE_TYPES[self.type]

    def check(self, value: Value, today: datetime.date) -> Value:
        """The value as it is fit to be kept in this field, or BadValue."""
        if isinstance(value, Absent):
            if not self.kind.CAN_BE_ABSENT:
                raise BadValue(gettext("%s cannot be recorded as not known or withheld.") % self.label)
        elif type(value) is not self.kind:
            raise BadValue(gettext("%s does not take that kind of value.") % self.label)
        value.check_on(today)
        return value.checked()


PERSON_FIELDS = (
    Field("name", _("Name"), "name", many=True),
    # Only where one record stands for several people whose names are not known.
    Field("count", _("Number of people"), "count"),
    Field("outcome", _("What happened"), "outcome"),
    Field("event", _("Event"), "event", many=True),
    Field("born", _("Born"), "date"),
    Field("born.place", _("Place of birth"), "where"),
    Field("detained", _("Detained"), "date"),
    Field("detained.place", _("Where detained"), "where"),
    # A time in captivity is under "held.place" if the place is known, and otherwise under "held".
    Field("held", _("Held"), "period", many=True),
    Field("held.place", _("Where held"), "where", many=True),
    Field("disappeared", _("Disappeared"), "date"),
    Field("disappeared.place", _("Where last seen"), "where"),
    # The source ties the place to what happened, and does not say how.
    Field("scene.place", _("Place connected with what happened"), "where", many=True),
    Field("died", _("Died"), "date"),
    Field("died.place", _("Place of death"), "where"),
    Field("found", _("Found"), "date"),
    Field("found.place", _("Where found"), "where"),
    Field("identified", _("Remains identified"), "date"),
    Field("identified.place", _("Where identified"), "where"),
    Field("buried", _("Buried"), "date"),
    Field("buried.place", _("Place of burial"), "where"),
    Field("commemorated", _("Commemorated"), "date"),
    Field("commemorated.place", _("Where commemorated"), "where"),
    Field("age", _("Age"), "age"),
    Field("sex", _("Sex"), "sex"),
    Field("home", _("Home"), "where"),
    Field("occupation", _("Work"), "line", many=True),
    Field("relative", _("Family also remembered here"), "relative", many=True),
    Field("household", _("Household"), "household", many=True),
    Field("incident", _("Incident"), "incident", many=True),
    Field("portrait", _("Portrait"), "portrait", many=True),
    Field("story", _("Life story"), "paragraph", many=True),
    Field("tribute", _("Words of remembrance"), "paragraph", many=True),
    Field("cause", _("Circumstances"), "paragraph", many=True, privacy=Privacy.PRIVATE),
    Field("ref", _("Number in the list"), "line", many=True, privacy=Privacy.NEVER),
    Field("note", _("Private note"), "paragraph", many=True, privacy=Privacy.NEVER),
)
EVENT_FIELDS = (
    Field("date", _("When"), "period"),
    Field("place", _("Where"), "where"),
    Field("account", _("What happened"), "paragraph", many=True),
    # Shown only where an administrator has chosen that for the event.
    Field("responsibility", _("Who is held responsible"), "paragraph", many=True),
    Field("toll", _("How many people"), "toll", many=True),
    Field("ages", _("Their ages"), "group-age", many=True),
    Field("timeline", _("Remembrance"), "moment", many=True),
    Field("support", _("Where to find support"), "paragraph", many=True),
    Field("related", _("Related event"), "event", many=True),
    Field("cause", _("Circumstances"), "paragraph", many=True, privacy=Privacy.PRIVATE),
    Field("note", _("Private note"), "paragraph", many=True, privacy=Privacy.NEVER),
)
PLACE_FIELDS = (
    Field("name", _("Name"), "place-name", many=True),
    Field("kind", _("Kind of place"), "place-kind"),
    Field("within", _("Part of"), "within"),
    Field("coordinates", _("Coordinates"), "coordinates"),
    Field("account", _("About this place"), "paragraph", many=True),
    Field("note", _("Private note"), "paragraph", many=True, privacy=Privacy.NEVER),
)
FIELDS = {About.PERSON: PERSON_FIELDS, About.EVENT: EVENT_FIELDS, About.PLACE: PLACE_FIELDS}
# Each field that puts a person at a place, with the word for that in addresses.
PLACE_ROLES = {"home": "home"} | {e.key: e.key.removesuffix(".place") for e in PERSON_FIELDS if e.type == "where"}
# What a list's column can be besides a field. No field may take one of these keys.
LIST_KEYS = frozenset(
    {"id", "given_names", "family_name", "birth_name", "married_name", "nickname", "tags", "locator", "url", "skip"}
)
# Shown only for someone whose death is settled.
DEATH_FIELDS = frozenset({"died", "died.place"})
# Never shown for someone who may be living. The disappeared can have them, and stay among the disappeared.
REMAINS_FIELDS = frozenset({"identified", "identified.place", "buried", "buried.place"})


class Registry:
    """The built-in fields, with an archive's own fields for people after them."""

    def __init__(self, own: Iterable[Field] = ()) -> None:
        self._fields = {about: {field.key: field for field in fields} for about, fields in FIELDS.items()}
        self._fields[About.PERSON] |= {field.key: field for field in own}

    def of(self, about: About) -> Mapping[str, Field]:
        return self._fields[about]

    def get(self, about: About, key: str) -> Field:
        if key not in self._fields[about]:
            raise BadValue(gettext("There is no field called “%s”.") % key)
        return self._fields[about][key]


BUILT_IN = Registry()
