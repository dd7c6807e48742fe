"""Keep what was read in each public record's texts, and find the records that may hold a name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from archive.db.bulk import delete, id_list, insert, select, select_flat
from archive.matching.mentions.masks import as_shown, masked
from archive.matching.mentions.verdicts import Effect, Passage, Verdict
from archive.models import IndexedText, Mention, TextAnchor
from archive.models.mentions import digest_of

# A record's kind and id.
Holder = tuple[str, str]

_MENTION_COLUMNS = (
    *("id", "kind", "record_id", "field", "part", "text", "digest", "start", "end"),
    *("candidates", "meant", "ground", "effect", "discreet"),
)


@dataclass(slots=True)
class Reading:
    """What one record's texts hold."""

    anchors: frozenset[str] = frozenset()
    in_places: frozenset[str] = frozenset()
    verdicts: dict[Passage, list[Verdict]] = field(default_factory=dict)

    def shown(self, passage: Passage) -> str:
        verdicts = self.verdicts.get(passage)
        if verdicts and passage.part == "name":  # It cannot be left out.
            return masked(
                passage.text, ((each.start, each.end) for each in verdicts if each.effect is not Effect.SHOWN)
            )
        return as_shown(passage.text, verdicts) if verdicts else passage.text


class NameKey(NamedTuple):
    """A text may hold the name if it has the anchor, and one of the others if there are any."""

    anchor: str
    others: frozenset[str] = frozenset()
    in_places: bool = True

    def is_among(self, anchors: frozenset[str]) -> bool:
        return self.anchor in anchors and (not self.others or not self.others.isdisjoint(anchors))


def digest_of_set(members: Iterable[tuple[str, bool]]) -> str:
    """Each member is an anchor, and whether only places have it."""
    return digest_of(repr(sorted(members)))


@lru_cache(maxsize=1024)
def _anchor_set(anchors: frozenset[str], in_places: frozenset[str]) -> tuple[str, list[tuple[str, bool]]]:
    members = sorted([*((each, False) for each in anchors), *((each, True) for each in in_places - anchors)])
    return digest_of_set(members), members


def store_readings(kind: str, ids: Collection[str], readings: Mapping[str, Reading]) -> None:
    """Of these records, those that have no reading are not public."""
    sets, wanted = {}, {}
    for id_, each in readings.items():
        # Where a name is in question already, any other that fits it matters, in a place too.
        anchors = each.anchors | each.in_places if each.verdicts else each.anchors
        if anchors or each.in_places or each.verdicts:
            wanted[id_], sets[wanted[id_]] = _anchor_set(anchors, each.in_places)
    before = dict(select(IndexedText, "record_id", "anchors", record_id=ids))
    delete(IndexedText, record_id=(outdated := [id_ for id_, digest in before.items() if wanted.get(id_) != digest]))
    if fresh := [(id_, kind, digest) for id_, digest in wanted.items() if before.get(id_) != digest]:
        insert(IndexedText, ("record_id", "kind", "anchors"), fresh)
        known = select_flat(TextAnchor, "anchors", anchors=sets)
        rows = [(digest, *member) for digest in sorted(sets.keys() - known) for member in sets[digest]]
        insert(TextAnchor, ("anchors", "anchor", "only_in_places"), rows)
    if outdated:
        used = Exists(IndexedText.objects.filter(anchors=OuterRef("anchors")))
        TextAnchor.objects.filter(~used, anchors__in=id_list({before[id_] for id_ in outdated})).delete()
    # A record with mentions is in the index, unless that is damaged and this is its repair.
    delete(Mention, record_id=[*before, *(id_ for id_, each in readings.items() if each.verdicts)])
    mentions = {row[0]: row for id_, each in readings.items() for row in _mention_rows(kind, id_, each)}
    insert(Mention, _MENTION_COLUMNS, list(mentions.values()))


def _mention_rows(kind: str, id_: str, reading: Reading) -> Iterable[tuple[object, ...]]:
    """One passage may be cited for several facts. It is asked about once, as it stands where it is least certain."""
    found = [(passage, each) for passage, verdicts in reading.verdicts.items() for each in verdicts if each.candidates]
    for passage, each in sorted(found, key=lambda pair: not pair[1].ground):
        digest = digest_of(passage.text)
        yield (
            *(digest_of(f"{id_} {digest} {each.start} {each.discreet}"), kind, id_, passage.field, passage.part),
            *(passage.text, digest, each.start, each.end, " ".join(each.candidates), each.meant),
            *(each.ground.value, each.effect.value, each.discreet),
        )


def holders_of(keys: Collection[NameKey], *, in_question: bool = False) -> set[Holder]:
    """With `in_question`, only those that have some mention."""
    if not keys:
        return set()

    def having(anchors: set[str]) -> dict[tuple[str, bool], set[str]]:
        found = defaultdict(set)
        for anchor, digest, only_in_places in select(TextAnchor, "anchor", "anchors", "only_in_places", anchor=anchors):
            found[anchor, True].add(digest)
            if not only_in_places:
                found[anchor, False].add(digest)
        return found

    sets = having({key.anchor for key in keys})
    keys = [key for key in keys if (key.anchor, key.in_places) in sets]
    sets |= having({other for key in keys for other in key.others})
    digests: set[str] = set()
    for anchor, others, in_places in keys:
        first = sets[anchor, in_places]
        digests.update(*((first & sets[other, in_places] for other in others) if others else [first]))
    if not digests:
        return set()
    found = IndexedText.objects.filter(anchors__in=id_list(digests))
    if in_question:
        found = found.filter(Exists(Mention.objects.filter(record_id=OuterRef("record_id"))))
    return set(found.values_list("kind", "record_id"))


def holders_asking_about(ids: set[str]) -> set[Holder]:
    """The records with a mention for which one of these people or protected names is a candidate."""
    rows = select(Mention, "kind", "record_id", "candidates") if ids else ()
    return {(kind, id_) for kind, id_, candidates in rows if not ids.isdisjoint(candidates.split())}
