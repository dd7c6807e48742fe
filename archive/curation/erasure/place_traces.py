"""Take from shared places the names and coordinates that came from an erased person's facts alone."""

from collections.abc import Sequence

from django.db.models import QuerySet

from archive.curation.places.proposals import PlaceMaker
from archive.curation.places.records import publish_as_linked
from archive.curation.transactions import Write
from archive.models import Claim, LinkState, PlaceLink
from archive.models.places import place_group
from archive.values.facts import OPEN
from archive.values.types.coordinates import Spot


def drop_place_traces(write: Write, links: Sequence[PlaceLink]) -> None:
    """For the links of the person's facts, once those that nobody else has are deleted."""
    for link in links:
        if link.place_id and not PlaceLink.objects.filter(key=link.key).exists():
            group = place_group(link.place_id)
            of_the_place = Claim.objects.filter(place__in=group)
            listed = of_the_place.filter(source=link.source_id, detail__contains='"listed"')
            others = PlaceLink.objects.filter(source=link.source_id, place__in=group)
            # It may be their address. A place that others still need keeps its last name.
            names = listed.filter(field="name", value=link.where.chain()[0])
            if (
                of_the_place.filter(field="name", state__in=OPEN).exclude(id__in=names).exists()
                and not others.filter(name_key=link.name_key).exists()
            ):
                _delete(write, names)
            spots = listed.filter(field="coordinates", value=link.spot)
            if link.spot and not others.filter(spot=link.spot).exists() and _delete(write, spots):
                _locate_again(write, link.place_id, list(others.exclude(spot="").order_by("key")))


def _delete(write: Write, claims: QuerySet[Claim]) -> bool:
    """Not one that a moderator has corrected, since their own claim would go with it."""
    alone = claims.filter(corrections=None)
    write.rebuild_subjects_of(alone)
    return bool(alone.delete()[0])


def _locate_again(write: Write, place_id: str, links: Sequence[PlaceLink]) -> None:
    if links:
        maker = PlaceMaker(write, links)
        maker.locate(place_id, links[0].source_id, [Spot.parse(each.spot) for each in links])
        maker.save()
        if any(each.state == LinkState.ACCEPTED for each in links):
            publish_as_linked(write, [place_id])
