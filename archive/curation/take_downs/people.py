"""The take-downs that concern a person as a whole, their portraits and their family."""

from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Q, QuerySet

from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.families.contacts import add_contact, confirm_contact, reject_contact, revoke_link
from archive.curation.families.wishes import state_wishes
from archive.curation.media.portraits import record_portrait_consent
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import place_hold, record_consent
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write, chunks
from archive.models import (
    Action,
    FamilyContact,
    Hold,
    Merge,
    PortraitImage,
    Standing,
    State,
    Tombstone,
    TombstoneHash,
    Victim,
    Wish,
    WishState,
)
from archive.models.duplicates import group_of, groups_of
from archive.public.build.record_data import PersonData, load_people
from archive.public.build.rules import Obstacle, obstacles
from archive.values.wishes import Matter

from .kinds import DOWN, Down, Entry, Kind, Pairs, flagged, for_each, named, reason

_MERGING = (Action.MERGED, Action.UNMERGED)
_WISHING = (Action.WISHED, Action.WISH_GRANTED, Action.CONTACT_CONFIRMED, Action.CONTACT_REJECTED, *_MERGING)


def _people(ids: Iterable[str]) -> QuerySet[Victim]:
    return Victim.objects.filter(id__in=list(ids))


def _on_every_record(pairs: Iterable[tuple[str, object]]) -> Pairs:
    """What is entered on one record covers its group. In an older backup they may be apart."""
    pairs = list(pairs)
    groups = {id_: group for group in groups_of({id_ for id_, _item in pairs}).values() for id_ in group}
    return [(member, item) for id_, item in pairs for member in groups[id_]]


def _groups_with(ids: Iterable[str]) -> Pairs:
    return _on_every_record((id_, DOWN) for id_ in ids)


def _records(person: PersonData) -> list[str]:
    return [person.id, *person.merged]


def _part(write: Write, down: Down) -> int:
    links = Merge.objects.filter(Q(victim__in=down) | Q(into__in=down)).values_list("victim", "into")
    apart = [a for a, b in links if b not in down.get(a, [b]) or a not in down.get(b, [a])]
    return for_each(apart, lambda id_: unmerge(write.user, id_, reason()))


def _erased_id(entry: Entry) -> object:
    return entry.detail["person"]


def _withdraw_the_erased(write: Write, down: Down) -> int:
    """They are erased once the restore has committed."""
    return withdraw(write.user, _people(down), reason())


def _tombstones(ids: Sequence[str]) -> Pairs:
    yield from ((id_, f"key {key}") for id_, key in Tombstone.objects.filter(id__in=ids).values_list("id", "key"))
    yield from TombstoneHash.objects.filter(tombstone__in=ids).values_list("tombstone", "digest")


def _bury(write: Write, down: Down) -> int:
    """Someone who was both added and erased after the backup must still be known when a list brings them again."""

    def bury(id_: str) -> None:
        (key,) = (each.removeprefix("key ") for each in down[id_] if each.startswith("key "))
        stone = Tombstone.objects.create(
            id=id_, key=key, reason=reason(), erased_by=write.user, erased_at=write.now, compacted=True, wiped=True
        )
        TombstoneHash.objects.bulk_create(
            TombstoneHash(tombstone=stone, digest=each) for each in down[id_] if not each.startswith("key ")
        )

    here = {
        id_ for model in (Victim, Tombstone) for id_ in model.objects.filter(id__in=down).values_list("id", flat=True)
    }
    return for_each(sorted(down.keys() - here), bury)


def _standing_holds(ids: Iterable[str]) -> list[str]:
    return list(Hold.objects.filter(victim__in=ids, lifted_at=None).values_list("victim", flat=True))


def _hold(write: Write, ids: Iterable[str], why: str = "") -> int:
    groups = groups_of(list(_people(ids).values_list("id", flat=True)))
    held = set(_standing_holds([id_ for group in groups.values() for id_ in group]))
    free = [head for head, group in groups.items() if held.isdisjoint(group)]
    place_hold(write.user, _people(free), why or reason())
    return len(free)


