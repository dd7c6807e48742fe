"""Clear a recording or an excerpt for readers, after seeing the words that they will get, and take one down."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.shared.inputs import errors_on, line, paragraph, reason, tick
from archive.admin.shared.records import Record, act
from archive.admin.views import DeskRequest, admin_view, bound, done, form_screen
from archive.curation.media import excerpts
from archive.curation.transactions import writing
from archive.models import Ability, Excerpt, FileKind
from archive.models.mentions import digest_of
from archive.public.build.recordings import KeptBack, describe_recording, why_kept_back
from archive.values.locators import Spot, read_clock

from .files import visible_file
from .standings import WHY_KEPT_BACK
from .viewers import viewer_of


class ClearanceForm(forms.Form):
    start = line(gettext_lazy("From"), gettext_lazy("Like 1:05. Empty for the beginning."), attrs={"data-time": ""})
    end = line(gettext_lazy("To"), gettext_lazy("Empty for the end."), attrs={"data-time": ""})
    sound_only = tick(gettext_lazy("The sound alone"), gettext_lazy("Readers do not see the picture."))
    title = line(
        gettext_lazy("What is it?"),
        gettext_lazy("Public: “Her sister remembers the morning”."),
        limit=excerpts.LINE_LIMIT,
        required=True,
    )
    credit = line(
        gettext_lazy("Credit"),
        gettext_lazy("Public. Who recorded it or lent it, and on what terms."),
        limit=excerpts.LINE_LIMIT,
        required=True,
    )
    consent = paragraph(
        gettext_lazy("The speaker’s consent"),
        gettext_lazy("Private. Who agreed to this being public, how and when. If they have died, who agreed for them."),
        required=True,
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("start", "end"):
            with errors_on(self, name):
                data[name] = read_clock(data[name]) if data.get(name) else None
        return data

    def clearance(self) -> excerpts.Clearance:
        data = self.cleaned_data
        said = data["title"], data["credit"], data["consent"]
        return excerpts.Clearance(*said, data["start"] or 0, data["end"], data.get("sound_only", False))


@admin_view(Ability.REVIEW)
def clear(request: DeskRequest, file_id: int) -> HttpResponse:
    file = visible_file(request.user, file_id)
    record, form = Record.source(file.source_id, request.user), bound(request, ClearanceForm)
    if file.kind != FileKind.VIDEO:
        del form.fields["sound_only"]

    def save(form: ClearanceForm) -> HttpResponse | None:
        """It is saved only with the mark of the very words that it gives."""
        with writing(request.user, Ability.REVIEW):
            draft = excerpts.draft_excerpt(file, form.clearance())
            words, why = describe_recording(draft), why_kept_back(draft)
            assert words
            mark = digest_of(
                repr((draft.start, draft.end, draft.with_picture, words.transcript, words.translation, why))
            )
            if request.POST.get("looked") != mark:
                kept_back = why and why is not KeptBack.NOT_CUT and WHY_KEPT_BACK[why]
                context.update(words=words, looked=mark, kept_back=kept_back, button=_("Clear it for readers"))
                return None
            excerpts.clear_excerpt(request.user, file_id, form.clearance())
        return done(request, _("Cleared."), f"{record.url}#files")

    context: dict[str, Any] = {
        "title": _("Let readers hear this recording"),
        "record": record,
        "back": record.url,
        "viewer": viewer_of(file, Spot()),
        "button": _("Show what readers will get"),
    }
    return form_screen(request, form, save, context, "media/clearing")


@admin_view(Ability.REVIEW)
def end(request: DeskRequest, excerpt_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        excerpts.end_excerpt(request.user, excerpt_id, data["reason"])
        return _("Taken down. Readers can no longer hear it.")

    context = {
        "title": _("Take this recording down?"),
        "explanation": _("It leaves the site at once, with its transcript. Do this if the speaker no longer agrees."),
        "button": _("Take it down"),
        "drastic": True,
        "whatever_changed": True,
    }
    record = Record.source(get_object_or_404(Excerpt, id=excerpt_id).source_id, request.user)
    return act(request, record, do, context, reason=reason())
