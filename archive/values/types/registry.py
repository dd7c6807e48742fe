"""Every type of value."""

from collections.abc import Mapping

from . import (
    ages,
    choices,
    cohorts,
    coordinates,
    counts,
    dates,
    events,
    moments,
    names,
    places,
    portraits,
    relatives,
    texts,
    wordings,
)
from .base import Absent, Detail, Value

VALUE_TYPES: Mapping[str, type[Value]] = {
    each.TYPE: each
    for each in (
        names.Name,
        dates.Date,
        dates.Period,
        ages.Age,
        choices.Outcome,
        choices.Sex,
        texts.Line,
        texts.Paragraph,
        events.EventLink,
        counts.Toll,
        counts.GroupAge,
        counts.Headcount,
        moments.Moment,
        portraits.Portrait,
        relatives.Relative,
        cohorts.Incident,
        cohorts.Household,
        wordings.Where,
        places.PlaceName,
        places.PlaceKind,
        places.Within,
        coordinates.Coordinates,
    )
}


def restore(type_name: str, text: str, detail: Detail) -> Value:
    """A stored value of the named type."""
    return (VALUE_TYPES[type_name] if text else Absent).restore(text, detail)
