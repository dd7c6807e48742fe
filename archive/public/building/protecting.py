"""Which names a record's text must not show, and withholding them from its document."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q
from msgspec.structs import replace

from archive.models import Claim, Event, GuardedName, Merge, ProtectedName, PublicCitation, State, Victim
from archive.values.protection import KeptBack, Protection
from archive.values.settling import OPEN, REVIEWED
from archive.values.spotting import Phrases, squeeze
from archive.values.wording import fold

from ..documents import EventDocument, FactsDocument, PersonDocument, PublicFact, PublicValue, SourceDocument

D = TypeVar("D", bound=FactsDocument)
# Takes a text, and the field and the type of value that it is the whole of, if it is.
Rewrite = Callable[[str, str, str], str]

# Everything else in a value is taken for people's words, so that a new type or detail is covered from the start.
_CODED_TYPES = frozenset(
    {"date", "period", "age", "outcome", "sex", "event", "count", "toll", "group-age", "portrait", "relative"}
)
_CODED_DETAILS = frozenset({"kind", "language", "absent", "date", "as_of", "sizes", "outside_toll", "runs_on"})


@lru_cache(maxsize=2)
def _phrases(names: frozenset[tuple[str, bool]]) -> tuple[KeptBack, Phrases]:
    return (
        KeptBack.of([spelling for spelling, spared in names if not spared]),
        Phrases(squeeze(spelling) for spelling, spared in names if spared),
    )


def _has_no_event(person: str) -> Q:
    """An unreviewed tie does not count for someone who is public, or a contributor could end a protection with one."""
    ties = Claim.objects.filter(victim=OuterRef(person), field="event")
    return ~Q(Exists(ties.filter(Q(state__in=REVIEWED) | Q(state__in=OPEN, victim__state=State.DRAFT))))


class ProtectedNames:
    """The protected names as they stand, and whom each applies to."""

    def __init__(self) -> None:
        self._own: dict[str, set[str]] = defaultdict(set)
        self.attributed: dict[str, set[str]] = defaultdict(set)
        standing = ProtectedName.objects.filter(ended_at=None)
        for event_id, spelling, attributed in standing.values_list("event", "spelling", "attributed"):
            self._own[event_id].add(spelling)
            if attributed:
                self.attributed[event_id].add(spelling)
        self.every: set[str] = set().union(*self._own.values())
        # An event's own, and those of the events that it is part of.
        self.by_event = defaultdict(set, {id_: set(spellings) for id_, spellings in self._own.items()})
        level = list(self._own)
        while level:
            parts = list(Event.objects.filter(parent__in=level).values_list("id", "parent"))
            for part, parent in parts:
                self.by_event[part] |= self.by_event[parent]
            level = [part for part, _parent in parts]

    def of_people(self, ids: Collection[str]) -> dict[str, set[str]]:
        """Any tie to an event protects, even one that is unreviewed or private. With none, every name applies."""
        found: dict[str, set[str]] = defaultdict(set)
        if self.every:
            ties = Claim.objects.filter(victim__in=ids, field="event", state__in=OPEN)
            for person, event in ties.values_list("victim", "value"):
                found[person] |= self.by_event[event]
            untied = Victim.objects.filter(_has_no_event("id"), id__in=ids).values_list("id", flat=True)
            found.update(dict.fromkeys(untied, self.every))
        return found

    def of_events(self) -> dict[str, set[str]]:
        """An event's title stands on its parts' pages, so their names are withheld from it too."""
        found = defaultdict(set, {id_: set(spellings) for id_, spellings in self.by_event.items()})
        level = dict(self._own)
        while level:
            above: dict[str, set[str]] = defaultdict(set)
            for part, parent in Event.objects.filter(id__in=level, parent__isnull=False).values_list("id", "parent"):
                above[parent] |= level[part]
                found[parent] |= level[part]
            level = above
        return found

    def apply_to_source(self, spelling: str, source_id: str) -> bool:
        """A source has one public record, so a name is withheld from it if any record that cites it protects it."""
        events = [event for event, spellings in self.by_event.items() if spelling in spellings]
        ties = Claim.objects.filter(field="event", value__in=events, state__in=OPEN)
        tied = Exists(ties.filter(victim=OuterRef("person"))) | Exists(
            ties.filter(victim__merge__head=OuterRef("person"))
        )
        untied = Q(person__in=Merge.objects.filter(_has_no_event("victim")).values("head")) | _has_no_event("person")
        people = Q(person__isnull=False) & (Q(tied) | untied)
        return PublicCitation.objects.filter(Q(event__in=events) | people, source_id=source_id).exists()


class Guard:
    """The protected names, together with the names of people who are out of view."""

    def __init__(self) -> None:
        self.protected = ProtectedNames()
        self._guarded = _phrases(frozenset(GuardedName.objects.values_list("spelling", "spared")))
        self._made: dict[frozenset[str], Protection] = {}

    def of(self, spellings: Collection[str]) -> Protection:
        if (key := frozenset(spellings)) not in self._made:
            self._made[key] = Protection.of(key, *self._guarded)
        return self._made[key]

    def in_attribution(self, spellings: set[str], event_id: str) -> Protection:
        """The names that may stand there do so whole, even if a relative of theirs is still protected."""
        named, (kept_back, spared) = self.protected.attributed[event_id], self._guarded
        if not named:
            return self.of(spellings)
        forms = (squeeze(" ".join(reversed(each.split(",")))) for each in named)
        return Protection.of(spellings - named, kept_back, Phrases([*spared.forms, *forms]))

    def source(self, source: SourceDocument, also: Collection[str] = ()) -> SourceDocument:
        """The source with names withheld. `also` are protected whoever cites it."""
        held = (each for each in self.protected.every if _from_source(source, Protection.of([each])) != source)
        return _from_source(
            source, self.of([*also, *(e for e in held if self.protected.apply_to_source(e, source.id))])
        )


def _from_source(source: SourceDocument, names: Protection) -> SourceDocument:
    return replace(
        source,
        title=names.withhold(source.title),
        author=names.withhold(source.author),
        publisher=names.withhold(source.publisher),
        url="" if names and names.is_in_address(source.url) else source.url,
    )


def withhold(document: D, names: Protection, in_attribution: Protection | None = None) -> D:
    if not names:
        return document
    own = [each.text for each in document.names()] if isinstance(document, PersonDocument) else []

    def rewrite(text: str, field: str, type_name: str) -> str:
        chosen = in_attribution if field == "responsibility" and in_attribution is not None else names
        return chosen.withhold_in_name(text) if type_name == "name" else chosen.withhold(text, own)

    return _rewritten(document, rewrite)


def texts_of(document: FactsDocument | SourceDocument) -> list[str]:
    """Every piece of people's words in the document."""
    if isinstance(document, SourceDocument):
        return [document.title, document.author, document.publisher, document.url]
    texts: list[str] = []

    def note(text: str, field: str, type_name: str) -> str:
        texts.append(text)
        return text

    _rewritten(document, note)
    for fact in document.earlier_tolls if isinstance(document, EventDocument) else ():
        _fact_rewritten(fact, note)
    return texts


