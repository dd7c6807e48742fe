"""The memorial's look and licence, and clearing a source's stored copy for readers."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import form_of, line, paragraph, reason, tick
from archive.admin.shared.records import Record, act
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.site import appearance
from archive.curation.transactions import writing
from archive.models import Ability, ArchiveSettings, Source
from archive.preservation.images.logos import limits
from archive.public.build.copies import WhyPrivate, stored_copies, why_private
from archive.values.errors import Refused
from archive.values.licences import LICENCES


@admin_view(Ability.ADMINISTER)
def look(request: DeskRequest) -> HttpResponse:
    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        with writing(request.user, Ability.ADMINISTER):
            appearance.change_presentation(request.user, **{key: data[key] for key in ("licence", "terms", "accent")})
            if data["logo"] or data.get("no_logo"):
                appearance.change_logo(request.user, data["logo"])
        return done(request, _("Saved."), address("look"))

    current = ArchiveSettings.load()
    form_class = form_of(
        logo=forms.FileField(label=_("Logo"), help_text=limits(), required=False),
        **({"no_logo": tick(_("Take the present logo away"))} if current.logo_id else {}),
        accent=line(
            _("Colour of links"),
            _("Such as #17466f. It is made darker or lighter where it would be hard to read."),
            limit=20,
        ),
        licence=forms.ChoiceField(
            label=_("Licence"),
            help_text=_("What others may do with the data. They keep that right for copies made before you change it."),
            choices=[("", _("None: they must ask")), *((key, each.name) for key, each in LICENCES.items())],
            required=False,
        ),
        terms=paragraph(_("Your own terms"), _("Shown with the licence, or in place of one."), limit=2000),
    )
    form = bound(request, form_class, initial={key: getattr(current, key) for key in ("licence", "terms", "accent")})
    return form_screen(request, form, save, {"title": _("Look and licence"), "back": address("settings")})


def _standing(source_id: str, sha256: str | None) -> str:
    if not sha256:
        return _("The copy is private. Readers see only its fingerprint.")
    if (why := why_private(source_id, sha256)) is WhyPrivate.PEOPLE:
        return _("It is cleared, but not offered: it speaks of someone who is not public, or whose family has wishes.")
    if why is WhyPrivate.PROTECTED:
        return _("It is cleared, but not offered: it holds a protected name, or has no text by which we can tell.")
    return _("It is cleared: readers can download it from the source’s public page.")


@admin_view(Ability.REVIEW)
def clear(request: DeskRequest, source_id: str) -> HttpResponse:
    record, cleared = Record.source(source_id, request.user), Source.objects.get(id=source_id).cleared_file_id
    if not (copies := stored_copies(source_id)):
        raise Refused(_("This source has no stored file. Add one under “Add its text or files”."))

    def do(data: dict[str, Any]) -> str:
        appearance.clear_copy(request.user, source_id, data["file"] or None, data["reason"])
        return _standing(source_id, data["file"])

    warning = _(
        "A cleared file is given out whole, with every column, address and hidden detail in it. Read all of it first, "
        "and be sure that you have the right to share it."
    )
    return act(
        request,
        record,
        do,
        {"title": _("May readers have the stored copy?"), "explanation": f"{_standing(source_id, cleared)} {warning}"},
        file=forms.ChoiceField(
            label=_("Readers may download"),
            choices=[("", _("Nothing")), *copies.items()],
            initial=cleared or "",
            widget=forms.RadioSelect,
            required=False,
        ),
        reason=reason(_("Why may it be shared?"), required=False),
    )
