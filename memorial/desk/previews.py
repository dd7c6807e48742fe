"""The exact public page of a person, an event or a place, built now and shown to moderators alone."""

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, address, admin_view, screen
from archive.models import Ability
from archive.public import read
from archive.public.build.preview import preview_event, preview_person, preview_place
from memorial.pages import responses
from memorial.pages.events.event import event_page_context
from memorial.pages.people.person import person_context
from memorial.pages.places.views import place_page_context


@admin_view(Ability.PROPOSE)
def preview(request: DeskRequest, kind: str, record_id: str) -> HttpResponse:
    """With ?waiting, as the page will be once the facts that wait for review have been accepted."""
    record, site, accepting = Record.of(kind, record_id), read.site(), "waiting" in request.GET
    if kind == "event":
        context = event_page_context(site, *preview_event(record_id, accepting=accepting))
    elif kind == "place":
        context = place_page_context(site, *preview_place(record.id, accepting=accepting))
    elif built := preview_person(record_id, accepting=accepting):
        context = person_context(*built, lambda _person, image, width: address("portrait_image", image, width))
    else:
        refusal = _("A page needs a name, or a source’s word that it is not known, and what happened to the person.")
        about = {"title": _("There is no page to show yet"), "refusal": refusal, "record": record}
        return _framable(screen(request, "shared/refused", about), "default-src 'self'; frame-ancestors 'self'")
    notice = _("A preview, with the facts that are waiting for review.") if accepting else _("A preview.")
    context["public_path"] = reverse(kind, args=[record_id])
    response = responses.page(site, kind, {**context, "preview": notice, "preview_back": record.url})
    return _framable(response, responses.CONTENT_POLICY.replace("frame-ancestors 'none'", "frame-ancestors 'self'"))


def _framable(response: HttpResponse, policy: str) -> HttpResponse:
    """Bulk decisions show a few previews in frames."""
    response["Content-Security-Policy"] = policy
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response