def _rewritten(document: D, rewrite: Rewrite) -> D:
    facts = tuple(_fact_rewritten(fact, rewrite) for fact in document.facts)
    result = replace(
        document,
        facts=facts,
        tags=tuple(rewrite(tag, "", "") for tag in document.tags),
        corrections=tuple(replace(each, text=rewrite(each.text, "", "")) for each in document.corrections),
    )
    if isinstance(document, EventDocument):
        scopes = {
            fold(old.value.detail["scope"]): fold(new.value.detail["scope"])
            for old, new in zip(document.facts, facts, strict=True)
            if old.field == "toll"
        }
        result = replace(
            result, title=rewrite(document.title, "", ""), leading_scope=scopes.get(document.leading_scope, "")
        )
    return result


def _fact_rewritten(fact: PublicFact, rewrite: Rewrite) -> PublicFact:
    def value(old: PublicValue) -> PublicValue:
        if old.type in _CODED_TYPES and not old.detail:
            return old
        detail = {
            key: text if key in _CODED_DETAILS else rewrite(text, fact.field, old.type)
            for key, text in old.detail.items()
        }
        text = old.text if old.type in _CODED_TYPES else rewrite(old.text, fact.field, old.type)
        return replace(old, text=text, detail=detail)

    citations = tuple(
        replace(
            cited,
            locator=rewrite(cited.locator, fact.field, ""),
            quotation=cited.quotation and rewrite(cited.quotation, fact.field, ""),
            attributed_to=cited.attributed_to and rewrite(cited.attributed_to, fact.field, ""),
            says=value(cited.says) if cited.says else None,
        )
        for cited in fact.citations
    )
    return replace(fact, value=value(fact.value), citations=citations)
