"""What stands of some fields of many people, as far as a moderator may see it. Far less is read than for a page."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from archive.db.bulk import id_list
from archive.models import Claim, Source, User
from archive.models.duplicates import groups_of
from archive.public.build.record_data import statements_of
from archive.public.build.rules import may_show
from archive.values.facts import Statement, spread_privacy


def unseen_sources(user: User | None) -> set[str]:
    """The confidential sources that this user may not see. For None, all of them."""
    confidential = Source.objects.filter(confidential=True)
    unseen = confidential.exclude(id__in=Source.all_visible_to(user).values("id")) if user else confidential
    return set(unseen.values_list("id", flat=True))


@dataclass(slots=True)
class Claims:
    """Those of one person, however many records they have."""

    by_field: dict[str, list[Statement]] = field(default_factory=lambda: defaultdict(list))  # In their order.
    set_aside: list[Statement] = field(default_factory=list)
    owners: dict[int, str] = field(default_factory=dict)  # The record that each is on.


def standing_claims(ids: Collection[str], keys: Collection[str], unseen: Collection[str]) -> dict[str, Claims]:
    """By the head of each person's records. What is private and rests on an `unseen` source is left out."""
    groups = groups_of(ids)
    heads = {id_: head for head, group in groups.items() for id_ in group}
    found, every = {head: Claims() for head in groups}, defaultdict(list)
    for id_, statement in statements_of(Claim.objects.filter(victim__in=id_list(heads), field__in=keys)):
        every[heads[id_]].append(statement)
        found[heads[id_]].owners[statement.id] = id_
    for head, statements in every.items():
        spread_privacy(statements)
        for each in sorted(statements, key=lambda each: (each.position, each.id)):
            if each.citation.source_id not in unseen or may_show(each):
                (found[head].by_field[each.field.key] if each.stands else found[head].set_aside).append(each)
    return found


def leading(statements: Collection[Statement]) -> list[Statement]:
    """One for each different thing that they say. "1977" beside "March 1977" says nothing more."""
    if len(statements) < 2:
        return list(statements)
    known = [each for each in statements if each.value.store().text] or list(statements)
    kept: list[Statement] = []
    for each in sorted(known, key=lambda each: each.value.vagueness()):
        if not any(each.topic == other.topic and each.value.agrees_with(other.value) for other in kept):
            kept.append(each)
    return sorted(kept, key=lambda each: (each.position, each.id))
