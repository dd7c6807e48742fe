"""Remove a person for good, and say plainly what is out of reach."""

import secrets
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from django.db import connection, models
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.duplicates.lookalikes import marks_of, refs_of
from archive.curation.people.publication import withdraw
from archive.curation.stale_records import refresh_all
from archive.curation.transactions import Write, need_reason, require, writing
from archive.db.disk_reserve import NoRoom
from archive.models import (
    Ability,
    Action,
    Claim,
    Import,
    ImportRow,
    LabelWord,
    Letter,
    LetterKind,
    LetterState,
    MentionAnswer,
    ProtectedName,
    Source,
    SourceText,
    State,
    StoredFile,
    Tag,
    TaggedVictim,
    Tombstone,
    TombstoneHash,
    Upload,
    User,
    Victim,
)
from archive.models.duplicates import group_of
from archive.models.erasure import digest
from archive.preservation.files import disk_wipe, held_files, stored_files
from archive.public.build.mentions.changes import holders_of_person
from archive.public.build.mentions.known_names import names_of
from archive.public.build.record_data import load_people
from archive.public.build.relatives import with_relatives
from archive.values.errors import Refused
from archive.values.facts import ClaimState
from archive.values.subjects import Subject

from .doubts import queue, rebuild_what_shows, spare, take_out
from .name_traces import NameSearch, Naming, record_of, settled_names

_TRIES_AT_WIPING = 6
_SECONDS_BETWEEN_TRIES = 1


@dataclass(frozen=True, slots=True)
class RemainingFile:
    sha256: str
    source_id: str  # Empty for a file that is no source's.


@dataclass(slots=True)
class Erasure:
    """What an erasure touches. It holds ids and numbers, and no names."""

    people: list[str]
    claims: int
    letters: int
    own_sources: list[str]  # Cited for nobody else, so they go too.
    mentions: int = 0  # Other rows, from whose text the name is taken.
    queued: int = 0  # Passages that may or may not mean them. They are kept, and asked about.
    # Out of reach.
    kept_files: list[RemainingFile] = field(default_factory=list)
    namesakes: list[str] = field(default_factory=list)
    protected: bool = False
    upgrade_copies: int = 0  # These go too.
    wiped: bool = True

    def out_of_reach(self) -> list[str]:
        """In sentences. The files and the namesakes are listed apart."""
        lines = [
            _(
                "Backups made before now. Restoring one erases them again, but the file still holds them: make a new "
                "one, and delete the old."
            ),
            _("Whatever others have downloaded or printed, static copies of the site, and search engines' caches."),
        ]
        if connection.vendor == "postgresql":
            lines.append(
                _("PostgreSQL's own files, its write-ahead log and its replicas. VACUUM FULL rewrites the first.")
            )
        if self.protected:
            lines.append(_("The name is also a protected name, and stays on that list so that it stays protected."))
        if not self.wiped:
            lines.append(_("SQLite's log, which something is still reading. The server wipes it as soon as it can."))
        return lines


class _Plan:
    def __init__(self, person_id: str) -> None:
        if not (loaded := load_people([person_id])):
            raise Refused(_("The archive has no person with the id %s.") % person_id)
        self.person, self.people = loaded[0], group_of(person_id)
        self.marks = marks_of(settled_names(self.person), refs_of(self.person))
        self.claims = Claim.objects.filter(victim__in=self.people)
        self.letters = Letter.objects.filter(victim__in=self.people)
        cited = {
            *self.claims.exclude(state=ClaimState.REJECTED).values_list("source", flat=True),
            *self.letters.filter(source__isnull=False).values_list("source", flat=True),
            *ImportRow.objects.filter(victim__in=self.people).values_list("batch__source", flat=True),
        }
        self.own_sources = sorted(filter(self._is_theirs_alone, cited))
        # One that was cited for them only by mistake may be all about someone else.
        self.shared_sources = {*cited, *self.claims.values_list("source", flat=True)} - set(self.own_sources)
        self.letters |= Letter.objects.filter(source__in=self.own_sources)

    def _is_theirs_alone(self, source_id: str) -> bool:
        return not (
            Claim.objects.filter(source=source_id).exclude(victim__in=self.people).exists()
            or ImportRow.objects.filter(batch__source=source_id).exclude(victim__in=self.people).exists()
            or Import.objects.filter(source=source_id, finished_at=None).exists()
        )

    def _is_theirs(self, row: models.Model) -> bool:
        source = row.pk if isinstance(row, Source) else getattr(row, "source_id", None)
        return record_of(row)[1] in self.people or source in self.own_sources

    def namings(self, search: NameSearch) -> list[Naming]:
        return (
            search.namings(
                row for row in dict.fromkeys([*search.rows.rows(), *search.near_rows()]) if not self._is_theirs(row)
            )
            if search.names
            else []
        )

    def report(self, search: NameSearch, namings: Sequence[Naming]) -> Erasure:
        rows = {each.row for each in namings}
        sources = self.shared_sources | {row.source_id for row in rows if isinstance(row, SourceText | Claim)}
        kept = {RemainingFile(sha256, id_) for id_ in sources for sha256 in _files_of(Source.objects.get(id=id_))}
        kept |= {RemainingFile(sha256, "") for sha256 in Upload.objects.values_list("file", flat=True)}
        # An import that was undone no longer says whom its file held.
        undone = Import.objects.filter(undone_by__isnull=False, file__isnull=False).exclude(source__in=self.own_sources)
        kept |= {RemainingFile(*each) for each in undone.values_list("file", "source")}
        return Erasure(
            self.people,
            self.claims.count(),
            self.letters.count(),
            self.own_sources,
            len({each.row for each in namings if each.sure}),
            len({each.key for each in namings if not each.sure}),
            sorted(kept, key=lambda each: (each.source_id, each.sha256)),
            search.namesakes(),
            any(map(search.is_in, ProtectedName.objects.values_list("spelling", flat=True))),
            len(disk_wipe.upgrade_copies()),
        )


