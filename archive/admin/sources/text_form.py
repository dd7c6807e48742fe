"""What a source holds: a text that is pasted, and files of any kind that we take."""

from dataclasses import replace
from typing import Any

from django import forms
from django.conf import settings
from django.urls import reverse_lazy
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from archive.admin.shared.held_files import PREFIX, path_of
from archive.admin.shared.inputs import errors_on, line, paragraph
from archive.curation.media.arrivals import Chosen, sort_out, transcript_for
from archive.curation.media.files import Arrival
from archive.preservation.captures.texts import LONGEST_TEXT, paragraphs_of
from archive.preservation.media.uploads import limits
from archive.values.words.text import language_tag


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    """As Django's manual has it. An empty file gets the same refusal as any other that is unfit."""

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return list(data or ())


def language_input(help_text: Any) -> forms.CharField:
    return line(_("Language"), help_text, limit=40, attrs={"list": "languages"})


def _about_files() -> str:
    return limits() + " " + _("Choose several at once, with any subtitles. They are kept unaltered, and private.")


class TextForm(forms.Form):
    file = FilesField(
        label=_("Its files"),
        required=False,
        help_text=lazy(_about_files, str)(),
        widget=_SeveralFiles({"data-pieces": reverse_lazy("admin:upload_piece")}),
    )
    pasted = paragraph(
        _("Its text"),
        _("Private. Paste it here to read it beside the form and quote from it. With one file, it is its transcript."),
        limit=LONGEST_TEXT,
        rows=6,
    )
    language = language_input(_("A code such as en, es or ar. Scans are read in it, or else in the archive’s own."))
    text = ""  # The source's own.
    arrivals: list[Arrival] = []

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Pieces must all reach one server, and several may share a bucket. A whole form can go to any of them.
        self.fields["file"].widget.attrs["data-whole"] = (200 if settings.MEMORIAL_BUCKET else 8) * 1024 * 1024

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        if f"{PREFIX}file" in self.data and "drop-file" not in self.data and not data["file"]:
            raise forms.ValidationError({"file": _("The files that you sent are no longer here. Choose them again.")})
        with errors_on(self, "language"):
            language_tag(data.get("language", ""))
        with errors_on(self, "file"):
            self.arrivals = sort_out([Chosen(each, each.name, path_of(each)) for each in data["file"]])
        with errors_on(self, "pasted"):
            if (pasted := data.get("pasted", "")) and len(self.arrivals) == 1 and not self.arrivals[0].transcript:
                self.arrivals = [replace(self.arrivals[0], transcript=transcript_for(self.arrivals[0].given, pasted))]
            else:
                self.text = paragraphs_of(pasted)
        return data
