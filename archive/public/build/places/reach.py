"""What is public at a place or in its parts. With nothing there it has no page: its name can be someone's address."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from archive.db.bulk import select
from archive.models import PlaceLabel, PublicEvent, PublicGroup, PublicListing
from archive.public.documents import FactsDocument, PersonDocument
from archive.values.fields import PLACE_ROLES
from archive.values.types.wordings import name_key

_IN_DOWNLOADS = "d"


def wording_key(text: str) -> str:
    """A place's name is the start of a wording that goes on to give the places around it."""
    return name_key(text.partition(",")[0])


@dataclass(slots=True)
class Reach:
    shown: bool = False
    on_maps: bool = False  # For more than the living.
    in_downloads: bool = False
    # The sources that put someone here: each with whether it does so for anyone who is in downloads.
    sources: dict[str, bool] = field(default_factory=dict)
    wordings: set[str] = field(default_factory=set)  # The `wording_key` of each that a public person has for it.
    sources_of_events: set[str] = field(default_factory=set)

    def add(self, source: str = "", *, on_maps: bool = True, in_downloads: bool = True) -> None:
        self.shown = True
        self.on_maps |= on_maps
        self.in_downloads |= in_downloads
        if source:
            self.sources[source] = self.sources.get(source, False) or in_downloads

    def stands_on(self, source: str) -> bool:
        """A source's title can name its one person, so a place must not keep it public, or in downloads, alone."""
        return source in self.sources and (self.sources[source] or not self.in_downloads)


def places_of(document: FactsDocument) -> dict[str, str]:
    """Every place that it is at, with the first source that says so."""
    linked = (fact for fact in reversed(document.facts) if fact.places)
    return {place: fact.citations[0].source for fact in linked for place in fact.places}


def listings_at(person: PersonDocument) -> Iterator[tuple[tuple[str, str], str]]:
    """The kind and key, and the label, of each row that lists the person at a place."""
    if places := places_of(person):
        marks = _IN_DOWNLOADS * person.in_downloads + PublicListing.ON_MAPS * (not person.may_be_living())
        worded = {fact.places[0]: wording_key(fact.value.text) for fact in reversed(person.facts) if fact.places}
        for place, source in places.items():
            yield (PublicListing.AT, place), f"{source} {worded.get(place, '')} {marks}"
        for fact in person.facts:
            yield from (((PublicListing.ROLE, f"{place} {PLACE_ROLES[fact.field]}"), "") for place in fact.places)


def people_at(ids: Collection[str]) -> set[tuple[str, str]]:
    """Each place, with the labels that its people are listed under."""
    return set(select(PublicGroup, "key", "label", kind=PublicListing.AT, key=ids))


def reaches_of(ids: Collection[str]) -> dict[str, Reach]:
    found: dict[str, Reach] = defaultdict(Reach)
    for place, label in sorted(people_at(ids)):
        if len(parts := label.split(" ")) != 3:
            continue  # A damaged row must not stop the rebuild that mends it.
        source, wording, marks = parts
        found[place].wordings.add(wording)
        found[place].add(source, on_maps=PublicListing.ON_MAPS in marks, in_downloads=_IN_DOWNLOADS in marks)
    for listed in PublicEvent.objects.exclude(places="").values_list("places", flat=True):
        for place, _colon, source in (each.partition(":") for each in listed.split()):
            found[place].add(source)
            found[place].sources_of_events.add(source)
    for lineage in PlaceLabel.objects.filter(stands_alone=True).values_list("lineage", flat=True):
        for place in lineage.split():
            found[place].add()
    return found
