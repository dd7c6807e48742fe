"""Tie the facts of people and events to the places that their wordings have been accepted to mean."""

from collections.abc import Iterable, Mapping
from typing import Any

from archive.db.bulk import select
from archive.models import Claim, LinkState, PlaceLabel, PlaceLink, PublicEvent, PublicPerson
from archive.models.duplicates import with_heads
from archive.public.build.mentions.text_index import Holder
from archive.values.facts import REVIEWED, Fact, Statement
from archive.values.types.wordings import Where

# By the key of a link: its place, and the public places around that.
Lineages = Mapping[str, tuple[str, ...]]


def link_key_of(statement: Statement) -> str | None:
    return statement.value.link_key(statement.citation.source_id) if isinstance(statement.value, Where) else None


def load_lineages(statements: Iterable[Statement]) -> Lineages:
    keys = {key for each in statements if each.field.type == "where" and (key := link_key_of(each))}
    links = [row for row in select(PlaceLink, "key", "state", "place", key=keys) if row[1] == LinkState.ACCEPTED]
    lineages = dict(select(PlaceLabel, "place", "lineage", place={place for _key, _state, place in links if place}))
    return {key: tuple(lineages[place].split()) for key, _state, place in links if lineages.get(place)}


def places_meant(fact: Fact, lineages: Lineages) -> tuple[str, ...]:
    """None where the fact is disputed, or its sources mean different places by the same words."""
    if not lineages or fact.disputed or fact.field.type != "where":
        return ()
    linked = ((each.citation.source_id, lineages.get(link_key_of(each) or "")) for each in reversed(fact.statements))
    meant = set({source: lineage for source, lineage in linked if lineage}.values())
    return meant.pop() if len(meant) == 1 else ()


def holders_worded(keys: Iterable[Any]) -> set[Holder]:
    """The public people and events that have a fact with one of these links. The keys may be a subquery."""
    claims = Claim.objects.filter(link_key__in=keys, state__in=REVIEWED)
    people = PublicPerson.objects.filter(with_heads(claims.values("victim"))).values_list("id", flat=True)
    events = PublicEvent.objects.filter(id__in=claims.values("event")).values_list("id", flat=True)
    return {*(("person", id_) for id_ in people), *(("event", id_) for id_ in events)}
