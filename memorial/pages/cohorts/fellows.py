"""On a person's page: the others of their household, and those who were with them."""

from dataclasses import dataclass

from archive.public import read
from archive.public.documents import PersonDocument
from archive.public.summaries import PersonSummary
from memorial.pages.languages import address_of
from memorial.pages.lists.entries import Entry, entries
from memorial.pages.sources.footnotes import Cited, Notes
from memorial.pages.text_versions import title_of

MOST_NAMED = 30


@dataclass(frozen=True, slots=True)
class Fellows:
    cited: Cited
    address: str
    title: str  # Only of an incident that has one.
    others: list[Entry]
    whole: bool


def fellows_of(person: PersonDocument, kind: str, notes: Notes) -> list[Fellows]:
    """Two sources may each tell of the same people. They are then named once, with both."""
    found: dict[tuple[str, ...], Fellows] = {}
    for fact in (each for each in person.cohort_facts() if each.value.type == kind):
        cohort = read.cohort_as_it_is(kind, fact.value.text)
        if not (others := [each for each in cohort.people if each.id != person.id]):
            continue
        cited, who = notes.cite(fact), tuple(each.id for each in others)
        event = read.events_by_id([cohort.id]).get(cohort.id) if kind == "incident" else None
        if same := found.get(who):
            cited.marks = same.cited.marks + [each for each in cited.marks if each.number not in _numbers(same.cited)]
            cited.inferred &= same.cited.inferred
            if not event:
                same.cited.marks, same.cited.inferred = cited.marks, cited.inferred
                continue
        found[who] = Fellows(
            cited,
            address_of("event" if kind == "incident" else kind, cohort.id),
            title_of(event) if event else "",
            others_in(cohort, person),
            len(others) <= MOST_NAMED,
        )
    return list(found.values())


def others_in(cohort: read.PublicCohort, person: PersonDocument) -> list[Entry]:
    others = [each for each in cohort.people if each.id != person.id]
    return entries([PersonSummary.of(each) for each in others[:MOST_NAMED]])


def _numbers(cited: Cited) -> set[int]:
    return {each.number for each in cited.marks}
