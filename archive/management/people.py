"""People named by id on the command line."""

from collections.abc import Sequence

from django.db.models import QuerySet

from archive.curation.transactions import chunks
from archive.models import Victim
from archive.values.errors import Refused


def people_with_ids(ids: Sequence[str]) -> QuerySet[Victim]:
    """Refuses the whole list if one id is unknown."""
    ids = [each.encode(errors="replace").decode() for each in ids]
    known = {id_ for part in chunks(ids) for id_ in Victim.objects.filter(id__in=part).values_list("id", flat=True)}
    if unknown := [id_ for id_ in ids if id_ not in known]:
        raise Refused(f"No person has the id {unknown[0]}. An id is the last part of the address of their page.")
    return Victim.objects.filter(id__in=ids)
