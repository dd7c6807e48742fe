"""Derive the private labels by which moderators' lists show and find people."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from archive.db.bulk import delete, insert, select, select_flat, update
from archive.matching.duplicates.profiles import profile_of
from archive.matching.search.terms import terms_of
from archive.models import LabelTerm, LabelWord, PersonLabel, Source, State
from archive.models.duplicates import MERGED
from archive.public.build.record_data import PersonData
from archive.public.build.rules import obstacles
from archive.public.build.store import UNNAMED_SORT_KEY
from archive.values.facts import ClaimState, Statement, conflicts
from archive.values.types.counts import Headcount
from archive.values.types.names import Name
from archive.values.types.wordings import Where

_SUMMARY = ("born", "died", "age", "outcome")
_COLUMNS = (
    "victim",
    "people",
    "name",
    "sort_key",
    *_SUMMARY,
    "event",
    "state",
    "waiting",
    "conflict",
    "ready",
    "unseen",
    "profile",
    "compared",
    "indexed",
)
_PROFILE, _COMPARED, _INDEXED = map(_COLUMNS.index, ("profile", "compared", "indexed"))
_NEEDS = slice(_COLUMNS.index("state"), _PROFILE)
_WHEN_MERGED = {"people": 0, "state": MERGED, "profile": "", "compared": True, "indexed": 0} | dict.fromkeys(
    ("waiting", "conflict", "ready", "unseen"), False
)


def _secret_claims(people: Sequence[PersonData]) -> set[int]:
    """Every moderator sees labels, so they leave out what is private and comes from a confidential source."""
    private = [each for person in people for each in (*person.statements, *person.set_aside) if each.shown is False]
    if not private:
        return set()
    confidential = select_flat(Source, "id", id={each.citation.source_id for each in private}, confidential=True)
    return {each.id for each in private if each.citation.source_id in confidential}


def _ties(statements: Iterable[Statement]) -> Iterator[str]:
    for each in statements:
        if each.field.type in ("event", "incident"):
            yield f"e{each.value.store().text}"
        elif isinstance(each.value, Where) and (key := each.value.link_key(each.citation.source_id)):
            yield f"l{key}"


def _digest(statements: Iterable[Statement]) -> int:
    said = msgspec.msgpack.encode(
        [(each.field.key, each.value.store(), each.citation.source_id) for each in statements]
    )
    return int.from_bytes(hashlib.blake2b(said, digest_size=8).digest(), signed=True)


def store_labels(people: Sequence[PersonData]) -> None:
    merged = [id_ for person in people for id_ in person.merged]
    before = {row[0]: row for row in select(PersonLabel, *_COLUMNS, victim=[*(each.id for each in people), *merged])}
    labels, words = list[tuple[object, ...]](), {}
    proposed, terms = ClaimState.PROPOSED, dict[str, dict[str, bool]]()
    secret = _secret_claims(people)
    for person in people:
        # Reviewed values come first, but a draft is listed under whatever has been proposed.
        known = [each for each in person.statements if each.id not in secret]
        # Someone whose only source was retracted must still be found by name.
        if not any(isinstance(each.value, Name) for each in person.statements):
            known += [each for each in person.set_aside if each.id not in secret]
        if corrected := {each.corrects for each in known if each.corrects and each.state == proposed}:
            known = [each for each in known if each.state != proposed or each.id not in corrected]
        statements = sorted(known, key=lambda each: each.state == proposed)
        names = [(each.state == proposed, each.value) for each in statements if isinstance(each.value, Name)]
        name = min(names, key=lambda each: (each[0], each[1].rank([name for _, name in names])))[1] if names else None
        first = {each.field.key: each.value for each in reversed(statements)}
        waiting = any(each.state == proposed for each in person.statements)
        conflict, why_private = bool(conflicts(person.statements)), bool(obstacles(person))
        old, digest = before.get(person.id), _digest(known)
        # Reviewing and publishing change nothing that someone is found by.
        if old and old[_INDEXED] == digest:
            profile = old[_PROFILE]
        else:
            facts = [(each.field.key, each.value) for each in statements]
            terms[person.id] = dict.fromkeys([*terms_of(facts), *_ties(statements)], False)
            words[person.id] = [each.text for _, each in names]
            profile = profile_of(facts, [each.citation.source_id for each in statements]).encode()
        labels.append(
            (
                person.id,
                count.people if not name and isinstance(count := first.get("count"), Headcount) else 1,
                *((name.text, name.sort_key()) if name else ("", UNNAMED_SORT_KEY)),
                *(first[key].store().text if key in first else "" for key in _SUMMARY),
                first["event"].store().text if "event" in first else None,
                person.state,
                waiting,
                conflict,
                person.state == State.DRAFT and not (waiting or conflict or why_private),
                person.state == State.PUBLISHED and why_private,
                profile,
                bool(old and old[_PROFILE] == profile and old[_COMPARED]),
                digest,
            )
        )
        # A merged record is in no list and counts for nobody, but whatever points to it can still name the person.
        shared = dict(zip(_COLUMNS, labels[-1], strict=True)) | _WHEN_MERGED if person.merged else {}
        labels += [tuple((shared | {"victim": id_}).values()) for id_ in person.merged]
    _replace(before, labels)
    LabelTerm.replace([*terms, *merged], terms)
    LabelWord.replace([*words, *merged], words)


def _replace(before: Mapping[str, tuple[object, ...]], labels: Sequence[tuple[Any, ...]]) -> None:
    """Only what differs is written. Most often that is what the person needs from a reviewer."""
    fresh, by_needs = [], defaultdict(list)
    for label in labels:
        old = before.get(label[0])
        if old is None or old[: _NEEDS.start] != label[: _NEEDS.start] or old[_NEEDS.stop :] != label[_NEEDS.stop :]:
            fresh.append(label)
        elif old[_NEEDS] != label[_NEEDS]:
            by_needs[label[_NEEDS]].append(label[0])
    delete(PersonLabel, victim=[label[0] for label in fresh if label[0] in before])
    insert(PersonLabel, _COLUMNS, fresh)
    for needs, ids in by_needs.items():
        update(PersonLabel, dict(zip(_COLUMNS[_NEEDS], needs, strict=True)), victim=ids)
