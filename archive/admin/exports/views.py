"""Download the working export or a case file, and upload another archive's export."""

from typing import IO, Any

from django import forms
from django.http import HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.admin.backups.views import as_download, password_input
from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.inputs import form_of, tick
from archive.admin.shared.pagination import keyed
from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.accounts.changes import confirm_password
from archive.exporting.case_files.bundles import write_case_file
from archive.exporting.working import export_to_zip
from archive.importing.archives import runner
from archive.importing.archives.packages import WorkingExport
from archive.importing.archives.plans import Plan
from archive.models import Ability, Action, HistoryEntry, User
from archive.preservation.files.stored_files import store

_PROBLEMS_SHOWN = 20


def _confidential_input(user: User) -> dict[str, forms.Field]:
    hint = _("Only for someone who has the right to know who spoke. This too is entered in the history.")
    asking = tick(_("Include confidential sources and family contacts"), hint)
    return {"confidential": asking} if user.may(Ability.SEE_CONFIDENTIAL) else {}


@admin_view(Ability.ADMINISTER)
def working_export(request: DeskRequest) -> HttpResponse:
    def download(form: forms.Form) -> Any:
        def write(file: IO[bytes]) -> None:
            export_to_zip(request.user, file, confidential=form.cleaned_data.get("confidential", False))

        confirm_password(request.user, form.cleaned_data["password"])
        return as_download(write, f"working-export-{timezone.now().date()}.zip")

    made = HistoryEntry.objects.filter(action=Action.EXPORTED).select_related("actor", "victim__label")
    entries, pager = keyed(request, made, PAGE_SIZE, "-id")
    context = {"title": _("Export the working record"), "button": _("Download"), "entries": entries, **pager}
    form = bound(request, form_of(**_confidential_input(request.user), password=password_input()))
    return form_screen(request, form, download, context, "exports/exports")


@admin_view(Ability.REVIEW)
def case_file(request: DeskRequest, person_id: str) -> HttpResponse:
    record = Record.person(person_id)

    def download(form: forms.Form) -> Any:
        def write(file: IO[bytes]) -> None:
            write_case_file(request.user, record.id, file, confidential=form.cleaned_data.get("confidential", False))

        return as_download(write, f"case-file-{record.id}.zip")

    context = {
        "title": _("Make a case file"),
        "explanation": _(
            "A zip for a lawyer or a family, with a printable account of every fact, its sources, disputes and "
            "decisions, and the sources’ files. It has drafts, private notes and how they died. The names of others "
            "in the archive are taken out where they are private, and it lists what it left out. It cannot know of "
            "people whom the archive does not hold, so read it before you hand it on."
        ),
        "record": record,
        "back": record.url,
        "button": _("Download the case file"),
    }
    return form_screen(request, bound(request, form_of(**_confidential_input(request.user))), download, context)


@admin_view(Ability.ADMINISTER)
def import_archive(request: DeskRequest) -> HttpResponse:
    context: dict[str, Any] = {"title": _("Import another archive"), "back": address("imports"), "button": _("Preview")}

    def save(form: forms.Form) -> HttpResponse | None:
        file = form.cleaned_data["file"]
        plan = Plan(request.user, export := WorkingExport(file))
        plan.check_order()
        if request.POST.get("confirm") == export.sha256:
            batch = runner.begin(plan, file.name, store(file, request.user))
            return HttpResponseRedirect(address("import", batch.pk))
        preview = plan.preview()
        if not preview.changes and (earlier := runner.latest(export)):
            return done(request, _("It has nothing new, so nothing has changed."), address("import", earlier.pk))
        context.update(export=export, preview=preview, passed_over=len(plan.passed_over))
        context.update(results=dict(preview.results), others=dict(preview.others), problem_count=len(preview.problems))
        context["problems"] = preview.problems[:_PROBLEMS_SHOWN]
        return None

    hint = _("The zip that its desk gave, or a zip of the folder that export_working wrote.")
    form = bound(request, form_of(file=forms.FileField(label=_("Its working export"), help_text=hint)))
    return form_screen(request, form, save, context, "exports/import_archive")
