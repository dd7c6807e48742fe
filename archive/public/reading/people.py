"""Read people: one by id, or many in order, or narrowed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from archive.models import PublicCitation, PublicPart, PublicPerson

from ..building.preview import build_now
from ..documents import Bundle, PersonDocument, decode_person
from .lookups import Listing, NotShown, absence, as_id, bundle_for, page_by_id
from .site import Site


def person(person_id: str) -> tuple[PersonDocument, Bundle]:
    row = PublicPerson.objects.filter(id=as_id(person_id)).values_list("stale", "document").first()
    if row is None:
        raise absence("person", person_id)
    if not row[0]:
        document = decode_person(row[1])
        if (bundle := bundle_for([document])).covers(document):
            return document, bundle
    # A stale record is never served as it was.
    if built := build_now(person_id):
        return built
    raise NotShown


def every_person() -> Iterator[tuple[PersonDocument, Bundle]]:
    """Everyone, in the order of their ids, a few at a time. Stale records are rebuilt, so that nobody is missed."""
    after = ""
    while rows := list(
        PublicPerson.objects.filter(id__gt=after).order_by("id").values_list("id", "stale", "document")[:1000]
    ):
        documents = {id_: decode_person(document) for id_, stale, document in rows if not stale}
        bundle = bundle_for(documents.values())
        for id_, _, _ in rows:
            if id_ in documents and bundle.covers(documents[id_]):
                yield documents[id_], bundle
            elif built := build_now(id_):
                yield built
        after = rows[-1][0]


@dataclass(frozen=True, slots=True)
class People:
    """The public people, or those of one event, or those for whom one source is cited."""

    event: str = ""
    source: str = ""

    def _links(self) -> QuerySet[Any] | None:
        """The rows that tie these people to their event or source, which are indexed in the order of the names."""
        if self.event:
            return PublicPart.objects.filter(event_id=as_id(self.event))
        return PublicCitation.objects.filter(source_id=as_id(self.source)) if self.source else None

    def records(self) -> QuerySet[PublicPerson]:
        records, links = PublicPerson.objects.filter(stale=False), self._links()
        return records if links is None else records.filter(Exists(links.filter(person=OuterRef("id"))))

    def _in_order(self) -> tuple[QuerySet[Any], str, str]:
        """Rows with a `sort_key`, and the names of their id and document columns."""
        if (links := self._links()) is None:
            return self.records(), "id", "document"
        return links.filter(person__stale=False), "person_id", "person__document"

    def count(self, site: Site) -> int:
        return _count(self, site.stamp)

    def headcount(self, site: Site) -> int:
        """Like `count`, but a record that stands for several unnamed people counts them all."""
        return _headcount(self, site.stamp)

    def initials(self, site: Site) -> tuple[str, ...]:
        """The letters that the names begin with, folded."""
        return _initials(self, site.stamp)

    def by_name(self, size: int, *, after: str = "", before: str = "", letter: str = "") -> Listing[PersonDocument]:
        """A page of names. It starts from a person's id, so a late page is as quick as the first."""
        rows, id_column, document_column = self._in_order()
        anchor = PublicPerson.objects.filter(id=as_id(after or before)).values_list("sort_key", "id").first()
        backward = bool(anchor and not after)

        def beyond(key: str, id_: str, way: str) -> QuerySet[Any]:
            strictly = Q(**{f"sort_key__{way}": key}) | Q(**{f"{id_column}__{way}": id_})
            return rows.filter(strictly, **{f"sort_key__{way}e": key})

        wanted = beyond(*anchor, "lt" if backward else "gt") if anchor else rows.filter(sort_key__gte=letter)
        order = (f"-{column}" if backward else column for column in ("sort_key", id_column))
        page = list(wanted.order_by(*order).values_list("sort_key", id_column, document_column)[:size])
        if not page:
            return self.by_name(size) if anchor or letter else Listing([])
        if backward:
            page.reverse()
        return Listing(
            [decode_person(document) for _, _, document in page],
            next=page[-1][1] if beyond(page[-1][0], page[-1][1], "gt").exists() else None,
            previous=page[0][1] if beyond(page[0][0], page[0][1], "lt").exists() else None,
        )

    def by_id(self, size: int, after: str = "") -> Listing[PersonDocument]:
        return page_by_id(self.records(), decode_person, after, size)


@lru_cache(maxsize=512)
def _count(people: People, stamp: str) -> int:
    return people._in_order()[0].count()


@lru_cache(maxsize=512)
def _headcount(people: People, stamp: str) -> int:
    return people.records().aggregate(total=Sum("people"))["total"] or 0


@lru_cache(maxsize=64)
def _initials(people: People, stamp: str) -> tuple[str, ...]:
    keys = people._in_order()[0].filter(sort_key__lt="\U0010ffff").order_by("sort_key")
    letters: list[str] = []
    floor = ""
    # One step through the index for each letter. Scripts with no alphabet have too many to list, and stop the walk.
    while (key := keys.filter(sort_key__gt=floor).values_list("sort_key", flat=True).first()) and key < "\u2e80":
        letters.append(key[0])
        floor = key[0] + "\U0010ffff"
    return tuple(letters)
