"""Derive from a person's public document the columns and rows by which lists are ordered, narrowed and counted."""

from collections.abc import Sequence

from archive.models import PublicListing
from archive.public.documents import PersonDocument
from archive.values.groups import age_group, group_key, places_in
from archive.values.names.collation import SCRIPTS, name_key
from archive.values.types.ages import Age
from archive.values.types.base import WITHHELD
from archive.values.types.choices import Outcome
from archive.values.types.cohorts import COHORTS
from archive.values.types.dates import Date
from archive.values.types.names import SORT_KEY_LIMIT, Name

from .places.reach import listings_at

LISTED_COLUMNS = ("year", "anniversary", "age_group", "withheld")
LISTING_COLUMNS = ("person", "kind", "key", "label")

_PLACES = frozenset({"home", "died.place", "disappeared.place", "detained.place", "found.place"})


def listed_columns(person: PersonDocument, names: Sequence[Name]) -> tuple[int | None, int | None, str, bool]:
    """The values of LISTED_COLUMNS."""
    # A disputed date of death is not replaced by some other date.
    dated = next((key for key in ("died", "disappeared", "detained", "found") if person.facts_of(key)), "")
    date, age, outcome = person.settled(dated), person.settled("age"), person.settled("outcome")
    # The day on which someone was found is not the day on which they were lost.
    lost = dated != "found" and not (isinstance(outcome, Outcome) and outcome.living) and names
    return (
        date.year if isinstance(date, Date) else None,
        _day_of(date) if lost and isinstance(date, Date) else None,
        age_group(age) if isinstance(age, Age) else "",
        any(not fact.value.text and fact.value.typed() == WITHHELD for fact in person.facts_of("name")),
    )


def _day_of(date: Date) -> int | None:
    """As MMDD, where the day is certain."""
    day = date.start
    if day and day == date.end and day.month and day.day and not (day.approximate or day.uncertain):
        return day.month * 100 + day.day
    return None


def listing_rows(person: PersonDocument, names: Sequence[Name]) -> list[tuple[str, str, str, str]]:
    """The values of LISTING_COLUMNS."""
    rows = {(language, name_key(names, language)): "" for language in SCRIPTS}
    for fact in person.facts:
        if fact.field in _PLACES and fact.status == "accepted":
            rows |= {(PublicListing.PLACE, group_key(place)): place for place in places_in(fact.value.text)}
        elif fact.value.type in COHORTS:
            rows[fact.value.type, fact.value.text] = ""
        elif fact.field == "event" and "outside_toll" in fact.value.detail:
            rows[PublicListing.OUTSIDE_TOLL, fact.value.text] = ""
    rows |= {(PublicListing.TAG, group_key(tag)): tag for tag in person.tags}
    rows.update(listings_at(person))
    return [(person.id, kind, key, label[:SORT_KEY_LIMIT]) for (kind, key), label in rows.items() if key]
