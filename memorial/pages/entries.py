"""People as they stand in a list: a name, and the few words that tell them from a namesake."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from archive.public import reading
from archive.public.documents import PersonDocument, PublicFact, PublicValue, Status
from archive.values.choices import DIED
from archive.values.dates import Date
from archive.values.ordering import name_for

from .languages import language
from .lives import (
    LIFE_FIELDS,
    age_at_death,
    fate,
    in_other_scripts,
    language_of,
    life_line,
    name_or_absence,
    readers_name,
)
from .wording import age_phrase

_PLAIN_DATE = re.compile(r"[0-9]{4}(?:-[0-9]{2}){1,2}").fullmatch
# Of each fact: its field, its status, and its value's type, text and detail.
_Outline = tuple[tuple[str, Status, str, str, tuple[tuple[str, str], ...]], ...]


@dataclass(slots=True)
class Entry:
    id: str
    name: str
    language: str
    details: str
    events: list[str]
    person: PersonDocument

    @property
    def other_scripts(self) -> list[tuple[str, str]]:
        return [(name.text, language_of(name)) for name in in_other_scripts(self.person)]

    @property
    def pronunciation(self) -> str:
        """Of the name that is shown or, failing that, of the same name in another script."""
        names = [readers_name(self.person), *in_other_scripts(self.person)]
        return next((name.pronunciation for name in names if name and name.pronunciation), "")

    @property
    def unless_dead(self) -> str:
        """Whoever reads the names aloud must not take the living or the missing for the dead."""
        return "" if self.person.settled("outcome") == DIED else fate(self.person)


def entries(people: Iterable[PersonDocument], *, with_events: bool = False, year: int | None = None) -> list[Entry]:
    """`with_events` adds their events' titles, to tell namesakes apart. A `year` is one that the page has given."""
    people, code, made = list(people), language(), []
    events = reading.events_by_id({id_ for each in people for id_ in each.event_ids()}) if with_events else {}
    for person in people:
        name, its_language = _leading_name(person, code)
        titles = [events[id_].title for id_ in person.event_ids() if id_ in events] if events else []
        made.append(Entry(person.id, name, its_language, _details(_outline(person), year, code), titles, person))
    return made


def _leading_name(person: PersonDocument, code: str) -> tuple[str, str]:
    names = person.names()
    if not names:
        return name_or_absence(person), ""
    name = name_for(names, code)
    return name.text, language_of(name, code)


def _outline(person: PersonDocument) -> _Outline:
    """All that a list says of a life. It gives years and not days, so many people have the same outline."""
    found = []
    for fact in person.facts:
        if fact.field in LIFE_FIELDS:
            value = fact.value
            text = value.text[:4] if value.type == "date" and _PLAIN_DATE(value.text) else value.text
            found.append((fact.field, fact.status, value.type, text, tuple(value.detail.items())))
    return tuple(found)


@lru_cache(maxsize=16_384)
def _details(outline: _Outline, year: int | None, _language: str) -> str:
    facts = tuple(
        PublicFact(field, PublicValue(type_, text, dict(detail)), (), status)
        for field, status, type_, text, detail in outline
    )
    person = PersonDocument("", facts)
    died, age = person.settled("died"), age_at_death(person)
    if year and age and isinstance(died, Date) and died.year == year:
        return age_phrase(age)
    return " · ".join(life_line(person, with_age=True))
