"""A view of the table of people, as a spreadsheet to be filled in and imported again."""

from collections.abc import Iterator, Sequence
from typing import IO

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.exports import note_export
from archive.curation.people.standing_claims import standing_claims, unseen_sources
from archive.curation.transactions import chunks
from archive.db.snapshots import snapshot
from archive.models import OwnField, PersonLabel, User
from archive.values.spool import Spool
from archive.values.subjects import About

from .cells import ID, VERSION, cells_of, header_of, version_of
from .workbooks import workbook

LOCATOR = "locator"


def write_view(user: User, people: QuerySet[PersonLabel], keys: Sequence[str], file: IO[bytes]) -> None:
    """The file leaves the desk, so it holds nothing private from a confidential source, whoever asks for it."""
    fields = OwnField.registry().of(About.PERSON)
    ids = Spool(people.order_by("sort_key", "victim").values_list("victim", flat=True).iterator())
    note_export(user, "view", people=len(ids))

    def rows() -> Iterator[list[str]]:
        for some in chunks(ids):
            with snapshot():
                found = cells_of(standing_claims(some, keys, unseen_sources(None)), keys)
            yield from ([id_, version_of(id_, found[id_]), *found[id_].values(), ""] for id_ in some if id_ in found)

    advice = (
        _("This file is private. It holds drafts, and people who are not public."),
        _("Fill in or change any cell. Leave the headers, and the columns id and version, as they are."),
        _("Several values in one cell have | between them. Write [not known] where the source says so."),
        _("Under locator, say where in the source you found it: a page, an entry. Readers will see that."),
        _("Then import the file at the desk, under the title of that source. Only changed cells are read."),
    )
    with workbook(file) as book:
        header = [ID, VERSION, *(header_of(key, fields) for key in keys), LOCATOR]
        book.add("People", header, rows(), [13, 8, 34, *[22] * len(keys)])
        labels = [[header_of(key, fields), str(fields[key].label)] for key in keys if key in fields]
        book.add("Help", [_("How to use this file"), ""], [*([each] for each in advice), [], *labels], [24, 40])
