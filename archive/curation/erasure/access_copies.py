"""Delete the copies of recordings and pages that speak of someone who is erased. No name can be taken out of those."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.db.models.functions import Coalesce, Now

from archive.models import Claim, Excerpt, SourceFile
from archive.values.facts import ClaimState
from archive.values.locators import Spot


def _drop_excerpts(excerpts: QuerySet[Excerpt]) -> set[str]:
    files = {str(each) for each in excerpts.exclude(file=None).values_list("file", flat=True)}
    excerpts.update(file=None, due_at=None, ended_at=Coalesce("ended_at", Now()))
    return files


def drop_copies(file: SourceFile, pages: Collection[int]) -> set[str]:
    """Of these pages or, with none, of all of it. Returns the stored files, which may now be unused."""
    named = file.pages.filter(number__in=pages) if pages else file.pages.all()
    files = {*named.values_list("file", flat=True), *filter(None, [file.access_copy_id])}
    named.delete()
    SourceFile.objects.filter(pk=file.pk).update(access_copy=None, names_the_erased=True, due_at=None, trouble="")
    return files | _drop_excerpts(file.excerpts.all())


def drop_cited_copies(claims: QuerySet[Claim], shared_sources: Collection[str]) -> set[str]:
    """Where their facts were found. No other excerpt of those sources stays either, as no cleared copy does."""
    files = _drop_excerpts(Excerpt.objects.filter(source_file__source__in=shared_sources))
    for file in SourceFile.objects.filter(source__in=shared_sources):
        cited = claims.filter(source=file.source_id).exclude(state=ClaimState.REJECTED)
        spots = [Spot.read(each) for each in cited.values_list("locator", flat=True).distinct()]
        spots = [each for each in spots if (each.file or 1) == file.number]
        pages = {each.page for each in spots if each.page}
        if pages or (spots and file.page_count <= 1):
            files |= drop_copies(file, pages if file.page_count > 1 else ())
    return files
