"""Type, import, correct or translate a text beside its player or its page."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.shared.inputs import errors_on, paragraph
from archive.admin.shared.records import Record
from archive.admin.sources.text_form import language_input
from archive.admin.views import DeskRequest, admin_view, bound, done, form_screen
from archive.curation.media.transcripts import Sheet, save_text
from archive.curation.transactions import require
from archive.models import Ability, Source
from archive.preservation.captures.texts import LONGEST_TEXT
from archive.preservation.media.subtitles import text_in
from archive.values.locators import Spot
from archive.values.words.numbers import whole_number

from .viewers import viewer_of


class TranscriptForm(forms.Form):
    typed = paragraph(gettext_lazy("The text"), limit=LONGEST_TEXT, rows=18)
    file = forms.FileField(
        label=gettext_lazy("Or import it"),
        required=False,
        help_text=gettext_lazy("WebVTT, SRT or plain text. It takes the place of the text above."),
    )
    language = language_input(gettext_lazy("A code such as en, es or ar."))
    began_from = forms.CharField(widget=forms.HiddenInput, required=False)

    def clean(self) -> dict[str, Any]:
        if file := self.cleaned_data.get("file"):
            with errors_on(self, "file"):
                self.cleaned_data["typed"] = text_in(file)
        return self.cleaned_data


@admin_view(Ability.PROPOSE)
def edit(request: DeskRequest, source_id: str) -> HttpResponse:
    record, source = Record.source(source_id, request.user), Source.objects.get(id=source_id)
    number, page = (whole_number(request.GET.get(each, "")) or 0 for each in ("file", "page"))
    file = get_object_or_404(source.files, number=number, set_aside=False) if number else None
    viewer = viewer_of(file, Spot(page=page)) if file else None
    sheet = Sheet(source, file, viewer.page_number if viewer else 0, "translation" in request.GET)
    if not sheet.may_be_edited_by(request.user):
        require(request.user, Ability.REVIEW)
    text, back = sheet.text(), f"{record.url}?{urlencode({'at': viewer.locator or 'file 1' if viewer else ''})}"
    has_next = bool(viewer and viewer.after and sheet.page_of(text))

    def save(form: TranscriptForm) -> HttpResponse:
        data = form.cleaned_data
        save_text(request.user, sheet, data["typed"], data["language"], data["began_from"])
        if "go_on" not in request.POST:
            return done(request, _("Saved."), back)
        query = request.GET.copy()
        query["page"] = str(sheet.page + has_next)
        return done(request, _("Saved."), f"{request.path}?{query.urlencode()}")

    language = text.language if text else "" if sheet.translation or not file else file.language
    initial = {"typed": sheet.typed(text), "language": language, "began_from": sheet.mark(text)}
    form = bound(request, TranscriptForm, initial=initial)
    if file and file.is_recording:
        form.fields["typed"].help_text = _("Begin each line with the time at which it is said, like [00:01:05].")
    original = replace(sheet, translation=False)
    titles = (_("Translate the text"), _("Its transcript") if file and file.is_recording else _("Its text"))
    context = {
        "title": titles[not sheet.translation],
        "record": record,
        "back": back,
        "viewer": viewer,
        "has_next": has_next,
        "original": original.typed(original.text()) if sheet.translation else "",
        "machine_read": bool(text and sheet.page in text.machine_pages),
    }
    return form_screen(request, form, save, context, "media/transcript")
