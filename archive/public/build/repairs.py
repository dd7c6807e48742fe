"""Clear away derived rows that may be wrong, so that building a record makes all of its rows afresh."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from archive.db.snapshots import snapshot
from archive.models import (
    Event,
    IndexedText,
    KnownName,
    LabelTerm,
    LabelWord,
    Mention,
    PersonLabel,
    Place,
    PublicCitation,
    PublicCorrection,
    PublicEvent,
    PublicListing,
    PublicPart,
    PublicPerson,
    PublicPlace,
    PublicSource,
    PublicTerm,
    PublicWord,
    SearchedText,
    SourceText,
    TakenDownName,
    TextAnchor,
    TextWord,
    Victim,
)
from archive.models.mentions import SITE
from archive.models.name_index.tables import Word

from .groups import left_behind
from .mentions.changes import index_names
from .mentions.text_index import Holder, digest_of_set
from .record_data import load_people


def _lacks(owner: Any, column: str) -> Q:
    return ~Q(Exists(owner.objects.filter(pk=OuterRef(column))))


def orphans() -> Iterator[QuerySet[Any]]:
    """The rows whose record is gone, in the order in which to delete them."""
    yield PublicPerson.objects.filter(_lacks(Victim, "pk"))
    yield PublicEvent.objects.filter(_lacks(Event, "pk"))
    yield PublicPlace.objects.filter(_lacks(Place, "pk"))
    for model in (PublicPart, PublicListing, PublicTerm, PublicWord):
        yield model.objects.filter(_lacks(PublicPerson, "person"))
    yield PublicCitation.objects.filter(
        _lacks(PublicPerson, "person"), _lacks(PublicEvent, "event"), _lacks(PublicPlace, "place")
    )
    yield SearchedText.objects.filter(_lacks(SourceText, "text_id"))
    yield TextWord.objects.filter(_lacks(SearchedText, "text"))
    for of_labels in (LabelTerm, LabelWord):
        yield of_labels.objects.filter(_lacks(PersonLabel, "person"))
    for of_records in (PublicCorrection, IndexedText, Mention):
        no_record = (_lacks(each, "record_id") for each in (PublicPerson, PublicEvent, PublicPlace, PublicSource))
        yield of_records.objects.filter(*no_record).exclude(record_id=SITE)


def index_afresh(person_ids: Collection[str]) -> None:
    """The pages on which the names bear are not rebuilt."""
    people = load_people(person_ids)
    people += left_behind(people)
    for model in (KnownName, TakenDownName):
        model.objects.filter(victim__in=[each.id for each in people]).delete()
    index_names(people)


def forget(public: Any, ids: Collection[str]) -> None:
    """`public` is the model of their public records. Rebuild them in the same transaction."""
    # The row stays, so that its address answers "gone" if the record should never have been public.
    public.objects.filter(id__in=ids).update(document="")
    if public is PublicPerson:
        for index in (PublicTerm, PublicWord, LabelTerm, LabelWord):
            index.objects.filter(person__in=ids).delete()
        PersonLabel.objects.filter(victim__in=ids).delete()
    for model in (IndexedText, Mention):
        model.objects.filter(record_id__in=ids).delete()


def damaged_anchor_sets() -> list[str]:
    """A set is known by the digest of its members."""
    rows = TextAnchor.objects.order_by("anchors").values_list("anchors", "anchor", "only_in_places")
    sets = groupby(rows.iterator(), key=lambda row: row[0])
    return [digest for digest, members in sets if digest_of_set([row[1:] for row in members]) != digest]


def forget_anchor_set(digest: str) -> list[Holder]:
    """Gives one record that has the set. Rebuilding that, in the same transaction, writes the set afresh."""
    TextAnchor.objects.filter(anchors=digest).delete()
    holders = list(IndexedText.objects.filter(anchors=digest).values_list("kind", "record_id")[:1])
    for model in (IndexedText, Mention):
        model.objects.filter(record_id__in=[id_ for _kind, id_ in holders]).delete()
    return holders


def unused_anchors() -> QuerySet[TextAnchor]:
    return TextAnchor.objects.exclude(Exists(IndexedText.objects.filter(anchors=OuterRef("anchors"))))


def _counted(rows: QuerySet[Any]) -> Counter[tuple[str, int]]:
    found = rows.values_list("word", "place").annotate(people=Count("*"))
    return Counter({(word, place): people for word, place, people in found.iterator()})


def miscounted_words(index: type[Word]) -> list[str]:
    with snapshot():
        wanted = index.sounds.rows_for(_counted(index._default_manager.all()))
        stored = index.sounds._default_manager.values_list(*index.sounds.COLUMNS)
        return sorted({row[0] for row in set(wanted).symmetric_difference(stored.iterator())})


def recount_words(index: type[Word], words: Collection[str]) -> None:
    index.sounds._default_manager.filter(word__in=words).delete()
    index.sounds.recount(_counted(index._default_manager.filter(word__in=words)))
