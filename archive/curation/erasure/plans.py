"""What an erasure would touch, and what is out of its reach. Nothing here writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import connection, models
from django.db.models import Q
from django.utils.translation import gettext as _

from archive.curation.transactions import require
from archive.models import (
    Ability,
    Claim,
    Import,
    ImportRow,
    Letter,
    PagePicture,
    Source,
    SourceFile,
    SourceText,
    StoredFile,
    Upload,
    User,
)
from archive.models.duplicates import group_of
from archive.models.imports import Kind
from archive.preservation.files import disk_wipe
from archive.public.build.record_data import load_people
from archive.values.errors import Refused
from archive.values.facts import ClaimState

from .name_traces import NameSearch, Naming, record_of

# Made from the wordings of its source, and not entered by anyone.
PROPOSED_FOR_A_PLACE = Q(place__isnull=False) & (
    Q(detail__contains='"listed"') | Q(field="within", entered_by__is_operator=True)
)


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
            lines.append(
                _(
                    "SQLite's file and log, for now: something is still reading or writing them, or the disk lacks "
                    "room. The server wipes them as soon as it can."
                )
            )
        return lines


class Plan:
    def __init__(self, person_id: str) -> None:
        if not (loaded := load_people([person_id])):
            raise Refused(_("The archive has no person with the id %s.") % person_id)
        self.person, self.people = loaded[0], group_of(person_id)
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
            Claim.objects.filter(source=source_id).exclude(Q(victim__in=self.people) | PROPOSED_FOR_A_PLACE).exists()
            or ImportRow.objects.filter(batch__source=source_id).exclude(victim__in=self.people).exists()
            or Import.objects.filter(Q(finished_at=None) | Q(kind=Kind.ARCHIVE), source=source_id).exists()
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
        kept = {RemainingFile(sha256, id_) for id_ in sources for sha256 in originals_of(id_)}
        kept |= {RemainingFile(sha256, "") for sha256 in Upload.objects.values_list("file", flat=True)}
        pictured = PagePicture.objects.filter(Q(*(("people__contains", id_) for id_ in self.people), _connector=Q.OR))
        kept |= {RemainingFile(sha256, "") for sha256 in pictured.values_list("original", flat=True)}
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
            search.namesakes,
            search.is_protected,
            len(disk_wipe.upgrade_copies()),
        )


def files_of(record: models.Model) -> set[str]:
    """The stored files of a row, and of the rows that belong to it."""
    found = {getattr(record, each.attname) for each in record._meta.concrete_fields if each.related_model is StoredFile}
    for link in disk_wipe.references_to(type(record)):
        model = link.field.model
        belongs = link.on_delete is models.CASCADE or (model is Import and isinstance(record, Source))
        if belongs and any(each.related_model is StoredFile for each in model._meta.concrete_fields):
            for row in model._default_manager.filter(**{link.field.name: record.pk}):
                found |= files_of(row)
    return found - {None}


def originals_of(source_id: str) -> set[str]:
    """Without the copies that were made of them, of which a scan has one for each page."""
    given = set(SourceFile.objects.filter(source=source_id).values_list("original", flat=True))
    made = {sha256 for each in SourceFile.objects.filter(source=source_id) for sha256 in files_of(each)} - given
    return files_of(Source.objects.get(id=source_id)) - made


def look_ahead(user: User, person_id: str, *, searching: bool = True) -> tuple[Erasure, list[Naming]]:
    """What erasing would touch. It changes nothing. Without `searching`, other rows are not read for the name."""
    require(user, Ability.ADMINISTER)
    plan = Plan(person_id)
    search = NameSearch(plan.person)
    namings = plan.namings(search) if searching else []
    return plan.report(search, namings), namings
