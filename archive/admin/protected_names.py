"""The names that an event's public material must never show."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.curation import protecting
from archive.models import Ability, ProtectedName

from .forms.facts import names_to_protect
from .forms.inputs import reason
from .records import Record, act
from .views import DeskRequest, page


@page("events/<str:event_id>/protect/", "event_protect", Ability.PROPOSE)
def protect(request: DeskRequest, event_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        protecting.protect_names(request.user, event_id, data["names"].splitlines())
        return _("Protected. Wherever it stood in public, it now reads “[name withheld]”.")

    explanation = _(
        "It is withheld from the pages of this event, its parts, its people and their sources. A surname alone is "
        "caught too, though someone remembered here who shares it keeps their own name."
    )
    context = {
        "title": _("Protect a name"),
        "explanation": explanation,
        "button": _("Protect"),
        "whatever_changed": True,
    }
    return act(request, Record.event(event_id), do, context, names=names_to_protect(_("Names"), required=True))


@page("protected/<int:name_id>/end/", "protection_end", Ability.REVIEW)
def end(request: DeskRequest, name_id: int) -> HttpResponse:
    name = get_object_or_404(ProtectedName, id=name_id)

    def do(data: dict[str, Any]) -> str:
        protecting.end_protection(request.user, name_id, data["reason"])
        return _("The name is no longer protected.")

    explanation = _("“%s” will appear at once wherever a public quotation, story or title holds it.") % name.spelling
    context = {"title": _("Stop protecting this name?"), "explanation": explanation, "button": _("Stop protecting it")}
    return act(request, Record.event(name.event_id), do, context | {"drastic": True}, reason=reason())
