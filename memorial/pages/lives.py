"""The few words that stand under a name, on a person's page and in lists."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.public import reading
from archive.public.documents import PersonDocument
from archive.values.ages import Age
from archive.values.base import WITHHELD
from archive.values.choices import DIED, Outcome
from archive.values.dates import Date


def name_or_absence(person: PersonDocument) -> str:
    if names := person.names():
        return names[0].text
    if (people := person.headcount()) > 1:
        return _("%s people who are not named") % f"{people:,}"
    if any(fact.value.typed() == WITHHELD for fact in person.facts_of("name")):
        return _("A person whose name is withheld")
    return _("A person whose name is not known")


def life_line(person: PersonDocument) -> list[str]:
    """A closed span of years is for the dead alone. Anyone else has what became of them said in words."""
    born, died, gone = (
        date if isinstance(date := person.settled(key), Date) else None for key in ("born", "died", "disappeared")
    )
    if born and died and born.year and died.year:
        return [f"{born.year_words()} – {died.year_words()}"]
    parts = [_("Born %s") % born.year_words()] if born else []
    outcome = person.settled("outcome")
    if died:
        parts.append(_("Died %s") % died.year_words())
    elif not isinstance(outcome, Outcome) or outcome.key == "not-established":
        parts.append(_("Fate not established"))
    elif gone and outcome.key == "disappeared":
        parts.append(_("Disappeared %s") % gone.year_words())
    elif gone and outcome.key == "missing":
        parts.append(_("Went missing %s") % gone.year_words())
    elif outcome != DIED:
        parts.append(outcome.words())
    return parts


@dataclass(frozen=True, slots=True)
class Entry:
    """A person in a list."""

    id: str
    name: str
    language: str
    details: list[str]
    events: list[str]


def entries(people: Iterable[PersonDocument], *, with_events: bool = False) -> list[Entry]:
    """`with_events` adds the titles of their events, to tell namesakes apart."""
    people = list(people)
    events = reading.events_by_id({id_ for each in people for id_ in each.event_ids()}) if with_events else {}
    listed = []
    for person in people:
        names, age = person.names(), person.settled("age")
        listed.append(
            Entry(
                person.id,
                name_or_absence(person),
                names[0].language if names else "",
                life_line(person) + ([age.phrase()] if isinstance(age, Age) else []),
                [events[id_].title for id_ in person.event_ids() if id_ in events],
            )
        )
    return listed
