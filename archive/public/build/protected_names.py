"""The protected names as they stand, and the records that each applies to."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from archive.db.bulk import id_list, select, time_of
from archive.matching.mentions.bearers import Bearer, NameState, protected_id
from archive.models import Claim, Event, Merge, ProtectedName, PublicCitation, State, Victim
from archive.values.facts import OPEN, REVIEWED

from .mentions.known_names import microseconds


def _ties(field: str = "event") -> QuerySet[Claim]:
    """A private tie to an event counts. One that waits for review does so only for a draft."""
    counting = Q(state__in=REVIEWED) | Q(state__in=OPEN, victim__state=State.DRAFT)
    return Claim.objects.filter(counting, field=field)


def _has_no_event(person: str) -> Q:
    return ~Q(Exists(_ties().filter(victim=OuterRef(person))))


@lru_cache(maxsize=2)
def _read(
    rows: tuple[tuple[Any, ...], ...],
) -> tuple[Mapping[str, set[Bearer]], Mapping[str, set[str]], frozenset[Bearer]]:
    """Every batch asks several times, and the rows seldom change. What this gives must not be changed."""
    own, attributed = defaultdict(set), defaultdict(set)
    for id_, event, spelling, added_at, waiting, may_stand in rows:
        added = time_of(added_at)
        own[event].add(
            Bearer(protected_id(id_), spelling, NameState.PROTECTED, frozenset(), microseconds(added), not waiting)
        )
        if may_stand:
            attributed[event].add(protected_id(id_))
    return own, attributed, frozenset[Bearer]().union(*own.values())


class ProtectedNames:
    def __init__(self) -> None:
        rows = sorted(
            select(ProtectedName, "id", "event", "spelling", "added_at", "waiting", "attributed", ended_at=None)
        )
        self._own, attributed, self.every = _read(tuple(rows))
        self.attributed = defaultdict(set, attributed)  # Ids, by event.

    @cached_property
    def _related(self) -> list[tuple[str, str]]:
        """Both ways round."""
        pairs = list(
            Claim.objects.filter(field="related", event__isnull=False, state__in=REVIEWED).values_list("event", "value")
        )
        return [*pairs, *((b, a) for a, b in pairs)]

    def _with_parts(self, names: Mapping[str, set[Bearer]]) -> dict[str, set[Bearer]]:
        found = defaultdict(set, {id_: set(each) for id_, each in names.items()})
        level = list(names)
        while level:
            parts = list(Event.objects.filter(parent__in=level).values_list("id", "parent"))
            for part, parent in parts:
                found[part] |= found[parent]
            level = [part for part, _parent in parts]
        return found

    def _with_related(self, names: dict[str, set[Bearer]]) -> dict[str, set[Bearer]]:
        """One step only: a chain of related events could reach the whole archive."""
        beside = defaultdict(set, {id_: set(each) for id_, each in names.items()})
        for one, other in self._related if names else ():
            beside[other] |= names.get(one, set())
        return beside

    @cached_property
    def by_event(self) -> dict[str, set[Bearer]]:
        """Those that apply to an event's people: its own, those of what it is part of, and those of related events."""
        return self._with_related(self._with_parts(self._own))

    @cached_property
    def of_events(self) -> dict[str, set[Bearer]]:
        """An event's page leads to all of the larger event, so it has the names of every part of that."""
        found, level = defaultdict(set, {id_: set(each) for id_, each in self._own.items()}), dict(self._own)
        while level:
            above: dict[str, set[Bearer]] = defaultdict(set)
            for part, parent in Event.objects.filter(id__in=level, parent__isnull=False).values_list("id", "parent"):
                above[parent] |= level[part]
                found[parent] |= level[part]
            level = above
        return self._with_related(self._with_parts(found))

    def of_people(self, ids: Collection[str]) -> dict[str, frozenset[Bearer]]:
        """For someone with no event, every name applies. People with the same events share one set."""
        found: dict[str, frozenset[Bearer]] = defaultdict(frozenset)
        if self.every:
            events = defaultdict(set)
            for person, event in _ties().filter(victim__in=id_list(ids)).values_list("victim", "value"):
                events[person].add(event)
            # An incident that has been given a title is an event too.
            for person, incident in _ties("incident").filter(victim__in=id_list(ids)).values_list("victim", "value"):
                events[person].update([incident] if incident in self.by_event else [])
            names_of = cache(lambda some: frozenset[Bearer]().union(*(self.by_event[each] for each in some)))
            found.update((person, names_of(frozenset(some))) for person, some in events.items())
            untied = Victim.objects.filter(_has_no_event("id"), id__in=id_list(ids)).values_list("id", flat=True)
            found.update(dict.fromkeys(untied, self.every))
        return found

    def applies_to_source(self, name: Bearer, source_id: str) -> bool:
        """A source has one public record, so a name is withheld from it if any record that cites it protects it."""
        protecting = [event for event, names in self.by_event.items() if name in names]
        ties = (_ties() | _ties("incident")).filter(value__in=protecting)
        tied = Exists(ties.filter(victim=OuterRef("person"))) | Exists(
            ties.filter(victim__merge__head=OuterRef("person"))
        )
        untied = Q(person__in=Merge.objects.filter(_has_no_event("victim")).values("head")) | _has_no_event("person")
        people = Q(person__isnull=False) & (Q(tied) | untied)
        events = Q(event__in=[event for event, names in self.of_events.items() if name in names])
        return PublicCitation.objects.filter(events | people | Q(place__isnull=False), source_id=source_id).exists()
