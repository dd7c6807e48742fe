"""A person's episodes as a short cited sequence, and the places that a source ties to it without saying how."""

from dataclasses import dataclass

from archive.public.documents import PersonDocument, PublicFact
from archive.values.subjects import About
from archive.values.types.dates import Date
from archive.values.types.wordings import Where
from memorial.pages.sources.footnotes import Cited, Notes, Row, label_of, row

_AFTER = ("identified", "buried", "commemorated")
# With any of these there is a sequence to tell, and they are told nowhere else.
_ONLY_HERE = frozenset({"held", "held.place", *_AFTER, *(f"{key}.place" for key in _AFTER)})
_STEPS = ("detained", "held", "disappeared", "died", "found", *_AFTER)


@dataclass(frozen=True, slots=True)
class _Step:
    facts: list[list[PublicFact]]  # Its date, then its place. Rival values stand together.
    start: int | None


def is_episode(fact: PublicFact) -> bool:
    """An archive's own field may have one of these keys, and is then an ordinary row."""
    return (fact.field in _ONLY_HERE or fact.field == "scene.place") and not fact.label


def _start(fact: PublicFact) -> int | None:
    date = value.date if isinstance(value := fact.value.typed(), Where) else value
    return date.earliest if isinstance(date, Date) and fact.status == "accepted" else None


def _steps(person: PersonDocument, key: str) -> list[_Step]:
    dates, places = ([each for each in person.facts_of(field) if not each.label] for field in (key, f"{key}.place"))
    if key == "held":
        return [_Step([[fact]], _start(fact)) for fact in (*places, *dates)]
    return [_Step([dates, places], _start(dates[0]) if dates else None)] if dates or places else []


def episodes(person: PersonDocument, notes: Notes) -> list[Row]:
    """Those with no date keep their usual places, and the rest fall in order between."""
    if not any(fact.field in _ONLY_HERE and not fact.label for fact in person.facts):
        return []
    steps = [step for key in _STEPS for step in _steps(person, key)]
    dated = iter(sorted((each for each in steps if each.start is not None), key=lambda each: each.start or 0))
    rows = []
    for step in (each if each.start is None else next(dated) for each in steps):
        first = next(fact for facts in step.facts for fact in facts)
        groups = [notes.cite_all(facts) for facts in step.facts]
        if isinstance(where := first.value.typed(), Where) and where.date:
            groups = [[Cited(where.date.words(), [])], [notes.cite(first, where.text)]]
        label = label_of(PublicFact("held", first.value, ()) if first.field == "held.place" else first, About.PERSON)
        rows += row(label, groups)
    return rows


def scenes(person: PersonDocument, notes: Notes) -> list[Cited]:
    return notes.cite_all(fact for fact in person.facts_of("scene.place") if fact.value.text)
