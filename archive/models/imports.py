"""Readings of lists into the archive: the upload that waits, the import, its rows and its problems. All private."""

from enum import StrEnum

from django.db import models

from .accounts import User
from .columns import KeyField, one_of
from .files import StoredFile
from .people import Victim
from .sources import Source


class Upload(models.Model):
    """A list that a moderator is still previewing. It becomes an import when they confirm it."""

    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="uploads")
    file_name = models.CharField(max_length=255)
    request = models.TextField()  # An `archive.importing.mapping.request.Request`, as JSON.
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Upload {self.pk}"


class Stage(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    UNDOING = "undoing"
    UNDONE = "undone"


class Kind(models.TextChoices):
    LIST = "list"  # Only these are editions of their source, and its stored copies.
    UPDATE = "update"  # A spreadsheet whose rows give the ids of people.
    EDIT = "edit"  # One change to many people, made at the desk. It has no file.
    ARCHIVE = "archive"  # Another archive's working export.


class Import(models.Model):
    """Its id is its number, which is handed out under the archive's lock so that there are no gaps."""

    source = models.ForeignKey(Source, models.PROTECT, related_name="imports")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.LIST, db_default=Kind.LIST)
    archive = KeyField(max_length=64, db_default="")  # The id of the other archive.
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField()
    # Until this is set, the gate holds everyone whom the import has touched. An undo clears it while it works.
    finished_at = models.DateTimeField(null=True, blank=True)

    file = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="imports")
    file_name = models.CharField(max_length=255, default="")
    # The hash of a file that held someone who was erased. Once the import ends, `file` is a copy without their rows.
    original = KeyField(max_length=64, db_default="")
    sheet = models.TextField(default="")
    request = models.TextField(default="")  # As in Upload. With the file, it is all that resuming needs.
    mapping = models.TextField(default="{}")  # The request's, with the recognised columns written in.
    headers = models.CharField(max_length=64, default="")  # A hash, by which a list of the same shape is known.
    notices = models.JSONField(default=list)

    total = models.IntegerField(default=0)
    done = models.IntegerField(default=0)
    # By which a long list's rows are shuffled: see `importing.rows.shuffle`. Empty if they are written in order.
    order_key = models.CharField(max_length=32, default="")
    absent = models.IntegerField(default=0)  # People of earlier editions who are not in this one.
    asked = models.IntegerField(db_default=0)  # People who wait for the user to say who they are.
    passed_over = models.IntegerField(db_default=0)  # People who had been erased.
    results = models.JSONField(default=dict)  # How many rows had each `RowResult`, counted when it finished.
    # Whether the server's worker carries it on. A command does its own work.
    in_background = models.BooleanField(default=False)
    stopped_because = models.TextField(default="")
    resumed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    moved_at = models.DateTimeField(null=True, blank=True)  # When its latest batch was written or taken back.
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Import {self.pk}"

    @classmethod
    def of_file(cls, sha256: str) -> models.QuerySet["Import"]:
        return cls.objects.filter(models.Q(original=sha256) | models.Q(original="", file=sha256))

    @property
    def sha256(self) -> str:
        """Of the file as it was given."""
        return self.original or self.file_id or ""

    @property
    def run_by(self) -> User:
        """Whose rights the server's worker has while it carries this on."""
        return self.resumed_by or self.undone_by or self.started_by

    @property
    def is_edition(self) -> bool:
        """Whether it found anyone from an earlier import."""
        return any(self.results.get(each) for each in (RowResult.UPDATED, RowResult.UNCHANGED))

    @property
    def stage(self) -> Stage:
        if self.undone_by_id:
            return Stage.UNDONE if self.undone_at else Stage.UNDOING
        return Stage.FINISHED if self.finished_at else Stage.RUNNING


class RowResult(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class ImportRow(models.Model):
    """Whom a row of the file is about, which is how a later edition, and an undo, find them."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="rows")
    number = models.IntegerField()
    victim = models.ForeignKey(Victim, models.CASCADE, related_name="import_rows")
    part = models.IntegerField(default=0)  # Counts from 0 within a row that is about several people.
    result = models.CharField(max_length=10)
    ref = models.TextField(blank=True)
    digest = KeyField(max_length=32)  # Of what the row says.
    whole = models.BooleanField(db_default=True)  # False if part of it had to be left for a reviewer to import.
    kept_because = models.CharField(max_length=20, blank=True)  # Set by an undo that had to leave it.

    class Meta:
        constraints = [
            one_of("result", RowResult, "import_row_result_known"),
            models.UniqueConstraint(fields=["batch", "number", "part"], name="row_imported_once"),
        ]


class ImportProblem(models.Model):
    """A cell or a row that needs a moderator, with its wording."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="problems", db_index=False)
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="import_problems")
    row = models.IntegerField()
    column = models.TextField(blank=True)
    value = models.TextField(blank=True)
    message = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["batch", "row", "id"], name="import_problem_order")]