def _files_of(record: models.Model) -> set[str]:
    """The stored files of a row, and of the rows that belong to it."""
    found = {getattr(record, each.attname) for each in record._meta.concrete_fields if each.related_model is StoredFile}
    for link in disk_wipe.references_to(type(record)):
        model = link.field.model
        belongs = link.on_delete is models.CASCADE or (model is Import and isinstance(record, Source))
        if belongs and any(each.related_model is StoredFile for each in model._meta.concrete_fields):
            for row in model._default_manager.filter(**{link.field.name: record.pk}):
                found |= _files_of(row)
    return found - {None}


def look_ahead(user: User, person_id: str, *, searching: bool = True) -> tuple[Erasure, list[Naming]]:
    """What erasing would touch. It changes nothing. Without `searching`, other rows are not read for the name."""
    require(user, Ability.ADMINISTER)
    plan = _Plan(person_id)
    search = NameSearch(plan.person)
    namings = plan.namings(search) if searching else []
    return plan.report(search, namings), namings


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
    require(user, Ability.ADMINISTER)
    reason, plan = need_reason(reason), _Plan(person_id)
    withdraw(user, Victim.objects.filter(id__in=plan.people), reason)
    refresh_all()
    search = NameSearch(plan.person)
    search.rows.read_ahead()
    with writing(user, Ability.ADMINISTER) as write:
        plan = _Plan(person_id)
        if names_of(plan.person).keys() != search.names:
            search = NameSearch(plan.person)
        if Victim.objects.filter(id__in=plan.people).exclude(state=State.WITHDRAWN).exists():
            raise Refused(_("Someone has just published this person again. Talk to them before you erase."))
        found = plan.namings(search)
        namings = [
            replace(each, sure=(each.sure and not only_those) or each.key in theirs)
            for each in found
            if each.key not in not_theirs
        ]
        report = plan.report(search, namings)
        write.rebuild_holders(holders_of_person(plan.people))
        write.rebuild(map(Subject.person, with_relatives([plan.people])))
        held_files = _delete(plan)
        stone = _bury(write, plan, search.without(reason))
        queue(stone, (each for each in namings if not each.sure))
        spare(write, stone, (each for each in found if each.key in not_theirs))
        held_files |= take_out(stone, (each for each in namings if each.sure))
        Tombstone.objects.filter(id__in=plan.people).update(files_left=list(disk_wipe.forget_unused(held_files)))
        rebuild_what_shows(write, {each.row for each in found})
        report.kept_files += [
            RemainingFile(each, "") for each in sorted(held_files) if StoredFile.objects.filter(pk=each).exists()
        ]
    # A stale page still holds the name, out of sight.
    refresh_all()
    report.wiped = not connection.in_atomic_block and _wipe_patiently()
    return report


def _delete(plan: _Plan) -> set[str]:
    """Returns the files that the deleted rows held."""
    people, sources = Victim.objects.filter(id__in=plan.people), Source.objects.filter(id__in=plan.own_sources)
    held = {sha256 for record in (*people, *sources, *plan.letters) for sha256 in _files_of(record)}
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
    LabelWord.objects.filter(person__in=plan.people).delete()
    Claim.objects.filter(field="relative", value__in=plan.people).delete()
    # A file that speaks of them must never be offered to readers again.
    Source.objects.filter(id__in=plan.shared_sources).update(cleared_file=None)
    MentionAnswer.objects.filter(record_id__in=[*plan.people, *plan.own_sources]).delete()
    people.delete()
    Import.objects.filter(source__in=plan.own_sources).delete()
    Source.objects.filter(derives_from__in=plan.own_sources).update(derives_from=None)
    sources.delete()
    Tag.objects.filter(id__in=tags, tagged_victims=None, tagged_events=None).delete()
    return held


def _bury(write: Write, plan: _Plan, reason: str) -> Tombstone:
    key = Tombstone.objects.values_list("key", flat=True).first() or secrets.token_hex(32)
    for id_ in reversed(plan.people):  # The last is the head, by whose id the texts know them.
        stone = Tombstone.objects.create(id=id_, key=key, reason=reason, erased_by=write.user, erased_at=write.now)
        write.log(Action.ERASED, detail={"person": id_})
    TombstoneHash.objects.bulk_create(TombstoneHash(tombstone=stone, digest=digest(key, each)) for each in plan.marks)
    return stone


def _wipe_patiently() -> bool:
    with suppress(NoRoom):
        for number in range(_TRIES_AT_WIPING):
            time.sleep(number and _SECONDS_BETWEEN_TRIES)
            if _wipe():
                return True
    return False


def _wipe() -> bool:
    stones = list(Tombstone.objects.filter(wiped=False))
    ours = Tombstone.objects.filter(id__in=[each.id for each in stones])
    if not all(each.compacted for each in stones):
        for sha256 in {sha256 for each in stones for sha256 in each.files_left}:
            stored_files.remove(sha256)
        held_files.sweep_held(0)
        ours.update(files_left=[])
        if not disk_wipe.compact():
            return False
        ours.update(compacted=True)
    return disk_wipe.empty_log() and ours.update(wiped=True) >= 0


def wipe_some() -> bool:
    """Finish an erasure that a crash or a long reader held up. Returns whether one was finished."""
    try:
        return Tombstone.objects.filter(wiped=False).exists() and _wipe()
    except Refused:  # By a bucket, or for want of room. It is tried again, and must not hold up other work.
        return False
