"""Import references from Zotero and the like."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import form_of
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.sources.references import import_references
from archive.importing.references import read_references
from archive.models import Ability

_MOST_LISTED = 20


@admin_view(Ability.PROPOSE)
def add(request: DeskRequest) -> HttpResponse:
    def save(form: forms.Form) -> HttpResponse:
        outcome = import_references(request.user, read_references(form.cleaned_data["file"]))
        if left_out := outcome.left_out:
            numbers = ", ".join(str(each.number) for each in left_out[:_MOST_LISTED]) + "…" * (
                len(left_out) > _MOST_LISTED
            )
            messages.warning(request, _("These references of the file have no title, and were left out: %s.") % numbers)
        counts = {"created": len(outcome.created), "unchanged": outcome.unchanged}
        return done(request, _("New sources: %(created)d. Here already: %(unchanged)d.") % counts, address("sources"))

    context = {
        "title": _("Import references"),
        "explanation": _(
            "Export them from Zotero, EndNote, Mendeley or a catalogue. Each becomes a source, unless it is here "
            "already. Attached files are not imported."
        ),
        "button": _("Import"),
        "back": address("sources"),
    }
    file = forms.FileField(label=_("The exported file"), help_text=_("RIS or CSL-JSON."))
    return form_screen(request, bound(request, form_of(file=file)), save, context)
