"""Telling readers, in a dated note, that a fact was put right."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import paragraph, reason
from archive.admin.shared.records import act
from archive.admin.views import DeskRequest, admin_view
from archive.curation.claims import corrections
from archive.models import Ability, Correction

from .reviews import about_claim, claim_and_record


@admin_view(Ability.REVIEW)
def announce(request: DeskRequest, claim_id: int) -> HttpResponse:
    _claims, record = claim_and_record(claim_id)

    def do(data: dict[str, Any]) -> str:
        corrections.publish_correction(request.user, claim_id, data["text"])
        return _("The correction is on their page, and in the list of corrections.")

    explanation = _(
        "Readers see today’s date, then the fact above, then your note. Repeat the mistake only if a reader needs it: "
        "a bare contradiction is what hoaxers use against families."
    )
    about = about_claim(request, record, claim_id, _("Publish a correction"), explanation, _("Publish the correction"))
    hint = _("Public. “An early report gave another age. The coroner’s record settles it.”")
    return act(
        request, record, do, about, text=paragraph(_("Your note"), hint, limit=corrections.NOTE_LIMIT, required=True)
    )


@admin_view(Ability.REVIEW)
def remove(request: DeskRequest, correction_id: int) -> HttpResponse:
    correction = get_object_or_404(Correction, id=correction_id)

    def do(data: dict[str, Any]) -> str:
        corrections.remove_correction(request.user, correction_id, data["reason"])
        return _("The correction is no longer shown.")

    context = {"title": _("Take this correction down?"), "explanation": correction.text, "button": _("Take it down")}
    return act(
        request, claim_and_record(correction.settled_id)[1], do, context | {"whatever_changed": True}, reason=reason()
    )
