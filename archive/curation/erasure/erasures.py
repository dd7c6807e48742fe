"""Remove a person for good. Once it is confirmed, the worker finishes an erasure that is cut short."""

import datetime
import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from django.db import connection
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.duplicates.lookalikes import marks_of, refs_of
from archive.curation.people.publication import withdraw
from archive.curation.places.wordings import forget_wordings
from archive.curation.site.languages import archive_gettext
from archive.curation.stale_records import refresh_all
from archive.curation.transactions import NotAllowed, Write, need_reason, writing
from archive.db.bulk import insert
from archive.db.disk_reserve import NoRoom
from archive.db.write_lock import urgently
from archive.models import (
    Ability,
    Action,
    Claim,
    Import,
    LabelTerm,
    LabelWord,
    LetterKind,
    LetterState,
    MentionAnswer,
    PendingErasure,
    PlaceLink,
    Source,
    State,
    StoredFile,
    Tag,
    TaggedVictim,
    Tombstone,
    TombstoneHash,
    User,
    Victim,
)
from archive.models.erasure import digest
from archive.preservation.files import disk_wipe
from archive.public.build.mentions.changes import holders_of_person
from archive.public.build.relatives import with_relatives
from archive.values.errors import Refused
from archive.values.subjects import Subject

from .access_copies import drop_cited_copies
from .doubts import queue, rebuild_what_shows, spare, take_out
from .name_traces import NameSearch, Naming, settled_names
from .place_traces import drop_place_traces
from .plans import Erasure, Plan, RemainingFile, files_of
from .wipes import wipe_patiently

# Until then, whoever asked for it is most likely still at it. If both are, the work is only read twice.
_LEFT_TO_ITS_ASKER = datetime.timedelta(minutes=2)


def erase(
    user: User,
    person_id: str,
    reason: str,
    theirs: Collection[str] = (),
    not_theirs: Collection[str] = (),
    *,
    only_those: bool = False,
) -> Erasure:
    """They are withdrawn first, so that they are out of view however long the rest takes, or if it is cut short.

    Texts that may or may not mean them are queued, unless their `Naming.key` is among `theirs` or `not_theirs`.
    With `only_those`, so are the texts that seem sure.
    """
    pending = confirm_erasure(user, person_id, reason, theirs, not_theirs, only_those=only_those)
    try:
        report = _carry_out(pending)
    except NoRoom:
        raise Refused(
            _("They are withdrawn. The server’s disk is almost full, so they will be erased once it has room.")
        ) from None
    report.wiped = finish()
    return report


def confirm_erasure(
    user: User,
    person_id: str,
    reason: str,
    theirs: Collection[str] = (),
    not_theirs: Collection[str] = (),
    *,
    only_those: bool = False,
) -> PendingErasure:
    """Withdraw them, and note that they are to be erased."""
    with urgently(), writing(user, Ability.ADMINISTER) as write:
        reason, people = need_reason(reason), Plan(person_id).people
        withdraw(user, Victim.objects.filter(id__in=people), reason)
        pending = PendingErasure(
            victim_id=people[0],
            people=people,
            reason=reason,
            theirs=sorted(theirs),
            not_theirs=sorted(not_theirs),
            only_those=only_those,
            asked_by=user,
            asked_at=write.now,
        )
        pending.save()
    return pending


def finish() -> bool:
    """What comes after the tombstone. Returns whether all is wiped."""
    with suppress(NoRoom):
        # A stale page still holds the name, out of sight.
        refresh_all()
        return not connection.in_atomic_block and wipe_patiently()
    return False


def erase_some() -> bool:
    """Make an erasure that was cut short before its tombstone. Returns whether there was one."""
    left = PendingErasure.objects.filter(asked_at__lt=timezone.now() - _LEFT_TO_ITS_ASKER)
    if not (pending := left.order_by("asked_at").first()):
        return False
    try:
        _carry_out(pending)
    except NotAllowed:  # Whoever asked may no longer erase. The person stays withdrawn.
        with writing(operator(), Ability.ADMINISTER) as write:
            _drop(write, pending, archive_gettext("Whoever asked for it may no longer erase."))
    except Refused:  # For want of room, it is tried again. If the person has changed, it has been dropped.
        return False
    return True


def _carry_out(pending: PendingErasure) -> Erasure:
    """All the long reading is done first, without the lock. Under it, only what has changed since is read again."""
    refresh_all()
    while True:
        if Tombstone.objects.filter(id=pending.pk).exists():
            return Erasure(pending.people, 0, 0, [])
        plan = Plan(pending.pk)
        search = NameSearch(plan.person)
        search.rows.read_ahead()
        report = plan.report(search, _as_decided(pending, plan.namings(search)))
        with writing(pending.asked_by, Ability.ADMINISTER) as write:
            if Tombstone.objects.filter(id=pending.pk).exists():
                return report
            plan, asked = Plan(pending.pk), PendingErasure.objects.filter(pk=pending.pk)
            shown = Victim.objects.filter(id__in=plan.people).exclude(state=State.WITHDRAWN)
            if sorted(plan.people) != sorted(pending.people) or shown.exists() or not asked.exists():
                _drop(write, pending, archive_gettext("They were published or merged again before it could be made."))
                break
            if search.still_holds_for(plan.person):
                return _erase(write, pending, plan, search)
    raise Refused(_("Someone has just published or merged this person again. Talk to them before you erase."))


