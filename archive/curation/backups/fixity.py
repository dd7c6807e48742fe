"""Check the database, every stored file, every public fact's citation, and all that is derived."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import msgspec
from django.db import connection
from django.utils.translation import gettext as _

from archive.curation.derived_tables import ALSO_WRITTEN, fill_derived, keys_in_batches
from archive.curation.stale_records import refresh_all
from archive.curation.transactions import require
from archive.db.snapshots import snapshot
from archive.models import (
    Ability,
    Chore,
    PendingErasure,
    PublicSource,
    StoredFile,
    Tombstone,
    User,
    Victim,
)
from archive.models.subjects import TABLES
from archive.preservation.backups.shadow_tables import difference, shadow
from archive.preservation.backups.tables import backed_up_models, derived_models
from archive.preservation.files import stored_files
from archive.public.documents import DECODERS
from archive.values.errors import Refused

from .upkeep import note

MOST_IDS = 20


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Literal["database", "file", "citation", "derived", "erasure"]
    message: str
    ids: list[str] = field(default_factory=list)

    @property
    def rebuilding_mends(self) -> bool:
        return self.kind in ("citation", "derived")


@dataclass(slots=True)
class Verification:
    files: int = 0
    records: int = 0
    facts: int = 0
    strays: int = 0  # Files that no record refers to. They harm nothing.
    problems: list[Problem] = field(default_factory=list)


def verify(user: User) -> Verification:
    """The site goes on meanwhile. Nothing is changed, except that a wide change still under way is finished first."""
    require(user, Ability.ADMINISTER)
    found = Verification(problems=list(_database_problems()))
    # What is read from a damaged database would only mislead.
    if not found.problems:
        _check_files(found)
        _check_records(user, found)
        found.problems += _unfinished_erasures()
    note(user, Chore.VERIFICATION, len(found.problems))
    return found


def _database_problems() -> Iterator[Problem]:
    """PostgreSQL enforces references itself, and has no such check to ask for."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            yield Problem("database", _("The database file is damaged. Restore the archive from a backup."))
            return
        for model in backed_up_models():
            if rows := cursor.execute(f'PRAGMA foreign_key_check("{model._meta.db_table}")').fetchall():
                message = _("In %(table)s, %(rows)d rows refer to something that is gone. Restore from a backup.")
                yield Problem("database", message % {"table": model._meta.db_table, "rows": len(rows)})


def _unfinished_erasures() -> Iterator[Problem]:
    for rows, message in (
        (PendingErasure.objects.all(), _("People who are withdrawn, and whose erasure has not been finished: %d.")),
        (Tombstone.objects.filter(wiped=False), _("Erasures whose deleted words may still lie on the disk: %d.")),
    ):
        if ids := sorted(rows.values_list("pk", flat=True)):
            yield Problem("erasure", message % len(ids), ids[:MOST_IDS])


def _check_files(found: Verification) -> None:
    messages = {"missing": _("The stored file %s is missing."), "damaged": _("The stored file %s has been damaged.")}
    for some in keys_in_batches(StoredFile):
        found.files += len(some)
        for sha256 in some:
            # It may have been erased on purpose a moment ago.
            if (fault := stored_files.fault_of(sha256)) and StoredFile.objects.filter(pk=sha256).exists():
                found.problems.append(Problem("file", messages[fault] % sha256[:12], [sha256]))
    found.strays = sum(1 for _each in stored_files.strays())


def _check_records(user: User, found: Verification) -> None:
    for _try in range(3):
        refresh_all()
        with snapshot():
            if not Victim.objects.filter(stale=True).exists():
                _check_citations(found)
                _check_derived(user, found)
                return
    raise Refused(_("Wide changes keep being made to the archive. Try again when they are over."))


def _check_citations(found: Verification) -> None:
    sources = set(PublicSource.objects.values_list("id", flat=True).iterator())
    uncited: list[str] = []
    unreadable: list[str] = []
    for model, decode in ((tables.public, DECODERS[about]) for about, tables in TABLES.items()):
        for id_, text in model.objects.values_list("id", "document").iterator():
            found.records += 1
            try:
                facts = decode(text).facts
            except msgspec.DecodeError:
                unreadable.append(id_)
                continue
            found.facts += len(facts)
            if not all(fact.citations and all(each.source in sources for each in fact.citations) for fact in facts):
                uncited.append(id_)
    for ids, message in (
        (uncited, _("Public records with a fact that has no citation, or cites a source that is not public: %d.")),
        (unreadable, _("Public records that cannot be read: %d.")),
    ):
        if ids:
            found.problems.append(Problem("citation", message % len(ids), sorted(ids)[:MOST_IDS]))


def _check_derived(user: User, found: Verification) -> None:
    for written in ALSO_WRITTEN:
        shadow(written, with_rows=True)
    for model in derived_models():
        shadow(model)
    fill_derived(user)
    for model in derived_models():
        if (differing := difference(model, MOST_IDS)).rows:
            message = _("Rows of %(table)s that differ from a fresh rebuild: %(rows)d.")
            words = {"table": model._meta.db_table, "rows": differing.rows}
            found.problems.append(Problem("derived", message % words, differing.ids))
