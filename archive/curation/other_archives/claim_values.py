"""Read the value of another archive's claim, which is not taken on trust, and tell when two claims are the same."""

import datetime
import re

import msgspec
from django.utils.translation import gettext as _

from archive.public.build.record_data import value_of
from archive.values.errors import BadValue
from archive.values.facts import Citation
from archive.values.fields import Field
from archive.values.types.base import Value
from archive.values.types.coordinates import Coordinates, Spot
from archive.values.types.wordings import Where
from archive.values.words.text import PARAGRAPH_LIMIT, tidy
from archive.values.working_tables import ID, ClaimRow

from .incoming import digest


def checked_value(target: Field, row: ClaimRow, today: datetime.date) -> Value:
    """Raises BadValue. A type's `restore` trusts what it is given, so whatever a page would ask of it is asked here."""
    try:
        for text in msgspec.json.decode(row.detail, type=dict[str, str]).values() if row.detail else ():
            tidy(text, PARAGRAPH_LIMIT)
        value = target.check(value_of(target.type, row.value, row.detail), today)
        sound = not target.kind.REFERS_TO or bool(re.fullmatch(ID, row.value))
        if isinstance(value, Where):
            sound = bool(value.chain()) and len(value.levels) <= 100 and len(value.spot) <= 30
            sound = sound and (not value.spot or _is_on_earth(Spot.parse(value.spot)))
        elif isinstance(value, Coordinates):
            sound = _is_on_earth(value.spot)
        if sound and (not row.detail or value.words()) and all(abs(each or 0) < 2**62 for each in value.bounds()):
            return value
    except BadValue:
        raise
    except (ValueError, LookupError, TypeError, OverflowError):
        pass
    raise BadValue(_("Its value cannot be read."))


def _is_on_earth(spot: Spot) -> bool:
    return abs(spot.lat) <= 90 and abs(spot.lon) <= 180


def claim_digest(field_key: str, value: Value, cited: Citation) -> str:
    text, detail = value.store()
    # A picture's sizes are made anew here.
    qualifiers = sorted(each for each in detail.items() if each[0] != "sizes")
    return digest(field_key, text, qualifiers, cited.source_id, cited.locator, cited.quotation, cited.attributed_to)
