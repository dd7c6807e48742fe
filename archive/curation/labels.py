"""Derive the private labels by which moderators' lists show and find people."""

from collections.abc import Sequence

from archive.models import LabelWord, PersonLabel, State
from archive.models.bulk import insert
from archive.public.building.dossiers import PersonDossier
from archive.public.building.rules import obstacles
from archive.public.building.storing import UNNAMED_SORT_KEY
from archive.values.counts import Headcount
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
)


def store_labels(people: Sequence[PersonDossier]) -> None:
    ids = [person.id for person in people]
    LabelWord.objects.filter(person__in=ids).delete()
    PersonLabel.objects.filter(victim__in=ids).delete()
    labels, words = [], []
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
            )
        )
        words += [(person.id, word) for word in {word for _, each in names for word in each.search_words()}]
    insert(PersonLabel, _COLUMNS, labels)
    insert(LabelWord, ("person", "word"), words)
