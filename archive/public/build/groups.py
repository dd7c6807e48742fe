"""Read the records of a merged group as one person. Wherever they differ, the stricter governs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from archive.models import Action, HistoryEntry, PortraitImage, State
from archive.models.duplicates import MERGED
from archive.values.facts import spread_privacy

if TYPE_CHECKING:
    from .record_data import PersonData

_CONSENTS = (Action.CONSENT_RECORDED, Action.CONSENT_ENDED)


def join_groups(loaded: Mapping[str, "PersonData"], groups: Mapping[str, Sequence[str]]) -> list["PersonData"]:
    """One `PersonData` for each group, under the id of its head."""
    merged = [member for group in groups.values() if len(group) > 1 for member in group]
    if not merged:
        return [loaded[head] for head in groups if head in loaded]
    answers = HistoryEntry.objects.filter(victim__in=merged, action__in=_CONSENTS).values_list("victim", "id")
    last_answer = dict(answers.order_by("id"))
    originals = dict(PortraitImage.objects.filter(victim__in=merged).values_list("id", "original"))
    for head, group in groups.items():
        if len(group) > 1:
            members = [loaded[id_] for id_ in group]
            # It is one person who answered, so their latest answer stands.
            consented = max(members, key=lambda each: last_answer.get(each.id, 0)).consented
            _join(members)
            loaded[head].consented = consented
            _spread_refusals(loaded[head].image_consents, originals)
    return [loaded[head] for head in groups if head in loaded]


def _spread_refusals(consents: dict[str, bool | None], originals: Mapping[str, str]) -> None:
    """Two records may each hold the same photograph. A refusal of either is a refusal of the picture."""
    refused = {originals.get(image, image) for image, consent in consents.items() if consent is False}
    consents.update({image: False for image in consents if originals.get(image) in refused})


def _join(members: Sequence["PersonData"]) -> None:
    head, *others = members
    for other in others:
        head.merged.append(other.id)
        head.statements += other.statements
        head.set_aside += other.set_aside
        head.notes += other.notes
        head.public_tags = sorted({*head.public_tags, *other.public_tags})
        head.image_consents |= other.image_consents
        head.preferred_names |= other.preferred_names
        head.refused |= other.refused
        head.protected_names = [*head.protected_names, *other.protected_names]
        head.held |= other.held
        head.lookalike_cleared &= other.lookalike_cleared
        if other.state == State.WITHDRAWN:
            head.state = State.WITHDRAWN
    head.statements.sort(key=lambda each: (each.position, each.id))
    head.notes.sort(key=lambda each: each.day)
    spread_privacy([*head.statements, *head.set_aside])


def left_behind(people: Sequence["PersonData"]) -> list["PersonData"]:
    """An empty `PersonData` for each record that is merged into one of these, so that what was built from it goes."""
    return [
        replace(person, id=id_, state=MERGED, merged=[], statements=[], set_aside=[], held=False, refused=set())
        for person in people
        for id_ in person.merged
    ]
