"""Derive the private labels by which moderators' lists show and find people."""

from collections.abc import Sequence

from archive.models import LabelWord, PersonLabel, State
from archive.models.bulk import insert
from archive.models.merges import MERGED
from archive.public.building.dossiers import PersonDossier
from archive.public.building.rules import obstacles
from archive.public.building.storing import UNNAMED_SORT_KEY
from archive.values.counts import Headcount
from archive.values.matching.profiles import profile_of
from archive.values.names import Name
from archive.values.settling import ClaimState, conflicts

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
)
_WHEN_MERGED = {"people": 0, "state": MERGED, "profile": "", "compared": True} | dict.fromkeys(
    ("waiting", "conflict", "ready", "unseen"), False
)


def store_labels(people: Sequence[PersonDossier]) -> None:
    ids = [id_ for person in people for id_ in (person.id, *person.merged)]
    compared = set(PersonLabel.objects.filter(victim__in=ids, compared=True).values_list("victim", "profile"))
    PersonLabel.objects.filter(victim__in=ids).delete()
    labels, words = list[tuple[object, ...]](), {}
    for person in people:
        # Reviewed values come first, but a draft is listed under whatever has been proposed.
        # Someone whose only source was retracted must still be found by name.
        known = (
            person.statements
            if any(isinstance(each.value, Name) for each in person.statements)
            else [*person.statements, *person.set_aside]
        )
        statements = sorted(known, key=lambda each: each.state == ClaimState.PROPOSED)
        names = [(each.state == ClaimState.PROPOSED, each.value) for each in statements if isinstance(each.value, Name)]
        name = min(names, key=lambda each: (each[0], each[1].rank([name for _, name in names])))[1] if names else None
        first = {each.field.key: each.value for each in reversed(statements)}
        waiting = any(each.state == ClaimState.PROPOSED for each in person.statements)
        conflict, kept_back = bool(conflicts(person.statements)), bool(obstacles(person))
        facts = [(each.field.key, each.value) for each in statements]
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
                person.state == State.DRAFT and not (waiting or conflict or kept_back),
                person.state == State.PUBLISHED and kept_back,
                profile,
                (person.id, profile) in compared,
            )
        )
        # A merged record is in no list and counts for nobody, but whatever points to it can still name the person.
        shared = dict(zip(_COLUMNS, labels[-1], strict=True)) | _WHEN_MERGED if person.merged else {}
        labels += [tuple((shared | {"victim": id_}).values()) for id_ in person.merged]
        words[person.id] = [each.text for _, each in names]
    insert(PersonLabel, _COLUMNS, labels)
    LabelWord.replace(ids, words)
