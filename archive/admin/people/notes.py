"""Private notes and tags, on people and events."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import line, paragraph
from archive.admin.shared.records import Record, act
from archive.admin.views import DeskRequest, admin_view
from archive.curation.claims.proposals import leave_note
from archive.curation.people import tags
from archive.models import Ability


@admin_view(Ability.PROPOSE)
def note(request: DeskRequest, kind: str, record_id: str) -> HttpResponse:
    record = Record.of(kind, record_id)

    def do(data: dict[str, Any]) -> str:
        leave_note(request.user, record.subject, data["text"])
        return _("Your note has been saved.")

    text = paragraph(_("Note"), _("Every moderator can read it. The public never can."), required=True)
    return act(request, record, do, {"title": _("Leave a private note"), "whatever_changed": True}, text=text)


@admin_view(Ability.PROPOSE)
def tag(request: DeskRequest, kind: str, record_id: str) -> HttpResponse:
    record, removing = Record.of(kind, record_id), "remove" in request.POST

    def do(data: dict[str, Any]) -> str:
        (tags.untag if removing else tags.tag)(request.user, record.subject.about, [record_id], data["name"])
        return _("The tag has been removed.") if removing else _("Tagged.")

    name = line(
        _("Tag"), _("A new tag is private until a reviewer makes it public."), limit=tags.TAG_LIMIT, required=True
    )
    inputs = {"name": name} | ({"remove": forms.CharField(widget=forms.HiddenInput)} if removing else {})
    context = {"title": _("Remove a tag") if removing else _("Add a tag"), "whatever_changed": True}
    return act(request, record, do, context, None, **inputs)