def _without_consent(ids: Sequence[str]) -> Pairs:
    return flagged(id_ for person in load_people(ids) if not person.consented for id_ in _records(person))


def _end_consent(write: Write, down: Down) -> int:
    consenting = (each.id for each in load_people(list(down)) if each.consented)
    return for_each(consenting, lambda id_: record_consent(write.user, id_, False, reason()))


def _refused_pictures(ids: Sequence[str]) -> Pairs:
    refused = [image for each in load_people(ids) for image, consent in each.image_consents.items() if consent is False]
    return PortraitImage.objects.filter(id__in=refused).values_list("victim", "id")


def _refuse_pictures(write: Write, down: Down) -> int:
    ids = named(down, PortraitImage.objects.filter(victim__in=down).exclude(consent=False).values_list("victim", "id"))
    record_portrait_consent(write.user, PortraitImage.objects.filter(id__in=ids), False, reason())
    return len(ids)


def _impostors(ids: Iterable[str], *, rejected: bool = True) -> Pairs:
    standing = Q(standing=Standing.REJECTED)
    return FamilyContact.objects.filter(standing if rejected else ~standing, victim__in=ids).values_list("victim", "id")


def _reject_relatives(write: Write, down: Down) -> int:
    ids = named(down, _impostors(down, rejected=False))
    return for_each(ids, lambda id_: reject_contact(write.user, id_, reason()))


def _link(contact_id: int, digest: str) -> str:
    """Enough of its hash to tell it from another link. A renewal leaves it the same."""
    return f"{contact_id} {digest[:12]}"


def _links(ids: Sequence[str]) -> Pairs:
    """Each relative, with their one link."""
    rows = FamilyContact.objects.filter(victim__in=ids).values_list("victim", "id", "link_digest")
    return [(person, _link(id_, digest)) for person, id_, digest in rows]


def _end_links(write: Write, down: Down) -> int:
    linked = FamilyContact.objects.filter(victim__in=down).exclude(link_digest="")
    current = {item for items in down.values() for item in items}
    ended = [id_ for id_, digest in linked.values_list("id", "link_digest") if _link(id_, digest) not in current]
    return for_each(ended, lambda id_: revoke_link(write.user, id_))


def _refusals(ids: Sequence[str]) -> Pairs:
    wishes = Wish.objects.filter(contact__standing=Standing.CONFIRMED, state=WishState.IN_FORCE, show=False)
    rows = wishes.filter(contact__victim__in=ids).values_list("contact__victim", "contact", "matter")
    return _on_every_record((person, f"{contact} {matter}") for person, contact, matter in rows)


def _relative(write: Write, person_id: str, contact_id: str) -> int:
    """The log does not say who a relative is. One whom the backup had not confirmed gets a stand-in."""
    confirmed = FamilyContact.objects.filter(victim__in=group_of(person_id), standing=Standing.CONFIRMED)
    if confirmed.filter(id=contact_id).exists():
        return int(contact_id)
    contact = add_contact(
        write.user,
        person_id,
        archive_gettext("A relative whose details were lost in a restore"),
        archive_gettext("Not known"),
    )
    confirm_contact(
        write.user, contact.pk, archive_gettext("Confirmed after the backup that this archive was restored from.")
    )
    return contact.pk


def _refuse(write: Write, down: Down) -> int:
    count = 0
    for person in load_people(list(down)):
        wishes = sorted({tuple(item.split()) for id_ in _records(person) for item in down.get(id_, ())})
        for contact in dict.fromkeys(contact for contact, _matter in wishes):
            if matters := {Matter(matter) for by, matter in wishes if by == contact} - person.refused:
                state_wishes(write.user, _relative(write, person.id, contact), dict.fromkeys(sorted(matters), False))
                count += len(matters)
    return count


def _only_name(person: PersonData) -> list[int]:
    """The claims of the name that the family chose, where they want no other shown."""
    names = (each for each in person.statements if each.field.key == "name")
    chosen = [each.id for each in names if each.value.identity() in person.preferred_names]
    return chosen if Matter.OTHER_NAMES in person.refused else []


