"""When each of an event's tolls was on its page, so that a figure which someone cited can be checked later."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from archive.models import Action, HistoryEntry
from archive.public.documents import EventDocument, PublicFact
from archive.values.facts import ClaimState, Fact, Statement
from archive.values.types.counts import Toll

_SHOWING = (Action.ACCEPTED, Action.DISPUTED)


class Shown(NamedTuple):
    since: str
    until: str = ""  # Only where another claim replaced it.


def load_days_shown(event_ids: Collection[str]) -> dict[int, Shown]:
    """By claim. One that was replaced before it was accepted, or while its event was not public, was never shown."""
    if not event_ids:
        return {}
    actions = (*_SHOWING, Action.SUPERSEDED, Action.REJECTED, Action.REOPENED, Action.PUBLISHED, Action.WITHDRAWN)
    entries = HistoryEntry.objects.filter(event__in=event_ids, action__in=actions).order_by("id")
    public: set[str | None] = set()
    reviewed: dict[str | None, set[int]] = {}
    days: dict[int, Shown] = {}
    for event, action, at, moved in entries.values_list("event", "action", "at", "detail__claims"):
        day, claims, standing = at.date().isoformat(), moved or (), reviewed.setdefault(event, set())
        if action == Action.PUBLISHED:
            public.add(event)
        elif action == Action.WITHDRAWN:
            public.discard(event)
        elif action in _SHOWING:
            standing.update(claims)
        else:
            standing.difference_update(claims)
            if action == Action.SUPERSEDED:
                days |= {id_: Shown(days[id_].since, day) for id_ in claims if id_ in days}
        if event in public:
            days |= {id_: Shown(day) for id_ in standing if id_ not in days or days[id_].until}
    return days


def earlier_tolls(set_aside: Iterable[Statement], facts: list[Fact], days: dict[int, Shown]) -> list[Fact]:
    """Those that were shown and then replaced by another number. What was rejected or retracted is not kept."""
    standing = {fact.value.identity() for fact in facts if fact.field.key == "toll"}
    equal: dict[Hashable, list[Statement]] = {}
    for each in sorted(set_aside, key=lambda each: each.id):
        replaced = each.state == ClaimState.SUPERSEDED and each.id in days and days[each.id].until
        if each.field.key == "toll" and replaced and not each.retracted and each.value.identity() not in standing:
            equal.setdefault(each.value.identity(), []).append(each)
    return [Fact(same[0].value, False, tuple(same)) for same in equal.values()]


def leading_scope(chosen: str, facts: list[Fact], known: Mapping[int, Statement]) -> str:
    """The scope that a reviewer chose or, where a correction has reworded it, what it has become."""
    tolls = [(fact.value.scope_key, fact) for fact in facts if isinstance(fact.value, Toll)]
    if any(scope == chosen for scope, _fact in tolls):
        return chosen
    for scope, fact in tolls:
        for each in fact.statements:
            while each.corrects and each.corrects in known:
                each = known[each.corrects]
                if isinstance(each.value, Toll) and each.value.scope_key == chosen:
                    return scope
    return ""


def dated(copy: PublicFact, fact: Fact, days: dict[int, Shown]) -> PublicFact:
    exactly = (each for each in fact.statements if each.value.identity() == fact.value.identity())
    if copy.field != "toll" or not (shown := [days[each.id] for each in exactly if each.id in days]):
        return copy
    return replace(copy, since=min(each.since for each in shown), until=min(each.until for each in shown))


def set_earlier_apart(event: EventDocument) -> EventDocument:
    """Earlier tolls go through the builder among the facts, so that whatever is withheld from those is from these."""
    earlier = tuple(fact for fact in event.facts if fact.until)
    return replace(event, facts=tuple(fact for fact in event.facts if not fact.until), earlier_tolls=earlier)
