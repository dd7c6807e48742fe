"""The form that adds a portrait, or corrects what is said of one."""

import base64
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.admin.shared.inputs import errors_on, line, reason, tick
from archive.admin.sources.forms import CitingForm
from archive.models import SourceKind
from archive.preservation.images.uploads import AS_GIVEN, Framing, Picture, limits, read_picture
from archive.values.types.portraits import ADULT, CHILD, Caption
from archive.values.words.text import LINE_LIMIT, language_tag, required

_ACCEPT = "image/jpeg,image/png,image/webp,image/heic,image/heif,.heic,.heif"
_EDGES = {
    "left": _("Cut from the left, %"),
    "top": _("From the top, %"),
    "right": _("From the right, %"),
    "bottom": _("From the bottom, %"),
}
_LEAST_KEPT = 5  # Hundredths of the width and of the height.


def inline(picture: Picture) -> str:
    """An address that holds the smallest size, for a picture that is not stored yet."""
    return "data:image/jpeg;base64," + base64.b64encode(next(iter(picture.sizes.values()))).decode()


class CaptionForm(forms.Form):
    """What is said of a picture, and how it is framed, wherever it comes from."""

    alt = line(
        _("What does it show?"),
        _("Read aloud to those who cannot see it: “Ines laughing, in a yellow raincoat”."),
        required=True,
    )
    words = line(_("Caption"), _("Public, and may be left out. Who, where and when: “At the harbour fair, 1993”."))
    credit = line(_("Credit"), _("Public. Who made it or lent it: “Photograph from her family”."), required=True)
    rights = line(
        _("Rights"), _("Public. Why it may be shown: “By permission”, “Public domain”, “CC BY 4.0”."), required=True
    )
    language = line(
        _("Language of these words"), _("A code such as en, es or ar."), limit=20, attrs={"list": "languages"}
    )
    turn = forms.TypedChoiceField(
        label=_("Turn"),
        choices=[(0, _("Not at all")), (1, _("To the right")), (3, _("To the left")), (2, _("Upside down"))],
        coerce=int,
        required=False,
    )

    def __init__(self, *arguments: Any, stage: str, correcting: Caption | None = None, **options: Any) -> None:
        """`stage` is what the sources tell of the person: CHILD, ADULT or nothing."""
        super().__init__(*arguments, **options)
        self.stage, self.correcting = stage, correcting
        for edge, label in _EDGES.items():
            self.fields[f"crop_{edge}"] = forms.IntegerField(
                label=label, min_value=0, max_value=100, initial=0, required=False
            )
        if correcting:
            self.initial.update(asdict(correcting), shows_a_child=correcting.shows == CHILD)
        if stage == ADULT:
            self.fields["shows_a_child"] = tick(
                _("The picture shows a child"), _("Them when young, or anyone else under 18. It then needs consent.")
            )
        elif not stage:
            self.fields["shows"] = forms.ChoiceField(
                label=_("Is this a child’s portrait?"),
                help_text=_("No reviewed source gives their age. A child’s portrait is shown only with consent."),
                widget=forms.RadioSelect,
                choices=[
                    (ADULT, _("No: they were 18 or older, and so is everyone in the picture")),
                    (CHILD, _("Yes, or I cannot be sure")),
                ],
                error_messages={"required": _("Say whether this is a child’s portrait.")},
            )

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        for name in ("alt", "credit", "rights"):
            if name in data:
                with errors_on(self, name):
                    required(data[name], LINE_LIMIT)
        with errors_on(self, "language"):
            language_tag(data.get("language", ""))
        if min(self.framing().kept()) < _LEAST_KEPT:
            self.add_error("crop_left", _("That would leave almost nothing of the picture. Cut off less."))
        return data

    def caption_inputs(self) -> list[forms.BoundField]:
        names = ("alt", "words", "credit", "rights", "language", "shows", "shows_a_child")
        return [self[name] for name in names if name in self.fields]

    def framing_inputs(self) -> list[forms.BoundField]:
        return [self["turn"], *(self[f"crop_{edge}"] for edge in _EDGES)]

    def framing(self) -> Framing:
        return Framing(*(self.cleaned_data.get(each.name) or 0 for each in self.framing_inputs()))

    def caption(self) -> Caption:
        data, before = self.cleaned_data, self.correcting.shows if self.correcting else ""
        if self.stage == ADULT:
            shows = CHILD if data["shows_a_child"] else ADULT if before == ADULT else ""
        else:
            shows = data.get("shows", before)
        return Caption(data["alt"], data["credit"], data["rights"], data["language"], shows, data["words"])


class PortraitForm(CaptionForm, CitingForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.ready: Picture | None = None
        self._framed = False
        self.initial.setdefault("kind", SourceKind.PHOTOGRAPH)
        if self.correcting:
            self.fields["reason"] = reason(_("Why is it being corrected?"))
        else:
            self.fields["picture"] = forms.FileField(
                label=_("Picture"),
                help_text=limits(),
                allow_empty_file=True,  # It gets the same refusal as any other file that is no picture.
                widget=forms.FileInput({"accept": _ACCEPT}),
                error_messages={"required": _("Choose the picture.")},
            )

    def unframed(self) -> str:
        """For a form that comes back with a file held, to frame it by."""
        if not self.ready:
            return ""
        return inline(read_picture(self.cleaned_data["picture"]) if self._framed else self.ready)

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("picture") is not None:
            with errors_on(self, "picture"):
                self._framed = not self.errors and self.framing() != AS_GIVEN
                self.ready = read_picture(data["picture"], self.framing() if self._framed else AS_GIVEN)
        return data
