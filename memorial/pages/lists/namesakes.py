"""Add to those who would look the same in a list whatever tells them apart."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from archive.public import read
from archive.public.documents import Bundle, PersonDocument
from archive.values.locator_words import locator_words
from archive.values.locators import without_region
from archive.values.subjects import About
from archive.values.words.text import fold
from memorial.pages.people.lives import name_or_absence
from memorial.pages.phrases import isolated, with_commas
from memorial.pages.sources.footnotes import Reference, label_of, text_of

if TYPE_CHECKING:
    from .entries import Entry

# What a relative is likeliest to know comes first. Any other short fact follows.
_FIRST = ("home", "born", "died", "disappeared", "detained", "age", "occupation", "event")
_MOST_ADDED = 3
_LONGEST = 80

Telling = Callable[[PersonDocument], str]


def _labelled(label: str, words: Sequence[str]) -> str:
    text = with_commas(words)
    text = text if len(text) <= _LONGEST else f"{text[:_LONGEST].rpartition(' ')[0] or text[:_LONGEST]}…"
    return _("%(label)s: %(words)s") % {"label": isolated(label), "words": isolated(text)} if words else ""


def _tellings(people: Sequence[PersonDocument], bundle: Bundle) -> Iterator[Telling]:
    short = (
        f.field
        for each in people
        for f in each.facts
        if not f.value.kind.IS_LONG and f.field not in ("name", "outcome")
    )
    for field in dict.fromkeys((*_FIRST, *short)):

        def of_field(person: PersonDocument, field: str = field) -> str:
            facts = [each for each in person.facts_of(field) if each.value.text and each.status == "accepted"]
            return (
                _labelled(label_of(facts[0], About.PERSON), [text_of(each, bundle) for each in facts]) if facts else ""
            )

        yield of_field

    def other_names(person: PersonDocument) -> str:
        return _labelled(
            _("Also written"), [each.text for each in person.names() if each.text != name_or_absence(person)]
        )

    def family(person: PersonDocument) -> str:
        ties = [each for each in person.facts_of("relative") if each.value.text in bundle.relatives]
        if not (named := [each for each in ties if bundle.relatives[each.value.text].for_search_engines]):
            return ""
        return _labelled(named[0].value.typed().words(), [name_or_absence(bundle.relatives[named[0].value.text])])

    def source(person: PersonDocument) -> str:
        cited = person.facts_of("name")[0].citations[0]
        parts = [Reference(bundle.sources[cited.source]).title, locator_words(without_region(cited.locator))]
        return with_commas(map(isolated, filter(None, parts)))

    yield from (other_names, family, source)


def _told_apart(people: Sequence[PersonDocument], bundle: Bundle) -> dict[str, list[str]]:
    added: dict[str, list[str]] = {each.id: [] for each in people}
    groups, tellings = [list(people)], list(_tellings(people, bundle))
    for telling in tellings:
        left = []
        for group in groups:
            by_words = defaultdict[str, list[PersonDocument]](list)
            for person in group:
                full = len(added[person.id]) >= _MOST_ADDED and telling is not tellings[-1]
                by_words["" if full else telling(person)].append(person)
            for words, same in by_words.items():
                for person in same if words and len(by_words) > 1 else ():
                    added[person.id].append(words)
                left += [same] if len(same) > 1 else []
        groups = left
    return added


def tell_apart(listed: Sequence["Entry"]) -> None:
    """The unnamed are left alone: they are many, and nobody looks for them by a likeness."""
    alike = defaultdict[tuple[str, ...], list["Entry"]](list)
    for entry in listed:
        alike[entry.details, *entry.events].append(entry)
    groups = defaultdict[tuple[str, ...], list["Entry"]](list)
    for looks, same in alike.items():
        for entry in same if len(same) > 1 else ():
            groups[fold(entry.name), *looks].append(entry)
    if not (twins := [same for same in groups.values() if len(same) > 1 and same[0].named]):
        return
    documents = read.people_by_id([entry.id for same in twins for entry in same])
    bundle = read.bundle_for(documents.values())
    for same in twins:
        people = [documents[each.id] for each in same if each.id in documents and bundle.covers(documents[each.id])]
        added = _told_apart(people, bundle)
        for entry in same:
            entry.apart = added.get(entry.id, ())
