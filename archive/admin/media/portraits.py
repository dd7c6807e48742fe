"""Portraits at the desk: adding and correcting one, recording consent, and the images that only moderators see."""

import io
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from archive.admin.claims.reviews import claim_and_record
from archive.admin.claims.sheet import lines_of
from archive.admin.shared.inputs import reason
from archive.admin.shared.records import Record, act, unchanged
from archive.admin.sources.forms import carried_over
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.claims import reviews
from archive.curation.claims.proposals import Says
from archive.curation.media import portraits
from archive.curation.transactions import writing
from archive.models import Ability, PortraitImage, PortraitSize
from archive.models.duplicates import group_of
from archive.preservation.files.held_files import leaving_no_files
from archive.preservation.files.stored_files import read_stored
from archive.preservation.images.uploads import AS_GIVEN, read_picture
from archive.public.build.portraits import stage_of_life
from archive.values.types.portraits import Portrait

from .forms import PortraitForm, inline

_ANCHOR = "#field-portrait"


def _stage(record: Record) -> str:
    return stage_of_life(record.data)


@admin_view(Ability.PROPOSE)
def add(request: DeskRequest, person_id: str) -> HttpResponse:
    record, user = Record.person(person_id), request.user

    def save(form: PortraitForm) -> HttpResponse | None:
        if form.ready is None:
            return None
        context["picture"] = inline(form.ready)
        with leaving_no_files(form.ready), writing(user, Ability.PROPOSE):
            claim_id = portraits.add_portrait(user, person_id, form.ready, form.caption(), form.citation())
            accepted = reviews.review_own(user, [claim_id]).changed
        message = _("Saved.") if accepted else _("Saved. The portrait waits for another moderator.")
        return done(request, message, record.url + _ANCHOR)

    # A picture seldom comes from the source that was last read, so that one is not carried over.
    initial = {"how": "picked", "source": request.GET["source"]} if request.GET.get("source") else {"how": "new"}
    form = bound(request, PortraitForm, user=user, stage=_stage(record), initial=initial)
    context: dict[str, Any] = {"title": _("Add a portrait"), "record": record, "back": record.url}
    if any(each.field.key == "portrait" for each in record.data.statements):
        context["explanation"] = _("The first picture is their portrait. Others are shown below, under “Photographs”.")
    context["unframed"] = cache(form.unframed)
    return form_screen(request, form, save, context, "media/portrait_form")


@admin_view(Ability.PROPOSE)
def correct(request: DeskRequest, claim_id: int) -> HttpResponse:
    _claims, record = claim_and_record(claim_id)
    seen, line = record.seen, next(each for each in lines_of(record, request.user) if each.statement.id == claim_id)
    old = line.statement.value
    if not isinstance(old, Portrait):
        raise Http404

    def save(form: PortraitForm) -> HttpResponse:
        picture = None
        if form.framing() != AS_GIVEN:
            picture = read_picture(io.BytesIO(portraits.largest_size(old.image_id)), form.framing())
            context["picture"] = inline(picture)
        with leaving_no_files(picture) if picture else nullcontext(), unchanged(request, record):
            value = replace(portraits.reframe(request.user, old, picture) if picture else old, caption=form.caption())
            says = Says(
                "portrait",
                value,
                carried_over(line.statement, value, form.citation()),
                corrects=claim_id,
                reason=form.cleaned_data["reason"],
            )
            accepted = reviews.propose_and_review(request.user, [(record.subject, says)]).changed
        message = _("Corrected.") if accepted else _("Saved. The correction waits for another moderator.")
        return done(request, message, record.url + _ANCHOR)

    form = bound(
        request,
        PortraitForm,
        user=request.user,
        stage=_stage(record),
        correcting=old.caption,
    )
    form.offer_same_source(line.statement, line.source)
    context = {"title": _("Correct a portrait"), "record": record, "back": record.url, "seen": seen, "line": line}
    context["unframed"] = address("portrait_image", old.image_id, old.sizes[0].width)
    return form_screen(request, form, save, context, "media/portrait_form")


@admin_view(Ability.REVIEW)
def consent(request: DeskRequest, image_id: str) -> HttpResponse:
    image = get_object_or_404(PortraitImage, id=image_id)
    record, theirs = Record.person(image.victim_id), PortraitImage.objects.filter(victim__in=group_of(image.victim_id))

    def do(data: dict[str, Any]) -> str:
        images = theirs if data["given"] == "none" else theirs.filter(id=image_id)
        portraits.record_portrait_consent(request.user, images, data["given"] == "yes", data["how"])
        return _("Recorded.")

    answers = [("yes", _("They agree to this picture being shown")), ("no", _("They do not, or no longer"))]
    if theirs.count() > 1:
        answers.append(("none", _("They want none of this person’s pictures shown")))
    lines = [each for each in lines_of(record, request.user) if each.portrait and each.portrait.image_id == image_id]
    context = {
        "title": _("Record consent for a portrait"),
        "explanation": _(
            "Ask a parent, a guardian or the closest family, or the person themselves if they are living and now an "
            "adult. Consent is for this picture alone. If it ends, the picture leaves the public page at once."
        ),
        "line": max(lines, key=lambda each: each.stands, default=None),
        "anchor": _ANCHOR,
        "whatever_changed": request.POST.get("given") in ("no", "none"),
    }
    return act(
        request,
        record,
        do,
        context,
        given=forms.ChoiceField(label=_("What did they say?"), choices=answers, widget=forms.RadioSelect),
        how=reason(_("Who told you, how and when?")),
    )


@admin_view(Ability.PROPOSE)
def image(request: DeskRequest, image_id: str, width: int) -> HttpResponse:
    """For thumbnails and previews, whether or not the public may see it."""
    size = get_object_or_404(PortraitSize.objects.select_related("file"), image=image_id, width=width)
    return HttpResponse(read_stored(size.file), content_type="image/jpeg")


@admin_view(Ability.PROPOSE)
def original(request: DeskRequest, image_id: str) -> HttpResponse:
    found = get_object_or_404(PortraitImage, id=image_id)
    response = HttpResponse(portraits.original_of(request.user, found), content_type="application/octet-stream")
    response["Content-Disposition"] = str(content_disposition_header(True, f"portrait-{found.id}.{found.extension}"))
    return response
