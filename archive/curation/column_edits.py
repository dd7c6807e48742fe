"""Change the plain columns of a source, an event or the settings, keeping what they were before."""

from collections.abc import Callable, Mapping

from django.core.exceptions import ValidationError
from django.db import models

from archive.values.errors import Refused

Changes = dict[str, tuple[object, object]]


def apply(record: models.Model, values: Mapping[str, object]) -> Changes:
    """Set and save the values. Returns each changed column's value before and after, for the history."""
    changes: Changes = {
        name: (getattr(record, name), value) for name, value in values.items() if getattr(record, name) != value
    }
    for name, (_, value) in changes.items():
        setattr(record, name, value)
    try:
        record.full_clean()
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    record.save()
    return changes


def leads_back(start: str | None, own_id: str, step: Callable[[str], str | None]) -> bool:
    """Whether following links from `start` reaches `own_id`, which would close a loop."""
    while start and start != own_id:
        start = step(start)
    return bool(start)
