"""The few words that stand under a name, on a person's page and in lists."""

from collections.abc import Iterable
from typing import Protocol

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.public.documents import PersonDocument
from archive.values.names.collation import language_mark, name_for, script_of
from archive.values.types.ages import Age
from archive.values.types.base import WITHHELD
from archive.values.types.choices import DIED, Outcome
from archive.values.types.dates import Date
from archive.values.types.names import Name
from archive.values.words.numbers import number_words
from memorial.pages.languages import language
from memorial.pages.phrases import age_phrase


def readers_name(person: PersonDocument) -> Name | None:
    return name_for(names, language()) if (names := person.names()) else None


def language_of(name: Name) -> str:
    return language_mark(name, language())


def in_other_scripts(person: PersonDocument) -> list[Name]:
    """The person's whole name in each script but that in which the reader sees it first."""
    names, first = person.names(), readers_name(person)
    found = {script_of(first.text): first} if first else {}
    for name in names:
        if name.kind in ("full", "as-printed") and not name.rank(names)[0]:
            found.setdefault(script_of(name.text), name)
    return list(found.values())[1:]


def name_or_absence(person: PersonDocument) -> str:
    if name := readers_name(person):
        return name.text
    if (people := person.headcount()) > 1:
        words = ngettext("%(number)s person who is not named", "%(number)s people who are not named", people)
        return words % {"number": number_words(people)}
    if any(fact.value.typed() == WITHHELD for fact in person.facts_of("name")):
        return _("A person whose name is withheld")
    return _("A person whose name is not known")


def age_at_death(person: PersonDocument) -> Age | None:
    """A source that also tells of a detention or a disappearance may be giving the age at that time."""
    age = person.settled("age")
    taken = person.facts_of("detained") or person.facts_of("disappeared")
    return age if isinstance(age, Age) and person.settled("outcome") == DIED and not taken else None


def _date(person: PersonDocument, field: str) -> Date | None:
    return date if isinstance(date := person.settled(field), Date) else None


def life_line(person: PersonDocument, *, with_age: bool = False) -> list[str]:
    """A closed span of years is for the dead alone. Anyone else has what became of them said in words.

    A list gives it only the facts that a `PersonSummary` has.
    """
    born, died = _date(person, "born"), _date(person, "died")
    dead = person.settled("outcome") == DIED
    age = age_at_death(person) if dead else person.settled("age")
    aged = [age_phrase(age)] if with_age and isinstance(age, Age) else []
    if born and died and born.year and died.year:
        return [f"{born.year_words()} – {died.year_words()}", *aged]
    parts = [_("Born %s") % born.year_words()] if born else []
    if died:
        return [*parts, _("Died %s") % died.year_words(), *aged]
    if (detained := _date(person, "detained")) and not _date(person, "disappeared"):
        parts.append(_("Detained %s") % detained.year_words())
    if not dead:
        return [*parts, fate(person), *aged]
    if found := _date(person, "found"):
        return [*parts, _("Found dead %s") % found.year_words(), *aged]
    if isinstance(age, Age) and (years := age.whole_years):
        return [*parts, ngettext("Died aged %(years)d", "Died aged %(years)d", years) % {"years": years}]
    if isinstance(age, Age) and not age.band:
        return [*parts, _("Died aged %s") % age.words()]
    # A date that is disputed or withheld is not one that nobody gives. A list has no room to say so of everyone.
    undated = not with_age and not person.facts_of("died")
    return [*parts, _("Died, date not given") if undated else DIED.words(), *aged]


def fate(person: PersonDocument) -> str:
    """Of someone who is not known to have died."""
    outcome, gone = person.settled("outcome"), _date(person, "disappeared")
    if not isinstance(outcome, Outcome) or outcome.key == "not-established":
        return _("Fate not established")
    if gone and outcome.key == "disappeared":
        return _("Disappeared %s") % gone.year_words()
    if gone and outcome.key == "missing":
        return _("Went missing %s") % gone.year_words()
    return outcome.words()


class _Someone(Protocol):
    @property
    def for_search_engines(self) -> bool: ...


def discreet(people: Iterable[_Someone]) -> bool:
    """Whether a page that names these people must be kept from search engines."""
    return not all(person.for_search_engines for person in people)
