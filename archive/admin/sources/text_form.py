"""A source's text: pasted, or from a file."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.admin.shared.inputs import errors_on, paragraph
from archive.curation.sources.records import add_text
from archive.models import User
from archive.preservation.captures.copies import Copy, read_copy
from archive.preservation.captures.texts import LARGEST_FILE, LONGEST_TEXT, paragraphs_of
from archive.values.errors import BadValue


class TextForm(forms.Form):
    pasted = paragraph(
        _("Its text"),
        _("Private. Paste it here to read it beside the form and quote from it."),
        limit=LONGEST_TEXT,
        rows=6,
    )
    file = forms.FileField(
        label=_("Or its file"),
        required=False,
        help_text=_("Text, HTML, PDF or WARC, up to %d MB. It is kept unaltered, and private.") % (LARGEST_FILE >> 20),
    )
    text = ""
    copy = Copy()

    def clean(self) -> dict[str, Any]:
        super().clean()
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted", "")
        with errors_on(self, "file" if file else "pasted"):
            if file and file.size > LARGEST_FILE:
                raise BadValue(_("The file is larger than the limit of %d MB.") % (LARGEST_FILE >> 20))
            self.copy = read_copy(file.read(), file.name) if file else Copy()
            # Pasted text wins, so that a scan can be kept with its transcript.
            self.text = paragraphs_of(pasted) or self.copy.text
        return self.cleaned_data

    def save_text(self, user: User, source_id: str) -> bool:
        """Returns whether there was anything to save."""
        file = self.cleaned_data["file"]
        if file or self.text:
            add_text(user, source_id, self.text, file, file.name if file else "", self.copy)
        return bool(file or self.text)
