"""Which sources are cited with the words that a copy is held, or that a recording can be heard."""

from collections.abc import Collection

from archive.models import Excerpt, SourceText


def copies_held(source_ids: Collection[str]) -> set[str]:
    """Those whose link is dead, and of which the archive has a file."""
    copies = SourceText.objects.filter(source__in=source_ids, source__link__dead=True, file__isnull=False)
    return set(copies.values_list("source", flat=True))


def with_recordings(source_ids: Collection[str]) -> set[str]:
    cleared = Excerpt.objects.filter(source_file__source__in=source_ids, ended_at=None)
    return set(cleared.values_list("source_file__source", flat=True))