def _drop(write: Write, pending: PendingErasure, why: str) -> None:
    """A family may have been told that it is done, so it is noted on the person's record."""
    if PendingErasure.objects.filter(pk=pending.pk).delete()[0]:
        note = archive_gettext("An erasure of this person was confirmed, but has not been made.") + f" {why}"
        write.log(Action.NOTED, Subject.person(pending.pk), reason=note)


def _as_decided(pending: PendingErasure, found: Sequence[Naming]) -> list[Naming]:
    theirs, not_theirs = set(pending.theirs), set(pending.not_theirs)
    return [
        replace(each, sure=(each.sure and not pending.only_those) or each.key in theirs)
        for each in found
        if each.key not in not_theirs
    ]


def _erase(write: Write, pending: PendingErasure, plan: Plan, search: NameSearch) -> Erasure:
    found, not_theirs = plan.namings(search), set(pending.not_theirs)
    report = plan.report(search, namings := _as_decided(pending, found))
    write.rebuild_holders(holders_of_person(plan.people))
    write.rebuild(map(Subject.person, with_relatives([plan.people])))
    marks = marks_of(settled_names(plan.person), refs_of(plan.person))
    files = drop_cited_copies(plan.claims, plan.shared_sources) | _delete(write, plan)
    write.rebuild_sources([*plan.own_sources, *plan.shared_sources])
    stone = _bury(write, plan, search.without(pending.reason), marks)
    queue(stone, (each for each in namings if not each.sure))
    spare(write, stone, (each for each in found if each.key in not_theirs))
    files |= take_out(stone, (each for each in namings if each.sure))
    Tombstone.objects.filter(id__in=plan.people).update(files_left=list(disk_wipe.forget_unused(files)))
    rebuild_what_shows(write, {each.row for each in found})
    report.kept_files += [
        RemainingFile(each, "") for each in sorted(files) if StoredFile.objects.filter(pk=each).exists()
    ]
    return report


def _delete(write: Write, plan: Plan) -> set[str]:
    """Returns the files that the deleted rows held."""
    people, sources = Victim.objects.filter(id__in=plan.people), Source.objects.filter(id__in=plan.own_sources)
    held = {sha256 for record in (*people, *sources, *plan.letters) for sha256 in files_of(record)}
    tags = list(TaggedVictim.objects.filter(content_object__in=plan.people).values_list("tag", flat=True))
    # Whoever asked can still learn, at their private link, that it was done.
    plan.letters.filter(kind=LetterKind.REMOVAL).update(
        **dict.fromkeys(("victim", "contact", "source", "file")),
        **dict.fromkeys(("text", "signature", "file_type", "sender", "reach", "answer"), ""),
        state=LetterState.ACTED_ON,
        decided_at=timezone.now(),
        purged=True,
    )
    plan.letters.delete()
    LabelTerm.objects.filter(person__in=plan.people).delete()
    LabelWord.objects.filter(person__in=plan.people).delete()
    Claim.objects.filter(field="relative", value__in=plan.people).delete()
    # A file that speaks of them must never be offered to readers again.
    Source.objects.filter(id__in=plan.shared_sources).update(cleared_file=None)
    MentionAnswer.objects.filter(record_id__in=[*plan.people, *plan.own_sources]).delete()
    links = list(PlaceLink.objects.filter(key__in=plan.claims.values("link_key")))
    people.delete()
    forget_wordings([each.key for each in links], erasing=True)
    drop_place_traces(write, [each for each in links if each.source_id not in plan.own_sources])
    # Others are linked to these places. What was proposed for them from the person's own sources goes with those.
    left = Claim.objects.filter(source__in=plan.own_sources)
    write.rebuild_subjects_of(left)
    Claim.objects.filter(Q(corrects__in=left) | Q(superseded_by__in=left) | Q(id__in=left)).delete()
    Import.objects.filter(source__in=plan.own_sources).delete()
    Source.objects.filter(derives_from__in=plan.own_sources).update(derives_from=None)
    sources.delete()
    Tag.objects.filter(id__in=tags, tagged_victims=None, tagged_events=None).delete()
    return held


def _bury(write: Write, plan: Plan, reason: str, marks: set[str]) -> Tombstone:
    key = Tombstone.objects.values_list("key", flat=True).first() or secrets.token_hex(32)
    for id_ in reversed(plan.people):  # The last is the head, by whose id the texts know them.
        stone = Tombstone.objects.create(id=id_, key=key, reason=reason, erased_by=write.user, erased_at=write.now)
        write.log(Action.ERASED, detail={"person": id_})
    insert(TombstoneHash, ("tombstone", "digest"), sorted((stone.id, digest(key, each)) for each in marks))
    return stone
