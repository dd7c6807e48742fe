"""People as they stand in a list: a name, and the few words that tell them from a namesake."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct, structs

from archive.public import read
from archive.public.documents import PersonDocument
from archive.public.summaries import LEAD_OF, PersonSummary, outline_from
from archive.values.types.choices import DIED
from archive.values.types.dates import Date
from memorial.pages.languages import language
from memorial.pages.people.lives import (
    age_at_death,
    fate,
    in_other_scripts,
    language_of,
    life_line,
    name_or_absence,
    readers_name,
)
from memorial.pages.phrases import age_phrase
from memorial.pages.text_versions import title_of

from .namesakes import tell_apart


class Entry(Struct, gc=False):
    id: str
    name: str
    language: str
    details: str
    events: Sequence[str]
    for_search_engines: bool
    named: bool
    apart: Sequence[str]  # What tells them from a namesake in the same list, or shows why a search found them.


class FullEntry(Entry):
    """For the lists that say more of each person."""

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


def entries(people: Sequence[PersonSummary], *, with_events: bool = False, year: int | None = None) -> list[Entry]:
    """`with_events` adds their events' titles, to tell namesakes apart. A `year` is one that the page has given."""
    made, code = [], language()
    events = read.events_by_id({id_ for each in people for id_ in each.events}) if with_events else {}
    lead = LEAD_OF[code]
    for person in people:
        outline = bytes(person.outline)
        if person.names:
            place, its_language = person.leads[lead]
            name = person.names[place]
        else:
            name, its_language = name_or_absence(outline_from(outline)), ""
        titles = [str(title_of(events[id_])) for id_ in person.events if id_ in events] if events else ()
        details = _details(outline, year, code)
        made.append(
            Entry(person.id, name, its_language, details, titles, person.for_search_engines, bool(person.names), ())
        )
    tell_apart(made)
    return made


def full_entries(people: Iterable[PersonDocument]) -> list[Entry]:
    people = list(people)
    plain = entries([PersonSummary.of(each) for each in people])
    return [FullEntry(*structs.astuple(entry), person) for entry, person in zip(plain, people, strict=True)]  # type: ignore[call-arg]


@lru_cache(maxsize=16_384)
def _details(outline: bytes, year: int | None, _language: str) -> str:
    person = outline_from(outline)
    died, age = person.settled("died"), age_at_death(person)
    if year and age and isinstance(died, Date) and died.year == year:
        return age_phrase(age)
    return " · ".join(life_line(person, with_age=True))
