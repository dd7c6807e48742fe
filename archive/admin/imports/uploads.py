"""Upload a list, see how it is understood, put that right, and confirm it."""

import io
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.duplicates.pairs import in_a_preview
from archive.admin.shared.inputs import line
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.events.records import TITLE_LIMIT
from archive.curation.imports import batches
from archive.importing import limits, runner
from archive.importing.mapping.request import Mapping, Request
from archive.importing.preview import ListFile, Plan, make_plan, mapping_last_used
from archive.importing.readers import read_grids
from archive.importing.readers.encodings import WrongEncoding
from archive.importing.rows.tables import Table, choose_table, storable
from archive.models import Ability, Event, OwnField, Source, SourceKind, Upload, User
from archive.preservation.files.stored_files import read_stored, remove, store
from archive.values.errors import Refused
from archive.values.subjects import About

from .answers import Answers, is_as_shown, request_from
from .downloads import problems_download
from .preview import encoding_options, for_the_desk, mapping_context, plan_context

_SUGGESTED = 200
# A longer list is previewed from a sample, so that each change shows at once.
_READ_IN_FULL, _SAMPLE = 5000, 1000
_MAPPING_SIZE = limits.MEGABYTE


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("The list"),
        help_text=gettext_lazy(
            "A spreadsheet (xlsx, xls, ods), CSV, JSON, or a table in a web page or a Word file (docx). "
            "It is kept, privately, as the source. A spreadsheet that you downloaded from People comes back here too."
        ),
    )
    source = line(
        gettext_lazy("The list’s title"),
        gettext_lazy("Readers will see it beside every fact. For a new edition, choose the title of the earlier one."),
        required=True,
        attrs={"list": "source-titles"},
    )
    event = line(
        gettext_lazy("Event"),
        gettext_lazy("If everyone in the list belongs to one. Choose an event, or type the title of a new one."),
        limit=TITLE_LIMIT,
        attrs={"list": "event-titles"},
    )
    mapping = forms.FileField(
        label=gettext_lazy("A saved mapping"),
        help_text=gettext_lazy("Seldom needed: a list with the same headers as an earlier one is read as that was."),
        required=False,
    )


def _titles(user: User) -> dict[str, Any]:
    sources = Source.all_visible_to(user).filter(kind=SourceKind.LIST, retracted_at=None)
    return {
        "source_titles": sources.order_by("-entered_at").values_list("title", flat=True)[:_SUGGESTED],
        "event_titles": Event.objects.order_by("-entered_at").values_list("title", flat=True)[:_SUGGESTED],
    }


@admin_view(Ability.PROPOSE)
def add(request: DeskRequest) -> HttpResponse:
    def save(form: UploadForm) -> HttpResponse:
        file, saved = form.cleaned_data["file"], form.cleaned_data["mapping"]
        limits.check_size(file.size)
        mapping = Mapping.from_file(saved.read(_MAPPING_SIZE)) if saved else Mapping()
        data = file.read()
        grids = []
        try:
            grids = read_grids(data, mapping.encoding)
        except WrongEncoding:
            pass  # The preview says so, and lets another be chosen.
        except Refused as refusal:
            raise Refused(for_the_desk(refusal)) from None
        with suppress(Refused):
            table = choose_table(grids, mapping) if grids and not saved else None
            if table and not table.is_working_sheet and (earlier := mapping_last_used(request.user, table)):
                number, mapping = earlier
                messages.info(
                    request, _("The columns are read as they were in import %d. Check that they still fit.") % number
                )
        asked = Request(form.cleaned_data["source"], form.cleaned_data["event"], mapping)
        upload = batches.add_upload(
            request.user, store(io.BytesIO(data), request.user), storable(file.name), asked.encode()
        )
        return HttpResponseRedirect(address("import_preview", upload.pk))

    context = {
        "title": _("Import a list"),
        "explanation": _("You will see how the list is understood before anything is added."),
        "button": _("Upload and preview"),
        "back": address("imports"),
        **_titles(request.user),
    }
    return form_screen(request, bound(request, UploadForm), save, context, "imports/add")


