"""Which protected names apply to a record, and withholding them from its document."""

from collections import defaultdict
from collections.abc import Collection
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec.structs import replace

from archive.models import Claim, Event, ProtectedName, PublicCitation, Victim
from archive.values.protection import Protection
from archive.values.settling import OPEN
from archive.values.wording import fold

from ..documents import EventDocument, FactsDocument, PersonDocument, PublicFact, PublicValue, SourceDocument

D = TypeVar("D", bound=FactsDocument)

# Everything else in a value is taken for people's words, so that a new type or detail is covered from the start.
_CODED_TYPES = frozenset({"date", "period", "age", "outcome", "sex", "event", "count", "toll", "group-age", "portrait"})
_CODED_DETAILS = frozenset({"kind", "language", "absent", "date", "as_of", "sizes"})


# Someone tied to no event may belong to any, so every protected name applies to them.
NO_EVENT = ""


def spellings_by_event() -> dict[str, set[str]]:
    """The spellings that each event must not show: its own, and those of the events that it is part of."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for event_id, spelling in ProtectedName.objects.filter(ended_at=None).values_list("event", "spelling"):
        spellings[event_id].add(spelling)
    level = list(spellings)
    while level:
        parts = list(Event.objects.filter(parent__in=level).values_list("id", "parent"))
        for part, parent in parts:
            spellings[part] |= spellings[parent]
        level = [part for part, _parent in parts]
    if spellings:
        spellings[NO_EVENT] = set().union(*spellings.values())
    return dict(spellings)


def _links(events: Collection[str]) -> QuerySet[Claim]:
    """People's ties to the events. One that is unreviewed, private or from a retracted source still protects."""
    return Claim.objects.filter(linked_event__in=events, victim__isnull=False, state__in=OPEN)


def has_no_event(person_column: str) -> Q:
    return ~Q(Exists(Claim.objects.filter(victim=OuterRef(person_column), field="event", state__in=OPEN)))


def load_protection(record_ids: Collection[str]) -> dict[str, Protection]:
    """For those of these people and events to whom any protected name applies."""
    if not (by_event := spellings_by_event()):
        return {}
    found = {id_: set(by_event[id_]) for id_ in record_ids if id_ in by_event}
    ties = Claim.objects.filter(victim__in=record_ids, field="event", state__in=OPEN)
    for person, event in ties.values_list("victim", "value"):
        if event in by_event:
            found.setdefault(person, set()).update(by_event[event])
    untied = Victim.objects.filter(has_no_event("id"), id__in=record_ids).values_list("id", flat=True)
    found |= dict.fromkeys(untied, by_event[NO_EVENT])
    made = {key: Protection.of(sorted(key)) for key in {frozenset(each) for each in found.values()}}
    return {id_: made[frozenset(spellings)] for id_, spellings in found.items()}


def protect_source(source: SourceDocument, by_event: dict[str, set[str]]) -> SourceDocument:
    """A source has one public record, so a name is withheld from it if any record that cites it protects that name."""
    citing = PublicCitation.objects.filter(source_id=source.id)
    for spelling in sorted({each for spellings in by_event.values() for each in spellings}):
        if (withheld := withhold_from_source(source, Protection.of([spelling]))) != source:
            events = [event for event, spellings in by_event.items() if spelling in spellings]
            untied = Q(person__isnull=False) & has_no_event("person")
            if citing.filter(Q(event__in=events) | Q(person__in=_links(events).values("victim")) | untied).exists():
                source = withheld
    return source


def withhold_from_source(source: SourceDocument, names: Protection) -> SourceDocument:
    return replace(
        source,
        title=names.withhold(source.title),
        author=names.withhold(source.author),
        publisher=names.withhold(source.publisher),
        url="" if names and names.is_in_address(source.url) else source.url,
    )


def withhold(document: D, names: Protection | None) -> D:
    if not names:
        return document
    own = [each.text for each in document.names()] if isinstance(document, PersonDocument) else []
    facts = tuple(_from_fact(fact, names, own) for fact in document.facts)
    result = replace(document, facts=facts, tags=tuple(names.withhold(tag) for tag in document.tags))
    if isinstance(document, EventDocument):
        scopes = {
            fold(old.value.detail["scope"]): fold(new.value.detail["scope"])
            for old, new in zip(document.facts, facts, strict=True)
            if old.field == "toll"
        }
        result = replace(
            result, title=names.withhold(document.title), leading_scope=scopes.get(document.leading_scope, "")
        )
    return result


def _from_fact(fact: PublicFact, names: Protection, own: list[str]) -> PublicFact:
    citations = tuple(
        replace(
            cited,
            locator=names.withhold(cited.locator, own),
            quotation=names.withhold(cited.quotation, own),
            attributed_to=names.withhold(cited.attributed_to, own),
            says=_from_value(cited.says, names, own) if cited.says else None,
        )
        for cited in fact.citations
    )
    return replace(fact, value=_from_value(fact.value, names, own), citations=citations)


def _from_value(value: PublicValue, names: Protection, own: list[str]) -> PublicValue:
    def words(text: str) -> str:
        return names.withhold_in_name(text) if value.type == "name" else names.withhold(text, own)

    detail = {key: text if key in _CODED_DETAILS else words(text) for key, text in value.detail.items()}
    return PublicValue(value.type, value.text if value.type in _CODED_TYPES else words(value.text), detail)
