"""The order in which a document gives its facts. The desk lists them, and moves them, in the same order."""

from archive.values.facts import Fact
from archive.values.fields import FIELDS
from archive.values.subjects import About
from archive.values.types.moments import Moment
from archive.values.types.names import Name

_PLACES = {about: {field.key: place for place, field in enumerate(fields)} for about, fields in FIELDS.items()}
_EVENT = About.EVENT


def in_order(facts: list[Fact], about: About) -> list[Fact]:
    """Within a field, the order in which they are given holds wherever nothing else decides."""
    places = _PLACES[about]
    names = [fact.value for fact in facts if isinstance(fact.value, Name)]

    def place(fact: Fact) -> tuple[object, ...]:
        key, value = fact.field.key, fact.value
        return places.get(key, len(places)), key, fact.disputed, value.rank(names) if isinstance(value, Name) else ()

    facts = sorted(facts, key=place)
    if about is not _EVENT:
        return facts
    # In a timeline, entries with no calendar date keep their places. The rest fall in order between.
    dated = iter(sorted((fact for fact in facts if _start(fact) is not None), key=lambda fact: _start(fact) or 0))
    return [fact if _start(fact) is None else next(dated) for fact in facts]


def _start(fact: Fact) -> int | None:
    date = fact.value.date if isinstance(fact.value, Moment) else None
    return (date.earliest or date.latest or 0) if date else None


def moved_up(facts: list[Fact], place: int, about: About) -> list[Fact] | None:
    """One field's facts, with this one before its neighbour. None where a date or a kind of name would undo that."""
    if not place:
        return None
    swapped = [*facts[: place - 1], facts[place], facts[place - 1], *facts[place + 1 :]]
    return swapped if in_order(swapped, about) == swapped else None
