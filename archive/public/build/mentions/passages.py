"""Every piece of people's words in a public document, and the document with other words in their place."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from archive.matching.mentions.verdicts import Passage
from archive.public.documents import EventDocument, FactsDocument, PublicFact, PublicValue, SourceDocument
from archive.values.facts import Statement
from archive.values.words.text import WITHHELD_NAME, WITHHELD_TEXT, fold

D = TypeVar("D", bound=FactsDocument)
# Gives the words to show in place of a passage. They are empty if it must be left out.
Rewrite = Callable[[Passage], str]

# Every other detail of a value is taken for people's words, so that a new one is covered from the start.
_CODED_DETAILS = frozenset(
    {
        "kind",
        "language",
        "absent",
        "date",
        "as_of",
        "sizes",
        "outside_toll",
        "runs_on",
        "calendar",
        "relation",
        "precision",
    }
)
_OF_PLACES = ("where", "place-name")
_CITED = ("locator", "quotation", "attributed_to")
_OF_A_SOURCE = ("title", "author", "publisher", "url")


def is_place(field: str) -> bool:
    return field in ("home", "place") or field.endswith(".place")


def texts_in(statements: Iterable[Statement]) -> set[str]:
    """Nearly all that a document made from these could say, so that the names in it can be looked up beforehand."""
    texts = set[str]()
    for each in statements:
        cited = each.citation
        texts.update((cited.locator, cited.quotation, cited.attributed_to))
        if not each.field.kind.IS_CODED and each.field.type != "name" and each.field.key != "ref":
            texts.add(each.value.store().text)
    return texts


def _value_passages(value: PublicValue, field: str, source: str) -> Iterator[Passage]:
    if not value.kind.IS_CODED and value.text:
        yield Passage(value.text, field, "name" if value.type == "name" else "value", source, value.type in _OF_PLACES)
    for key, text in value.detail.items():
        if key not in _CODED_DETAILS:
            yield Passage(text, field, "name" if value.type == "name" else key, source)


def passages_of(document: FactsDocument | SourceDocument) -> list[Passage]:
    if isinstance(document, SourceDocument):
        found = [Passage(getattr(document, part), "", part, document.id) for part in _OF_A_SOURCE]
        return [each for each in found if each.text]
    found = [Passage(tag, "", "tag") for tag in document.tags]
    found += [Passage(each.text, "", "correction") for each in document.corrections]
    if isinstance(document, EventDocument):
        found += [Passage(each, "", "title") for each in document.every_title()]
    cited = set()
    for fact in document.facts:
        found += _value_passages(fact.value, fact.field, fact.citations[0].source)
        for each in fact.citations:
            if each.says:
                found += _value_passages(each.says, fact.field, each.source)
            # A list's row is cited alike for all of a person's facts.
            key = each.source, each.locator, each.quotation, each.attributed_to, fact.field == "responsibility"
            if key not in cited:
                cited.add(key)
                found += [_cited(fact, each.source, part, text) for part in _CITED if (text := getattr(each, part))]
    return list(dict.fromkeys(found))


def _cited(fact: PublicFact, source: str, part: str, text: str) -> Passage:
    return Passage(text, fact.field if fact.field == "responsibility" else "", part, source)


def _value(value: PublicValue, field: str, source: str, rewrite: Rewrite) -> PublicValue | None:
    shown = {each.text: rewrite(each) for each in _value_passages(value, field, source)}
    if not (text := shown.get(value.text, value.text)) and value.text:
        return None
    return replace(value, text=text, detail={k: shown.get(v, v) or WITHHELD_TEXT for k, v in value.detail.items()})


def _fact(fact: PublicFact, rewrite: Rewrite) -> PublicFact | None:
    if not (value := _value(fact.value, fact.field, fact.citations[0].source, rewrite)):
        return None
    citations = (
        replace(
            each,
            **{part: rewrite(_cited(fact, each.source, part, getattr(each, part))) for part in _CITED},
            says=each.says and _value(each.says, fact.field, each.source, rewrite),
        )
        for each in fact.citations
    )
    # The place's own page might give what is withheld here.
    return replace(fact, value=value, citations=tuple(citations), places=fact.places if value == fact.value else ())


def rewritten(document: D, rewrite: Rewrite) -> tuple[D, list[PublicFact | None]]:
    """Also gives what became of each of its facts."""
    facts = [_fact(fact, rewrite) for fact in document.facts]
    places = {old: new for new, old in enumerate(place for place, fact in enumerate(facts) if fact)}
    notes = ((each, rewrite(Passage(each.text, "", "correction"))) for each in document.corrections)
    result = replace(
        document,
        facts=tuple(filter(None, facts)),
        # A tag is a heading and an address too, so it is shown whole or not at all.
        tags=tuple(
            tag for tag in document.tags if rewrite(Passage(tag, "", "tag")) == tag and WITHHELD_NAME not in tag
        ),
        corrections=tuple(
            replace(each, fact=places[each.fact], text=text) for each, text in notes if text and each.fact in places
        ),
    )
    if isinstance(document, EventDocument):
        scopes = {
            fold(old.value.detail["scope"]): fold(new.value.detail["scope"])
            for old, new in zip(document.facts, facts, strict=True)
            if new and old.field == "toll"
        }
        title = rewrite(Passage(document.title, "", "title")) or WITHHELD_TEXT
        # In another script, a name that is withheld from the original might not be noticed.
        versions = document.titles if title == document.title else ()
        titles = tuple(replace(e, text=text) for e in versions if (text := rewrite(Passage(e.text, "", "title"))))
        result = replace(result, title=title, titles=titles, leading_scope=scopes.get(document.leading_scope, ""))
    return result, facts


def source_rewritten(source: SourceDocument, rewrite: Rewrite) -> SourceDocument:
    title, author, publisher, url = (
        rewrite(Passage(getattr(source, each), "", each, source.id)) for each in _OF_A_SOURCE
    )
    return replace(
        source, title=title or WITHHELD_TEXT, author=author, publisher=publisher, url=url if url == source.url else ""
    )
