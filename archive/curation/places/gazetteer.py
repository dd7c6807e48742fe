"""Offer coordinates and larger places from the gazetteer, and enter those that a moderator chooses, citing it."""

from collections.abc import Sequence

import msgspec
from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says, propose
from archive.curation.claims.review_results import Reviewed
from archive.curation.claims.reviews import review_own
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.transactions import Write, writing
from archive.matching.gazetteer import Asked, Offer, Town
from archive.models import Ability, Claim, Place, PlaceLabel, Source, SourceKind, State, User
from archive.models.places import place_group
from archive.preservation.child_process import Unreadable, call_in_child
from archive.values.errors import Refused
from archive.values.facts import OPEN, Citation
from archive.values.subjects import Subject
from archive.values.types.base import Value
from archive.values.types.coordinates import Coordinates, Spot
from archive.values.types.places import PlaceKind, PlaceName, Within
from archive.values.types.wordings import name_key

from .records import publish_as_linked

# Its licence asks for this credit, which every page and download that cites it then gives.
GEONAMES = SourceDetails("GeoNames (CC BY 4.0)", SourceKind.OTHER, url="https://www.geonames.org/")
_A_TOWN = 10_000  # Metres: one point stands for all of it.


def offers_for(labels: Sequence[PlaceLabel], country: str = "") -> list[list[Offer]]:
    """Nothing is asked over the network."""
    asked = [Asked(each.title, Spot.parse(each.spot) if each.spot else None, bool(each.within)) for each in labels]
    try:
        look_up = "archive.matching.gazetteer:look_up"
        return call_in_child(look_up, list[list[Offer]], msgspec.msgpack.encode(asked), country) if asked else []
    except Unreadable:
        raise Refused(
            _("The gazetteer could not be read. It needs about 600 MB of memory for a few seconds.")
        ) from None


def take_offers(user: User, chosen: Sequence[tuple[str, Offer]]) -> Reviewed:
    """Each with the id of its place. Only what a place lacks is added."""
    with writing(user, Ability.PROPOSE) as write:
        entering = _Entering(write)
        # Towns first, so that what lies within one finds it.
        for place_id, offer in sorted(chosen, key=lambda each: each[1].relation != "is"):
            head = place_group(place_id)[0]
            if offer.relation == "is":
                entering.describe(head, offer.town)
            else:
                entering.say(head, "within", Within(entering.town(offer.town)), inferred=True)
        result = review_own(user, propose(user, entering.claims))
        if user.may(Ability.REVIEW):
            published = Place.objects.filter(id__in=[id_ for id_, _offer in chosen], state=State.PUBLISHED)
            publish_as_linked(write, list(published.values_list("id", flat=True)))
    return result


class _Entering:
    def __init__(self, write: Write) -> None:
        self._write, self.claims = write, list[tuple[Subject, Says]]()
        held = Source.objects.filter(title=GEONAMES.title, url=GEONAMES.url, retracted_at=None, confidential=False)
        self._source = (held.order_by("entered_at").first() or add_source(write.user, GEONAMES)).id
        self._found: dict[object, str] = {}

    def say(self, place_id: str, field: str, value: Value, *, inferred: bool = False) -> None:
        said = Claim.objects.filter(
            place__in=place_group(place_id), field=field, state__in=OPEN, source__retracted_at=None
        )
        subject = Subject.place(place_id)
        if not (
            said.exists() or value == Within(place_id) or any((subject, field) == (s, e.field) for s, e in self.claims)
        ):
            self.claims.append((subject, Says(field, value, Citation(self._source, inferred=inferred))))

    def describe(self, place_id: str, town: Town) -> None:
        self._found.setdefault(town.number, place_id)
        self.say(place_id, "coordinates", Coordinates(town.spot, _A_TOWN))
        self.say(place_id, "kind", PlaceKind("town"))
        if town.country and not PlaceLabel.objects.filter(place=place_id).exclude(within="").exists():
            self.say(place_id, "within", Within(self._country(town.country)))

    def town(self, town: Town) -> str:
        if town.number not in self._found:
            named = PlaceLabel.objects.filter(name_key=name_key(town.name)).exclude(spot="").order_by("place")
            near = (each.pk for each in named if Spot.parse(each.spot).metres_to(town.spot) <= _A_TOWN)
            self.describe(place_group(next(near, None) or self._new(town.name))[0], town)
        return self._found[town.number]

    def _country(self, name: str) -> str:
        if name not in self._found:
            named = PlaceLabel.objects.filter(name_key=name_key(name), within="", spot="").order_by("place")
            self._found[name] = place_group(named.values_list("place", flat=True).first() or self._new(name))[0]
            self.say(self._found[name], "kind", PlaceKind("country"))
        return self._found[name]

    def _new(self, name: str) -> str:
        made = {"made_from": self._source, "name_key": name_key(name)}
        place = Place.objects.create(entered_by=self._write.user, entered_at=self._write.now, **made)
        self.say(place.id, "name", PlaceName(name))
        return place.id
