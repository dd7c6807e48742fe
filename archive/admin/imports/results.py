"""The imports so far, and each one's progress, result, downloads and undo."""

from django import forms
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _
from msgspec.structs import replace

from archive.admin.bulk_edits.previews import in_words
from archive.admin.people.lists import PAGE_SIZE, Listed
from archive.admin.shared.counts import may_read_all
from archive.admin.shared.inputs import form_of
from archive.admin.shared.pagination import keyed, numbered
from archive.admin.views import DeskRequest, address, admin_view, bound, form_screen, screen
from archive.curation.bulk_edits.changes import Edit
from archive.curation.imports.batches import add_upload, may_manage, resume_in_background
from archive.curation.imports.undo import Kept, begin_undo, rows_left
from archive.curation.transactions import require
from archive.importing.mapping.request import Mapping, Request
from archive.importing.open_problems import later_editions, open_problems
from archive.importing.reports import problems_of, results_of
from archive.importing.undo import foresee
from archive.models import Ability, Import, Source, Upload, User
from archive.models.imports import Kind, Stage
from archive.preservation.files.stored_files import read_stored
from archive.values.facts import ClaimState

from .downloads import download, problems_download
from .preview import for_the_desk

_RESULT_SCREENS: dict[str, str] = {Kind.EDIT: "bulk_edits/result", Kind.ARCHIVE: "exports/result"}


def _visible(user: User) -> QuerySet[Import]:
    return Import.objects.filter(source__in=Source.all_visible_to(user)).select_related("source", "started_by")


@admin_view(Ability.PROPOSE)
def imports(request: DeskRequest) -> HttpResponse:
    found, pager = numbered(request, _visible(request.user).defer("request", "mapping").order_by("-id"), PAGE_SIZE)
    uploads = Upload.objects.filter(added_by=request.user).order_by("-id")
    return screen(request, "imports/list", {"title": _("Imports"), "imports": found, "uploads": uploads, **pager})


@admin_view(Ability.PROPOSE)
def result(request: DeskRequest, number: int) -> HttpResponse:
    batch = get_object_or_404(_visible(request.user), id=number)
    context = {"title": _("Import %d") % number, "batch": batch, "manages": may_manage(request.user, batch)}
    if batch.kind == Kind.EDIT:
        edit = Edit.decode(batch.request)
        context |= {"title": _("Bulk edit %d") % number, "sentence": in_words(edit), "reason": edit.reason}
    if batch.kind != Kind.LIST:
        context["any_waiting"] = batch.claims.filter(state=ClaimState.PROPOSED).exists()
    if batch.stage is Stage.FINISHED:
        problems, pager = keyed(
            request, (waiting := open_problems(batch)).select_related("victim__label"), PAGE_SIZE, "row", "id"
        )
        context |= {
            "results": dict(results_of(batch)),
            "notices": [for_the_desk(notice) for notice in batch.notices],
            "problems": problems,
            "problem_count": (count := waiting.count()),
            "mended_count": batch.problems.count() - count,
            # A later import of the list has asked again whatever is still in doubt.
            "asked_count": 0 if later_editions(batch) else batch.asked,
            **pager,
        }
    elif batch.stage is Stage.UNDONE:
        rows, pager = keyed(
            request, rows_left(batch).select_related("victim__label__event"), PAGE_SIZE, "number", "part"
        )
        kept = [(Listed(row.victim.label), Kept(row.kept_because).label) for row in rows]
        context |= {"kept": kept, "kept_count": rows_left(batch).count(), **pager}
    return screen(request, _RESULT_SCREENS.get(batch.kind, "imports/result"), context)


@admin_view(Ability.PROPOSE)
def problems(request: DeskRequest, number: int) -> HttpResponse:
    batch = get_object_or_404(_visible(request.user), id=number)
    return problems_download(problems_of(batch), f"import-{number}-problems.xlsx")


@admin_view(Ability.PROPOSE)
def mapping(request: DeskRequest, number: int) -> HttpResponse:
    batch = get_object_or_404(_visible(request.user), id=number)
    return download(
        Mapping.from_file(batch.mapping.encode()).as_file(), f"import-{number}-mapping.json", "application/json"
    )


def _managed(request: DeskRequest, number: int) -> Import:
    batch = get_object_or_404(_visible(request.user), id=number)
    if not may_manage(request.user, batch):
        require(request.user, Ability.REVIEW)
    return batch


@admin_view(Ability.PROPOSE)
def file(request: DeskRequest, number: int) -> HttpResponse:
    """The file holds the columns that were not read, too."""
    if not (batch := _managed(request, number)).file:
        raise Http404
    return download(read_stored(batch.file), batch.file_name)


@admin_view(Ability.PROPOSE, post_only=True)
def resume(request: DeskRequest, number: int) -> HttpResponse:
    resume_in_background(request.user, _managed(request, number).pk)
    return HttpResponseRedirect(address("import", number))


@admin_view(Ability.PROPOSE, post_only=True)
def again(request: DeskRequest, number: int) -> HttpResponse:
    """Preview the same file once more, to answer what the import asked."""
    if not (batch := _managed(request, number)).file or batch.original or batch.kind == Kind.ARCHIVE:
        raise Http404
    asked = replace(Request.decode(batch.request), source=batch.source.title, matches={})
    upload = add_upload(request.user, batch.file, batch.file_name, asked.encode())
    return HttpResponseRedirect(address("import_preview", upload.pk) + "?all#questions")


@admin_view(Ability.PROPOSE)
def undo(request: DeskRequest, number: int) -> HttpResponse:
    batch = _managed(request, number)

    def save(form: forms.Form) -> HttpResponse:
        begin_undo(request.user, number, in_background=True)
        return HttpResponseRedirect(address("import", number))

    is_edit = batch.kind == Kind.EDIT
    context = {
        "title": (_("Undo bulk edit %d") if is_edit else _("Undo import %d")) % number,
        "batch": batch,
        "undoing": SimpleLazyObject(
            lambda: foresee(batch, request.user) if may_read_all(request, batch.rows.all()) else None
        ),
        "button": _("Undo this edit") if is_edit else _("Undo this import"),
        "drastic": True,
        "back": address("import", number),
    }
    return form_screen(
        request, bound(request, form_of()), save, context, "bulk_edits/undo" if is_edit else "imports/undo"
    )
