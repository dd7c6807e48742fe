"""What a backup holds, and writing one: every kept table as it stood at one moment, and every stored file."""

import datetime
import zipfile
from contextlib import nullcontext
from functools import partial
from typing import IO

import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.translation import gettext as _

from archive import release
from archive.db.snapshots import snapshot
from archive.models import StoredFile
from archive.preservation.files.stored_files import name_of
from archive.preservation.files.stores import current_store
from archive.preservation.take_downs import log_format
from archive.values.errors import Refused

from .bags import Bag, BagWriter, Damaged
from .encryption import encrypting
from .rows import Lines, columns_of, describe
from .tables import backed_up_models, label_of

# Of the bag's layout. The tables' own versions are the migrations that the bag names.
FORMAT = 1
CONTENTS = "archive.json"
SECRET = "secret"

_READ_ME = b"""This is a backup of a Memorial archive. It holds everything private. Keep it as you would the archive.

`memorial restore FILE` opens it. Without that program:

archive.json    When it was made, and each table's columns and number of rows.
tables/         One file for each table, in UTF-8. Each line is a row, as a JSON object. Times are in UTC.
                archive.victim has the people, archive.source the sources, and archive.claim what each source says
                of each person or event. Only claims whose state is "accepted" or "disputed" were ever fit to show.
files/          Documents, photographs and recordings, each named by its SHA-256. The tables say what they are.
removals.jsonl  The log of what had been taken down, by id. A later one may lie beside this backup.
secret          The key that signed the archive's private links.
"""


class Table(msgspec.Struct, frozen=True):
    rows: int
    columns: dict[str, str]


class Contents(msgspec.Struct, frozen=True):
    format: int
    release: str
    made_at: datetime.datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: int
    # Stored files that were already missing or damaged when the backup was made.
    unsound_files: list[str]

    def rows(self, label: str) -> int:
        return self.tables[label].rows if label in self.tables else 0


class _Format(msgspec.Struct):
    format: int


def table_path(label: str) -> str:
    return f"tables/{label}.jsonl"


def file_path(sha256: str) -> str:
    return f"files/{name_of(sha256)}"


def contents_of(bag: Bag) -> Contents:
    with bag.open(CONTENTS) as file:
        text = file.read(256 * 1024 * 1024)
    try:
        if msgspec.json.decode(text, type=_Format).format > FORMAT:
            raise newer_release()
        return msgspec.json.decode(text, type=Contents)
    except msgspec.DecodeError:
        raise Damaged(_("%s cannot be read") % CONTENTS) from None


def newer_release() -> Refused:
    return Refused(_("This backup was made by a newer release of Memorial. Upgrade Memorial to restore it."))


def write_backup(file: IO[bytes], public_key: str) -> Contents:
    """The site goes on meanwhile. `file` must be empty and seekable. With no key, it is not encrypted."""
    while True:
        with encrypting(file, public_key) if public_key else nullcontext(file) as output:
            contents = _write(output)
        unsound = contents.unsound_files
        if all(StoredFile.objects.filter(sha256=each).exists() for each in unsound):
            return contents
        # A file was erased while we worked, so this backup would hold what was erased with it. Begin again.
        file.seek(0)
        file.truncate()


def _write(file: IO[bytes]) -> Contents:
    with zipfile.ZipFile(file, "w") as archive:
        bag, tables = BagWriter(archive), {}
        with snapshot():
            made_at, migrations = timezone.now(), sorted(MigrationRecorder(connection).applied_migrations())
            for model in backed_up_models():
                bag.add(table_path(label_of(model)), lines := Lines(model))
                columns = {name: describe(each) for name, each in columns_of(model).items()}
                tables[label_of(model)] = Table(lines.count, columns)
            bag.add(log_format.FILE_NAME, log_format.stored_log())
            hashes = list(StoredFile.objects.order_by("pk").values_list("pk", flat=True))
        unsound = [sha256 for sha256 in hashes if not _add_file(bag, sha256)]
        contents = Contents(FORMAT, release(), made_at, migrations, tables, len(hashes), unsound)
        bag.add(CONTENTS, [msgspec.json.format(msgspec.json.encode(contents)), b"\n"])
        bag.add(SECRET, [f"{settings.SECRET_KEY}\n".encode()])
        bag.add("README.txt", [_READ_ME])
        bag.finish({"Bagging-Date": f"{made_at:%Y-%m-%d}", "Bag-Software-Agent": f"Memorial {contents.release}"})
    return contents


def _add_file(bag: BagWriter, sha256: str) -> bool:
    """Returns whether it is sound. What is left of a damaged file is kept too."""
    try:
        stored = current_store().open(name_of(sha256))
    except FileNotFoundError:
        return False
    with stored:
        return bag.add(file_path(sha256), iter(partial(stored.read, 1 << 20), b""), compress=False) == sha256