class _Opened:
    """An upload, read as far as its request allows. What stopped it is in `obstacle`."""

    def __init__(self, user: User, upload_id: int) -> None:
        self.user, self.obstacle = user, ""
        self.upload = get_object_or_404(Upload, id=upload_id, added_by=user)
        self.request = Request.decode(self.upload.request)
        self.file = ListFile(self.upload.file_name, read_stored(self.upload.file))
        self.table: Table | None = None
        self.sheets: list[str] = []
        self.encoding: str | None = ""  # None for a workbook, and empty where none has fitted.
        try:
            grids = read_grids(self.file.data, self.request.mapping.encoding)
            self.sheets = [grid.sheet for grid in grids if grid.sheet]
            self.encoding = grids[0].encoding or None
            self.table = choose_table(grids, self.request.mapping)
        except Refused as refusal:
            self.obstacle = for_the_desk(refusal)

    @property
    def is_long(self) -> bool:
        return self.table is not None and len(self.table.rows) > _READ_IN_FULL

    def plan(self, *, every_row: bool = True) -> Plan | None:
        plan = None
        try:
            if self.table:
                sample = _SAMPLE if self.is_long and not every_row else 0
                plan = make_plan(self.user, self.file, self.request, table=self.table, sample=sample)
                if plan.reading.questions:
                    self.obstacle = _("Answer the question about dates below, and then update the preview.")
                else:
                    plan.reading.check_ready()
        except Refused as refusal:
            self.obstacle = for_the_desk(refusal)
        return plan

    def forget(self) -> None:
        batches.drop_upload(self.user, self.upload)
        remove(self.upload.file_id)


@admin_view(Ability.PROPOSE)
def preview(request: DeskRequest, upload_id: int) -> HttpResponse:
    opened = _Opened(request.user, upload_id)
    if request.method == "POST":
        return _answer(request, opened)
    plan, fields = opened.plan(every_row="all" in request.GET), OwnField.registry().of(About.PERSON)
    context = {
        "title": _("Check how the list is understood"),
        "upload": opened.upload,
        "asked": opened.request,
        "sheets": opened.sheets,
        "table": opened.table,
        "encodings": encoding_options(opened.encoding, opened.request.mapping.encoding),
        "obstacle": opened.obstacle,
        "plan": plan,
        "is_long": opened.is_long,
        "repeats": plan and plan.repeats(),
        **_titles(request.user),
        **(mapping_context(opened.table, opened.request, fields, plan) if opened.table else {}),
        **(plan_context(plan, fields) | in_a_preview(plan) if plan else {}),
    }
    return screen(request, "imports/preview", context)


def _answer(request: DeskRequest, opened: _Opened) -> HttpResponse:
    """Only what has been previewed is imported: a form with a change in it leads to a new preview."""
    asked = request_from(Answers(request.POST), opened.request, opened.table)
    if "confirm" in request.POST and (plan := opened.plan()) and not opened.obstacle:
        # What a new edition changes can be seen only in full.
        if is_as_shown(asked, plan) and opened.is_long and plan.compares and "all" not in request.GET:
            return HttpResponseRedirect(f"{request.path}?all")
        if is_as_shown(asked, plan):
            return _confirm(request, opened, plan)
        messages.warning(request, _("You changed something, so nothing was imported yet. Check the preview again."))
    batches.change_upload(request.user, opened.upload.pk, asked.encode())
    return HttpResponseRedirect(request.path + "?all" * ("all" in request.POST))


def _confirm(request: DeskRequest, opened: _Opened, plan: Plan) -> HttpResponse:
    if earlier := plan.repeats():
        opened.forget()
        return done(request, _("This file was imported before, so nothing has changed."), address("import", earlier.pk))
    batch = runner.begin(plan, in_background=True)
    opened.forget()
    return HttpResponseRedirect(address("import", batch.pk))


@admin_view(Ability.PROPOSE)
def problems(request: DeskRequest, upload_id: int) -> HttpResponse:
    opened = _Opened(request.user, upload_id)
    if not (plan := opened.plan()):
        raise Refused(opened.obstacle)
    return problems_download(plan.problems, "problems.xlsx")


@admin_view(Ability.PROPOSE, post_only=True)
def discard(request: DeskRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, id=upload_id, added_by=request.user)
    batches.drop_upload(request.user, upload)
    remove(upload.file_id)
    return done(request, _("The upload was discarded."), address("imports"))
