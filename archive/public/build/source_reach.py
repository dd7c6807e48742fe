"""Note when a source enters or leaves the downloads because of who cites it, so that the changes feed lists it."""

from collections.abc import Callable, Collection

from django.db.models import Exists, OuterRef

from archive.models import PublicCitation, PublicSource


def note_reach(source_ids: Collection[str], advance: Callable[[], int]) -> None:
    """`advance` gives the revision to stamp them with."""
    citing = PublicCitation.in_downloads().filter(source_id=OuterRef("id"))
    sources = PublicSource.objects.filter(id__in=source_ids)
    if changed := list(sources.exclude(in_downloads=Exists(citing)).values_list("id", flat=True)):
        PublicSource.objects.filter(id__in=changed).update(in_downloads=Exists(citing), revision=advance())
