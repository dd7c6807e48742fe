"""Read a list into drafts with proposed, cited claims: the file, its columns, its rows, the preview, and the undo."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.models import Import, ImportRow, Victim
from archive.models.imports import Kind, RowResult, Stage
from archive.values.errors import Refused


def import_numbered(number: int) -> Import:
    if not 0 < number < 2**31 or (found := Import.objects.filter(id=number).first()) is None:
        raise Refused(_("There is no import %d.") % number)
    return found


def people_of(number: int) -> QuerySet[Victim]:
    """Everyone whom a finished import lists, whether it added them or found them from an earlier edition."""
    stage = (batch := import_numbered(number)).stage
    if stage is Stage.RUNNING:
        raise Refused(_("Import %d has not finished. Run it again to resume it, or undo it.") % number)
    if stage is not Stage.FINISHED:
        raise Refused(_("Import %d has been undone.") % number)
    rows = ImportRow.objects.filter(batch=number)
    if batch.kind in (Kind.EDIT, Kind.UPDATE):
        rows = rows.filter(result=RowResult.UPDATED)  # Its source says nothing of the others.
    return Victim.objects.filter(id__in=rows.values("victim"))
