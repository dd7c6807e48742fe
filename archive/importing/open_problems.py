"""Those of an import's problems that still need someone. The others are kept, since what mended them can be undone."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from archive.models import Claim, Import, ImportProblem, ImportRow
from archive.models.imports import Kind, Stage
from archive.values.facts import OPEN, ClaimState

from .editions.changes import field_of
from .editions.earlier import editions_of
from .mapping.request import Mapping


def open_problems(batch: Import) -> QuerySet[ImportProblem]:
    return batch.problems.exclude(_mended_by_an_edition(batch) | _mended_by_hand(batch))


def later_editions(batch: Import) -> list[Import]:
    if batch.kind != Kind.LIST:
        again = Import.of_file(batch.sha256).filter(id__gt=batch.pk, kind=Kind.UPDATE, undone_by=None)
        return list(again.exclude(finished_at=None).order_by("id"))
    editions = editions_of(batch.source, batch.sha256, batch.sheet)
    standing = [each for each in editions if each.pk > batch.pk and each.stage is Stage.FINISHED]
    return [each for each in standing if each.is_edition or each.sha256 == batch.sha256]


def _mended_by_an_edition(batch: Import) -> Q:
    """A later edition has the row, and not the problem."""
    if not (later := later_editions(batch)):
        return Q()
    again = ImportProblem.objects.filter(batch__in=later, column=OuterRef("column"), value=OuterRef("value"))
    superseded = ImportRow.objects.filter(victim=OuterRef("victim"), batch__in=later, batch__gt=OuterRef("batch"))
    again = again.filter(~Exists(superseded))
    # That a cell was emptied is not said again for a row that stays as it is, so only a row that differs mends.
    ours = ImportRow.objects.filter(victim=OuterRef(OuterRef("victim")), batch=batch, whole=True).values("digest")
    mending = ImportRow.objects.filter(victim=OuterRef("victim"), batch__in=later).exclude(digest__in=ours)
    same_file = later[-1].sha256 == batch.sha256
    of_nobody = ImportProblem.objects.filter(batch=later[-1], victim=None)
    still = Q(row__in=of_nobody.values("row")) if same_file else Q(value__in=of_nobody.values("value"))
    of_someone = Exists(mending) & ~Exists(again.filter(victim=OuterRef("victim")))
    return Q(of_someone) | (Q(victim=None) & ~still)


def _mended_by_hand(batch: Import) -> Q:
    """A moderator has since given the person the fact that the cell was for, or has set aside what it was about."""
    mended = Q()
    for column, key in Mapping.from_file(batch.mapping.encode()).pairs():
        theirs = Claim.objects.filter(victim=OuterRef("victim"), field=field_of(key))
        entered = theirs.filter(state__in=OPEN, entered_at__gt=batch.started_at).exclude(batch=batch)
        entered = entered.exclude(batch__kind=Kind.LIST)
        rejected = theirs.filter(state=ClaimState.REJECTED, reviewed_at__gt=batch.started_at, batch__undone_by=None)
        mended |= Q(column=column) & (Exists(entered) | Exists(rejected))
    return mended
