"""The names in the order of a reader's language.

A list's ids are read once after each change, in order, and kept. Any page is then a slice of them, so a late page is as
quick as the first, and has a number that can be an address.
"""

from dataclasses import dataclass, replace

from django.db.models import OuterRef, Subquery

from archive.models import PublicListing, PublicPart, PublicPerson
from archive.models.columns import ID_LENGTH
from archive.values.ordering import initial_of

from ..documents import PersonDocument
from .lookups import as_id, people_by_id
from .people import People
from .remembering import until_a_change
from .site import Site


@dataclass(frozen=True, slots=True)
class Roll:
    """A list of people. The unnamed come last."""

    ids: bytes  # One after another.
    letters: dict[int, str]  # By the place of the first name that is listed under each.
    named: int

    def __len__(self) -> int:
        return len(self.ids) // ID_LENGTH

    def of_the_named(self) -> "Roll":
        return replace(self, ids=self.ids[: self.named * ID_LENGTH])

    def between(self, start: int, stop: int) -> list[tuple[int, PersonDocument]]:
        """The people at these places, each with their place. Whoever is stale is left out."""
        text = self.ids[start * ID_LENGTH : stop * ID_LENGTH].decode()
        ids = [text[at : at + ID_LENGTH] for at in range(0, len(text), ID_LENGTH)]
        found = people_by_id(ids)
        return [(place, found[id_]) for place, id_ in enumerate(ids, start) if id_ in found]


def roll(people: People, language: str, site: Site) -> Roll:
    return _roll((simplest(people, site), language), site)


def simplest(people: People, site: Site) -> People:
    """Many an archive is of one event, and then to narrow by it is work for nothing."""
    return replace(people, event="") if people.event and has_everyone(people.event, site) else people


@until_a_change(512)
def has_everyone(event_id: str) -> bool:
    return 0 < PublicPart.objects.filter(event_id=as_id(event_id)).count() == PublicPerson.objects.count()


@until_a_change(48)
def _roll(asked: tuple[People, str]) -> Roll:
    people, language = asked
    if people == People():
        rows = PublicListing.objects.filter(kind=language).order_by("key", "person").values_list("key", "person")
    else:
        # "Starts with" keeps SQLite from the index of a whole language, where it should use that of the person.
        key = PublicListing.objects.filter(person=OuterRef("id"), kind__startswith=language).values("key")
        rows = people.whole().annotate(key=Subquery(key)).order_by("key", "id").values_list("key", "id")  # type: ignore[assignment]
    ids, letters, named, start, letter = bytearray(), {}, 0, None, ""
    for place, (key_, id_) in enumerate(rows.iterator(chunk_size=10_000)):
        ids += id_.encode()
        if key_[:5] != start:
            start, before, letter = key_[:5], letter, initial_of(key_)
            if letter and letter != before:
                letters[place] = letter
        named += bool(letter)
    return Roll(bytes(ids), letters, named)
