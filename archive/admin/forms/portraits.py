"""The form that adds a portrait, or corrects what is said of one."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.models import SourceKind
from archive.preservation.images import Picture, limits, read_picture
from archive.values.portraits import ADULT, CHILD, Caption
from archive.values.wording import LINE_LIMIT, language_tag, required

from .inputs import errors_on, line, reason, tick
from .sources import CitingForm

_ACCEPT = "image/jpeg,image/png,image/webp,image/heic,image/heif,.heic,.heif"


class CaptionForm(forms.Form):
    """What is said of a picture, wherever it comes from."""

    alt = line(
        _("What does it show?"),
        _("Read aloud to those who cannot see it: “Ines laughing, in a yellow raincoat”."),
        required=True,
    )
    credit = line(_("Credit"), _("Public. Who made it or lent it: “Photograph from her family”."), required=True)
    rights = line(
        _("Rights"), _("Public. Why it may be shown: “By permission”, “Public domain”, “CC BY 4.0”."), required=True
    )
    language = line(
        _("Language of these words"), _("A code such as en, es or ar."), limit=20, attrs={"list": "languages"}
    )

    def __init__(self, *arguments: Any, stage: str, correcting: Caption | None = None, **options: Any) -> None:
        """`stage` is what the sources tell of the person: CHILD, ADULT or nothing."""
        super().__init__(*arguments, **options)
        self.stage, self.correcting = stage, correcting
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
        return data

    def caption(self) -> Caption:
        data, before = self.cleaned_data, self.correcting.shows if self.correcting else ""
        if self.stage == ADULT:
            shows = CHILD if data["shows_a_child"] else ADULT if before == ADULT else ""
        else:
            shows = data.get("shows", before)
        return Caption(data["alt"], data["credit"], data["rights"], data["language"], shows)


class PortraitForm(CaptionForm, CitingForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.ready: Picture | None = None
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

    def portrait_inputs(self) -> list[forms.BoundField]:
        names = ("picture", "alt", "credit", "rights", "language", "shows", "shows_a_child")
        return [self[name] for name in names if name in self.fields]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("picture") is not None:
            with errors_on(self, "picture"):
                self.ready = read_picture(data["picture"])
        return data
