"""Remove a person for good, and say plainly what is out of reach."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import connection, models
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.models import (
    Ability,
    Action,
    Claim,
    Event,
    Import,
    ImportRow,
    LabelWord,
    Letter,
    LetterKind,
    LetterState,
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
from archive.models.merges import group_of
from archive.preservation import files, wiping
from archive.public.building.dossiers import load_people
from archive.public.building.mentions import WITHHELD
from archive.values.errors import Refused
from archive.values.names import Name
from archive.values.wording import words_of

from .lookalikes import digest, marks_of, refs_of
from .publishing import withdraw
from .scrubbing import Scrubber
from .writing import Subject, Write, need_reason, require, writing

_PATIENCE_MS = 5000


@dataclass(frozen=True, slots=True)
class KeptFile:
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
    # Out of reach.
    kept_files: list[KeptFile] = field(default_factory=list)
    namesakes: list[str] = field(default_factory=list)
    protected: bool = False
    wiped: bool = True

    def out_of_reach(self) -> list[str]:
        """In sentences. The files and the namesakes are listed apart."""
        lines = [
            _("Backups made before now, including those in the data folder. Make a new one, and delete the old."),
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
        if not (dossiers := load_people([person_id])):
            raise Refused(_("The archive has no person with the id %s.") % person_id)
        self.people = group_of(person_id)
        statements = [each for person in dossiers for each in (*person.statements, *person.set_aside)]
        names = {each.value.text for each in statements if isinstance(each.value, Name)}
        # One word, such as a nickname, is too common to take out of others' text, unless it is all they are known by.
        self.names = {each for each in names if len(words_of(each)) > 1} or names
        self.marks = marks_of(self.names, (ref for person in dossiers for ref in refs_of(person)))
        self.claims = Claim.objects.filter(victim__in=self.people)
        self.letters = Letter.objects.filter(victim__in=self.people)
        cited = {
            *self.claims.values_list("source", flat=True),
            *self.letters.filter(source__isnull=False).values_list("source", flat=True),
            *ImportRow.objects.filter(victim__in=self.people).values_list("batch__source", flat=True),
        }
        self.own_sources = sorted(filter(self._is_theirs_alone, cited))
        self.shared_sources = cited - set(self.own_sources)
        self.letters |= Letter.objects.filter(source__in=self.own_sources)

    def _is_theirs_alone(self, source_id: str) -> bool:
        return not (
            Claim.objects.filter(source=source_id).exclude(victim__in=self.people).exists()
            or ImportRow.objects.filter(batch__source=source_id).exclude(victim__in=self.people).exists()
            or Import.objects.filter(source=source_id, finished_at=None).exists()
        )

    def is_theirs(self, row: models.Model) -> bool:
        contact = getattr(row, "contact", None)
        source = row.pk if isinstance(row, Source) else getattr(row, "source_id", None)
        return getattr(contact or row, "victim_id", None) in self.people or source in self.own_sources

    def report(self, scrubber: Scrubber, others: list[models.Model]) -> Erasure:
        changing = [row for row in others if scrubber.changes(row)]
        sources = self.shared_sources | {row.source_id for row in changing if isinstance(row, SourceText | Claim)}
        kept = {KeptFile(sha256, id_) for id_ in sources for sha256 in _files_of(Source.objects.get(id=id_))}
        kept |= {KeptFile(row.file_id, "") for row in changing if isinstance(row, Letter) and row.file_id}
        kept |= {KeptFile(sha256, "") for sha256 in Upload.objects.values_list("file", flat=True)}
        # An import that was undone no longer says whom its file held.
        undone = Import.objects.filter(undone_by__isnull=False, file__isnull=False).exclude(source__in=self.own_sources)
        kept |= {KeptFile(*each) for each in undone.values_list("file", "source")}
        named = (row for row in others if isinstance(row, Claim) and row.field == "name")
        protected = ProtectedName.objects.values_list("spelling", flat=True)
        return Erasure(
            self.people,
            self.claims.count(),
            self.letters.count(),
            self.own_sources,
            len(changing),
            sorted(kept, key=lambda each: (each.source_id, each.sha256)),
            sorted({str(row.victim_id) for row in named if scrubber.resembles(row.value)}),
            any(map(scrubber.resembles, protected)),
        )


def _files_of(record: models.Model) -> set[str]:
    """The stored files of a row, and of the rows that belong to it."""
    found = {getattr(record, each.attname) for each in record._meta.concrete_fields if each.related_model is StoredFile}
    for link in wiping.references_to(type(record)):
        model = link.field.model
        belongs = link.on_delete is models.CASCADE or (model is Import and isinstance(record, Source))
        if belongs and any(each.related_model is StoredFile for each in model._meta.concrete_fields):
            for row in model._default_manager.filter(**{link.field.name: record.pk}):
                found |= _files_of(row)
    return found - {None}


def look_ahead(user: User, person_id: str, *, searching: bool = True) -> Erasure:
    """What erasing would touch. It changes nothing. Without `searching`, other rows are not read for the name."""
    require(user, Ability.ADMINISTER)
    plan = _Plan(person_id)
    scrubber = Scrubber(plan.names)
    return plan.report(scrubber, [row for row in scrubber.rows() if not plan.is_theirs(row)] if searching else [])


def erase(user: User, person_id: str, reason: str) -> Erasure:
    """They are withdrawn first, so that they are out of view however long the rest takes, or if it is cut short."""
    require(user, Ability.ADMINISTER)
    reason, plan = need_reason(reason), _Plan(person_id)
    withdraw(user, Victim.objects.filter(id__in=plan.people), reason)
    scrubber = Scrubber(plan.names)
    scrubber.read_ahead()
    with writing(user, Ability.ADMINISTER) as write:
        plan = _Plan(person_id)
        if plan.names != scrubber.names:
            scrubber = Scrubber(plan.names)
        if Victim.objects.filter(id__in=plan.people).exclude(state=State.WITHDRAWN).exists():
            raise Refused(_("Someone has just published this person again. Talk to them before you erase."))
        report = plan.report(scrubber, others := [row for row in scrubber.rows() if not plan.is_theirs(row)])
        held_files = _delete(plan)
        for row in others:
            # Deleting may have changed it, or taken it too.
            if (fresh := type(row)._default_manager.filter(pk=row.pk).first()) and scrubber.scrub(fresh):
                _rebuild_what_shows(write, fresh)
        write.rebuild_mentions([WITHHELD, *scrubber.kept_back.traces()])
        _bury(write, plan, scrubber.cleaned(reason), wiping.forget_unused(held_files))
        report.kept_files += [
            KeptFile(each, "") for each in sorted(held_files) if StoredFile.objects.filter(pk=each).exists()
        ]
    report.wiped = not connection.in_atomic_block and _wipe(_PATIENCE_MS)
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
    people.delete()
    Import.objects.filter(source__in=plan.own_sources).delete()
    Source.objects.filter(derives_from__in=plan.own_sources).update(derives_from=None)
    sources.delete()
    Tag.objects.filter(id__in=tags, tagged_victims=None, tagged_events=None).delete()
    return held


def _rebuild_what_shows(write: Write, row: models.Model) -> None:
    if isinstance(row, Source):
        write.rebuild_sources([row.id])
    elif isinstance(row, Event):
        write.rebuild([Subject.event(row.id)])
    elif victim_id := getattr(row, "victim_id", None):
        write.rebuild([Subject.person(victim_id)])
    elif event_id := getattr(row, "event_id", None):
        write.rebuild([Subject.event(event_id)])
    write.change_public_settings()


def _bury(write: Write, plan: _Plan, reason: str, files_left: Iterable[str]) -> None:
    key = Tombstone.objects.values_list("key", flat=True).first() or secrets.token_hex(32)
    for id_ in plan.people:
        stone = Tombstone.objects.create(
            id=id_, key=key, reason=reason, erased_by=write.user, erased_at=write.now, files_left=list(files_left)
        )
        write.log(Action.ERASED, detail={"person": id_})
        write.note_removal(Subject.person(id_), erased=True)
    TombstoneHash.objects.bulk_create(TombstoneHash(tombstone=stone, digest=digest(key, each)) for each in plan.marks)


def _wipe(patience_ms: int) -> bool:
    stones = list(Tombstone.objects.filter(wiped=False))
    ours = Tombstone.objects.filter(id__in=[each.id for each in stones])
    if not all(each.compacted for each in stones):
        for sha256 in {sha256 for each in stones for sha256 in each.files_left}:
            files.remove(sha256)
        ours.update(files_left=[])
        wiping.compact()
        ours.update(compacted=True)
    return wiping.empty_log(patience_ms) and ours.update(wiped=True) >= 0


def wipe_some() -> bool:
    """Finish an erasure that a crash or a long reader held up. Returns whether one was finished."""
    return Tombstone.objects.filter(wiped=False).exists() and _wipe(100)
