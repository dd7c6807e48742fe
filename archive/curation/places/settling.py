"""Settle places by groups: first which are one place, and then which lie within another."""

from collections import Counter
from collections.abc import Collection, Sequence
from enum import IntEnum

from django.db.models import Count, F

from archive.curation.claims.proposals import Says
from archive.curation.claims.reviews import propose_and_review
from archive.curation.transactions import writing
from archive.matching.places import Site, possibly_parts, possibly_same
from archive.models import Ability, Action, Claim, LinkState, Place, PlaceLabel, PlaceLink, State, User
from archive.models.places import place_group, place_groups
from archive.values.facts import OPEN, Citation
from archive.values.subjects import Subject
from archive.values.types.coordinates import Spot
from archive.values.types.places import Within

from .records import merge_places, publish_as_linked


class Stage(IntEnum):
    """A place's `settled` has a bit for each of these."""

    SAME = 1
    PARTS = 2


def facts_at(ids: Collection[str] | None = None) -> Counter[str]:
    """By the head of each place: how many facts have a wording that is linked to it, or is proposed to be."""
    links = PlaceLink.objects.filter(state__in=(LinkState.PROPOSED, LinkState.ACCEPTED))
    if ids is not None:
        links = links.filter(place__in=place_group(*ids))
    claims = Claim.objects.filter(link_key__in=links.values("key"), state__in=OPEN)
    uses, places = dict(claims.values_list("link_key").annotate(Count("id"))), list(links.values_list("key", "place"))
    heads = {id_: head for head, group in place_groups({str(row[1]) for row in places}).items() for id_ in group}
    found = Counter[str]()
    for key, place in places:
        found[heads[str(place)]] += uses.get(key, 0)
    return found


def groups_to_settle(stage: Stage) -> list[list[Site]]:
    labels = PlaceLabel.objects.filter(place__merged_into=None).exclude(place__state=State.WITHDRAWN)
    facts = facts_at()
    sites = [
        Site(id_, names.split(" | "), Spot.parse(spot) if spot else None, within, facts[id_], bool(settled & stage))
        for id_, names, spot, within, settled in labels.values_list(
            "place", "search_text", "spot", "within", "place__settled"
        )
        if names
    ]
    return list(possibly_same(sites) if stage is Stage.SAME else possibly_parts(sites))


def settle(
    user: User, stage: Stage, head: str, *, same: Sequence[str], parts: Sequence[str], others: Sequence[str]
) -> None:
    """Those that are the same are merged into the head. That a part lies within it is inferred from its own source."""
    with writing(user, Ability.REVIEW) as write:
        for id_ in same:
            if place_group(id_)[0] != place_group(head)[0]:
                merge_places(user, id_, head)
        names = Claim.objects.filter(place__in=parts, field="name", state__in=OPEN, source__retracted_at=None)
        sources = dict(names.order_by("-id").values_list("place", "source"))
        within = Within(place_group(head)[0])
        inferred = [
            (Subject.place(id_), Says("within", within, Citation(by, inferred=True))) for id_, by in sources.items()
        ]
        if inferred:
            propose_and_review(user, inferred)
        if Place.objects.filter(id__in=parts, state=State.PUBLISHED).exists():
            publish_as_linked(write, [head])
        Place.objects.filter(id__in=[head, *same, *parts, *others]).update(settled=F("settled").bitor(stage))
        write.log(Action.PLACE_SETTLED, Subject.place(within.place_id))
