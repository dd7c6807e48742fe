"""Say, line by line, how one public document differs from what it was. The reasons are the builder's."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, TypeVar

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.public.build.differences import Difference
from archive.public.build.mentions.redaction import why_withheld
from archive.public.build.mentions.text_index import Reading
from archive.public.build.reasons import Why
from archive.public.build.records import copy_value
from archive.public.documents import EventDocument, FactsDocument, PublicCitation, PublicFact, SourceDocument
from archive.values.facts import ClaimState, Statement
from archive.values.fields import BUILT_IN, Privacy
from archive.values.locator_words import locator_words
from archive.values.source_kinds import SOURCE_KINDS
from archive.values.subjects import About
from archive.values.types.dates import Date
from archive.values.words.text import WITHHELD_NAME, WITHHELD_TEXT

from .reasons import because

T = TypeVar("T")
Verb = Literal["says", "drops", "reads", "cites", "uncites", "quotes", "unquotes", "orders", "dates"]
# Takes the kind of a public record and its id.
TitleOf = Callable[[str, str], str]

_COLUMNS = {
    "title": gettext_lazy("Title"),
    "titles": gettext_lazy("Title in another language"),
    "parent": gettext_lazy("Part of"),
    "around": gettext_lazy("Lies within"),
    "listed_under": gettext_lazy("Listed under"),
    "leading_scope": gettext_lazy("The count that leads"),
    "tags": gettext_lazy("Tag"),
    "corrections": gettext_lazy("Correction"),
    "in_downloads": gettext_lazy("In downloads and the API"),
    "for_search_engines": gettext_lazy("Open to search engines"),
    "kind": gettext_lazy("Kind"),
    "author": gettext_lazy("Author"),
    "publisher": gettext_lazy("Publisher"),
    "date": gettext_lazy("Date"),
    "url": gettext_lazy("Web address"),
    "derives_from": gettext_lazy("Copied from"),
    "has_recordings": gettext_lazy("A recording is cleared for readers"),
    "copy_held": gettext_lazy("A copy is held"),
}
_TOLD_APART = ("id", "facts", "earlier_tolls", "reviewed", "confidential")
_LINKS = {"parent": "event", "listed_under": "event", "around": "place", "derives_from": "source"}


class Change(msgspec.Struct, frozen=True, omit_defaults=True):
    verb: Verb
    key: str  # The field, or another part of the document.
    label: str
    words: str = ""
    why: str = ""
    cited: str = ""  # For a new fact: its sources, with what is quoted from them.
    guarded: bool = False  # Of a private kind, and from a confidential source.


def _fits(public: str, stored: str) -> bool:
    """Whether the first is the second, but for names and paragraphs that are withheld from it."""
    paragraphs = stored.split("\n\n")
    return public == WITHHELD_TEXT or all(
        any(_fits_paragraph(each, whole) for whole in paragraphs) for each in public.split("\n\n")
    )


def _fits_paragraph(public: str, stored: str) -> bool:
    first, *rest = public.split(WITHHELD_NAME)
    if not rest or not stored.startswith(first):
        return public == stored
    at = len(first)
    for part in rest:
        if (at := stored.find(part, at)) < 0:
            return False
        at += len(part)
    return True


def _less(items: list[T], others: list[T]) -> list[T]:
    """A page can say one thing twice, and then each counts."""
    left = list(items)
    for each in others:
        if each in left:
            left.remove(each)
    return left


def _facts(document: FactsDocument | None) -> list[PublicFact]:
    earlier = document.earlier_tolls if isinstance(document, EventDocument) else ()
    return [*document.facts, *earlier] if document else []


class Comparison:
    def __init__(self, about: About | None, difference: Difference, title_of: TitleOf) -> None:
        self._about, self._title_of, self._reading = about, title_of, difference.reading or Reading()
        grounds = difference.grounds
        self._data = grounds.data if grounds else None
        self._built = grounds.built if grounds else None

    def of_facts(self, before: FactsDocument | None, after: FactsDocument) -> Iterator[Change]:
        old, new = _facts(before), _facts(after)
        added = _less(new, old)
        for fact in _less(old, new):
            if now := self._successor(fact, added, after):
                added.remove(now)
                yield from self._altered(fact, now, after)
            else:
                yield self._change("drops", fact, self._words(fact), self._why_gone(fact, fact.citations))
        for fact in added:
            cited = "; ".join(self._citation(each) + self._quoted(each, " “%s”") for each in fact.citations)
            yield self._change("says", fact, self._words(fact), self._reworded(fact, after), cited)
        for field in dict.fromkeys(fact.field for fact in new):
            was, now_is = ([f for f in facts if f.field == field and f in old and f in new] for facts in (old, new))
            if was != now_is:
                yield self._change("orders", now_is[0], self._words(now_is[0]))

    def of_columns(self, before: msgspec.Struct | None, after: FactsDocument | SourceDocument) -> Iterator[Change]:
        """Whatever else the document holds, so that nothing added to it can change unreported."""
        for column in msgspec.structs.fields(after):
            key = column.name
            if key in _TOLD_APART or (key == "listed_under" and not before):
                continue
            old = self._column(key, getattr(before, key) if before else column.default)
            new, label = self._column(key, getattr(after, key)), str(_COLUMNS.get(key, key))
            why = because(Why.WISH) if key in ("in_downloads", "for_search_engines") else ""
            for item in _less(old, new):
                yield Change("drops", key, label, item[1], why or self._why_part_gone(key, item[1]))
            for item in _less(new, old):
                yield Change("says", key, label, item[1], self._why_masked(key, item[1]))
            if old != new and not _less(old, new) and not _less(new, old):
                yield Change("orders", key, label, new[0][1])

    def _column(self, key: str, value: Any) -> list[tuple[object, str]]:
        """Each thing that it holds, with its words."""
        items = value if isinstance(value, tuple) else [value] if value and value is not msgspec.NODEFAULT else []
        if key == "corrections":
            return [((each.day, each.text), each.text) for each in items]
        if key == "titles":
            return [(each, each.text) for each in items]
        return [(each, self._column_words(key, each)) for each in items]

    def _column_words(self, key: str, value: object) -> str:
        if key in _LINKS:
            return self._title_of(_LINKS[key], str(value))
        if key == "date":
            return Date.parse(str(value)).words()
        return str(SOURCE_KINDS[str(value)]) if key == "kind" else "" if value is True else str(value)

    def _why_masked(self, key: str, text: str) -> str:
        """For words that were shown, or are: why the passage that they come from is not given whole."""
        part = key.removesuffix("s")
        texts = {each.text for each in self._reading.verdicts if each.part == part and _fits(text, each.text)}
        return because(why_withheld(self._reading, texts))

    def _why_part_gone(self, key: str, text: str) -> str:
        if key == "corrections" and self._data and self._built:
            notes = [each.id for each in self._data.notes if _fits(text, each.text)]
            why = because(*map(self._built.reasons.notes.get, notes)) if notes else _("it is taken down")
            return why or self._why_masked(key, text)
        if key == "tags":
            return self._why_masked(key, text) or _("that tag is private, renamed or removed")
        return self._why_masked(key, text)

    def _claims_behind(self, fact: PublicFact, citations: Sequence[PublicCitation]) -> list[Statement]:
        """A document holds no claim's id, so they are found by what they say. The likeliest comes first."""
        found, sources = [], {each.source for each in citations}
        values = [fact.value, *(each.says for each in citations if each.says)]
        for each in self._data.by_id().values() if self._data else ():
            if each.field.key == fact.field and each.state != ClaimState.PROPOSED:
                own = copy_value(each.field.type, each.value)
                if any(
                    _fits(value.text, own.text)
                    and all(_fits(text, own.detail.get(key, "")) for key, text in value.detail.items())
                    for value in values
                ):
                    found.append(each)

        def doubt(each: Statement) -> tuple[bool, bool, bool, int]:
            inexact = all(each.value.store().text != value.text for value in values)
            return inexact, each.citation.source_id not in sources, not each.stands, -each.id

        return sorted(found, key=doubt)

    def _successor(self, fact: PublicFact, added: list[PublicFact], after: FactsDocument) -> PublicFact | None:
        """The same fact, with other citations or with a name withheld."""
        alike = [each for each in added if each.field == fact.field and bool(each.until) == bool(fact.until)]
        if same := next((each for each in alike if each.value == fact.value), None):
            return same
        if not (self._built and (claims := self._claims_behind(fact, fact.citations))):
            return None
        claim, places = claims[0], self._built.places()
        reworded = claim.id in self._built.reasons.reworded or fact.value != copy_value(claim.field.type, claim.value)
        return now if reworded and claim.id in places and (now := after.facts[places[claim.id]]) in alike else None

    def _why_gone(self, fact: PublicFact, citations: Sequence[PublicCitation]) -> str:
        if not (self._built and (claims := self._claims_behind(fact, citations))):
            return _("this record no longer holds it")
        return because(self._built.why_not(claims[0]) or (Why.REPLACED if citations == fact.citations else None))

    def _claims_now(self, fact: PublicFact, after: FactsDocument) -> Sequence[Statement]:
        return self._built.facts[after.facts.index(fact)].statements if self._built and fact in after.facts else ()

    def _reworded(self, fact: PublicFact, after: FactsDocument) -> str:
        claims = self._claims_now(fact, after)
        return because(self._built.reasons.reworded.get(claims[0].id)) if self._built and claims else ""

    def _altered(self, old: PublicFact, new: PublicFact, after: FactsDocument) -> Iterator[Change]:
        reworded, changes = self._reworded(new, after), []
        if (old.value, old.status, old.label, old.places) != (new.value, new.status, new.label, new.places):
            changes.append(self._change("reads", new, self._words(new), reworded))
        were, are = ({self._citation(each): each for each in fact.citations} for fact in (old, new))
        for words in (each for each in were if each not in are):
            changes.append(self._change("uncites", new, words, self._why_gone(old, [were[words]])))
        changes += [self._change("cites", new, words, reworded) for words in are if words not in were]
        was, now = ([each.quotation for each in fact.citations if each.quotation] for fact in (old, new))
        for words in (each for each in was if each not in now):
            changes.append(self._change("unquotes", new, words, self._why_unquoted(words, new, after)))
        changes += [self._change("quotes", new, words, reworded) for words in now if words not in was]
        yield from changes or [self._change("dates" if old.since != new.since else "orders", new, self._words(new))]

    def _why_unquoted(self, words: str, fact: PublicFact, after: FactsDocument) -> str:
        for each in self._claims_now(fact, after):
            if self._built and _fits(words, each.citation.quotation):
                reasons = self._built.reasons
                return because(reasons.quotations.get(each.id) or reasons.reworded.get(each.id))
        return _("what it was quoted for is no longer cited")

    def _change(self, verb: Verb, fact: PublicFact, words: str, why: str = "", cited: str = "") -> Change:
        field = None if fact.label or not self._about else BUILT_IN.get(self._about, fact.field)
        label = _("An earlier figure") if fact.until else str(field.label) if field else fact.label
        shared = any(each.source.rstrip("0") in SOURCE_KINDS for each in fact.citations)
        guarded = shared and verb in ("says", "reads", "cites") and not (field and field.privacy is Privacy.PUBLIC)
        return Change(verb, fact.field, label, words, why, cited, guarded)

    def _words(self, fact: PublicFact) -> str:
        value = fact.value
        words = (
            self._title_of(kind, value.text)
            if (kind := value.kind.REFERS_TO) in ("event", "place")
            else value.typed().words()
        )
        if value.kind.REFERS_TO == "person":
            words = f"{words}: {self._title_of('person', value.text)}"
        elif value.kind.REFERS_TO == "cohort":
            words = _("who else was in it")  # Not its id, which for a new one differs between a trial and the save.
        details = [value.detail.get(key, "") for key in ("kind", "language", "pronunciation") if value.type == "name"]
        details += [_("not counted in its leading toll") * ("outside_toll" in value.detail)]
        details += [_("linked to %s") % ", ".join(self._title_of("place", each) for each in fact.places)] * bool(
            fact.places
        )
        details += [_("disputed") * (fact.status == "disputed")]
        return f"{words} ({said})" if (said := ", ".join(e for e in details if e not in ("", "full"))) else words

    def _citation(self, cited: PublicCitation) -> str:
        parts = [
            self._title_of("source", cited.source),
            locator_words(cited.locator),
            cited.attributed_to and _("attributed to %s") % cited.attributed_to,
            _("inferred") * cited.inferred,
            _("which gives %s") % cited.says.typed().words() if cited.says else "",
        ]
        return ", ".join(filter(None, parts))

    @staticmethod
    def _quoted(cited: PublicCitation, pattern: str) -> str:
        return cited.quotation and pattern % cited.quotation