def _only_names(ids: Sequence[str]) -> Pairs:
    return [(id_, claim) for each in load_people(ids) for claim in _only_name(each) for id_ in _records(each)]


def _hold_for_the_name(write: Write, down: Down) -> int:
    people = load_people(list(down))
    chosen = {each.id: {item for id_ in _records(each) for item in down.get(id_, ())} for each in people}
    why = archive_gettext(
        "After the backup that this archive was restored from, the family chose the one name to show. Ask again."
    )
    return _hold(write, [each.id for each in people if chosen[each.id].isdisjoint(map(str, _only_name(each)))], why)


def _barred(ids: Sequence[str]) -> Iterator[PersonData]:
    """Those whom their own facts keep out of view: they may be living, or bear a protected name."""
    for some in chunks(ids):
        yield from (
            each for each in load_people(some) if {Obstacle.NO_CONSENT, Obstacle.PROTECTED} & {*obstacles(each)}
        )


def _hold_the_barred(write: Write, down: Down) -> int:
    """The fact that barred them may be newer than the backup."""
    shown = (each for each in load_people(list(down)) if each.state == State.PUBLISHED and not obstacles(each))
    return _hold(write, [each.id for each in shown])


# Before the others, so that none of them reaches someone who had been found to be another person.
PARTED = Kind(
    "parted",
    "person",
    lambda ids: [(id_, member) for group in groups_of(ids).values() for id_ in group for member in group],
    _part,
    [Action.UNMERGED],
    [Action.MERGED],
)
ERASED = Kind("erased", "person", flagged, _withdraw_the_erased, [Action.ERASED], record=_erased_id)
# Publishing again does not cancel it: the backup may hold the very page that was withdrawn to be put right.
WITHDRAWN = Kind(
    "withdrawn",
    "person",
    lambda ids: _groups_with(_people(ids).filter(state=State.WITHDRAWN).values_list("id", flat=True)),
    lambda write, down: withdraw(write.user, _people(down), reason()),
    [Action.WITHDRAWN, Action.MERGED],
    [Action.UNMERGED],
)

OF_PEOPLE = (
    PARTED,
    ERASED,
    WITHDRAWN,
    Kind("tombstone", "person", _tombstones, _bury, [Action.ERASED], record=_erased_id, sealed=True),
    Kind(
        "held",
        "person",
        lambda ids: _groups_with(_standing_holds(ids)),
        _hold,
        [Action.HELD, Action.MERGED],
        [Action.HOLD_LIFTED, Action.UNMERGED],
    ),
    Kind("consent-ended", "person", _without_consent, _end_consent, [Action.CONSENT_ENDED], [Action.CONSENT_RECORDED]),
    Kind(
        "portrait-refused",
        "person",
        _refused_pictures,
        _refuse_pictures,
        [Action.PORTRAIT_CONSENT_ENDED, Action.MERGED],
        [Action.PORTRAIT_CONSENT_RECORDED, Action.UNMERGED],
    ),
    Kind("relative-rejected", "person", _impostors, _reject_relatives, [Action.CONTACT_REJECTED], _WISHING),
    Kind("link-ended", "person", _links, _end_links, [Action.LINK_REVOKED, Action.LINK_MADE]),
    Kind("wish", "person", _refusals, _refuse, _WISHING, _WISHING),
    Kind("one-name", "person", _only_names, _hold_for_the_name, _WISHING, _WISHING),
)
# After the others, which most often account for it.
BARRED = Kind(
    "barred",
    "person",
    lambda ids: flagged(id_ for each in _barred(ids) if each.state == State.PUBLISHED for id_ in _records(each)),
    _hold_the_barred,
    [Action.DISPUTED, Action.MERGED, Action.CONSENT_ENDED],
    [Action.CONSENT_RECORDED, Action.LOOKALIKE_CLEARED, Action.UNMERGED, Action.REJECTED, Action.SUPERSEDED],
)
