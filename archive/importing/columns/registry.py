"""Every kind of column that needs more than its type of value's own `read`."""

from collections.abc import Mapping

from archive.importing.mapping.headers import DATE_PARTS
from archive.importing.mapping.place_keys import place_key
from archive.values.fields import Field

from . import ages, choices, cohorts, counts, date_cells, events, name_guesses, places, row_details
from .base import ColumnReader

# In the order in which they are asked to guess a column whose header is not known.
READERS: tuple[type[ColumnReader], ...] = (
    choices.OutcomeReader,
    row_details.TagReader,
    row_details.LocatorReader,
    row_details.UrlReader,
    row_details.RefReader,
    row_details.IdReader,
    choices.SexReader,
    ages.AgeReader,
    name_guesses.NameReader,
    date_cells.DateReader,
    counts.CountReader,
    events.EventReader,
    cohorts.IncidentReader,
    cohorts.HouseholdReader,
    places.WhereReader,
    places.PeriodReader,
)


def reader_for(key: str, fields: Mapping[str, Field]) -> type[ColumnReader]:
    """The one that names the key, or else the one for its field's type."""
    if (place := place_key(key)) and place.axis:
        return places.DegreesReader
    whole, _dot, part = key.rpartition(".")
    field = fields.get(whole if part in DATE_PARTS and whole else key)
    by_type = next((each for each in READERS if field and field.type == each.TYPE), ColumnReader)
    return next((each for each in READERS if key in each.KEYS and not (field and field.own)), by_type)
