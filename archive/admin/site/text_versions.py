"""The form for one text's versions in other languages, and the list of the settings' texts that can have them."""

import hashlib

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import errors_on, form_of, line, paragraph
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.site.text_versions import Text, set_versions
from archive.models import Ability, ArchiveSettings, Event, OwnField, Tag
from archive.values.errors import Refused
from archive.values.names.collation import SCRIPTS
from archive.values.site_languages import base_of
from archive.values.text_versions import SETTING_TEXTS

from .languages import name_of


def _label(column: str) -> str:
    words = str(ArchiveSettings._meta.get_field(column).verbose_name)  # type: ignore[union-attr]
    return words[:1].upper() + words[1:]


def _form(request: DeskRequest, text: Text, back: str) -> HttpResponse:
    settings, written = ArchiveSettings.load(), text.written()
    wanted = {*settings.offered_languages.split(", ")} - {base_of(settings.languages.split(", ")[0])} | written.keys()
    seen = hashlib.sha256(repr((text.original, written)).encode()).hexdigest()

    def save(form: forms.Form) -> HttpResponse | None:
        if request.POST.get("seen") != seen:
            raise Refused(_("The original was changed while you had this open. Check each version, and save again."))
        for code, version in dict(form.cleaned_data).items():
            with errors_on(form, code):
                text.checked(version)
        if form.errors:
            return None
        set_versions(request.user, text, form.cleaned_data)
        return done(request, _("Saved."), back)

    kind = paragraph if text.is_long else line
    inputs = {code: kind(name_of(code), limit=text.limit, attrs={"lang": code}) for code in SCRIPTS if code in wanted}
    context = {"title": _("In other languages"), "text": text, "seen": seen, "back": back}
    return form_screen(request, bound(request, form_of(**inputs), initial=written), save, context, "site/versions")


@admin_view(Ability.ADMINISTER)
def of_settings(request: DeskRequest) -> HttpResponse:
    settings = ArchiveSettings.load()
    texts = (Text(settings, column) for column in SETTING_TEXTS if getattr(settings, column))
    rows = [(each, _label(each.column), [name_of(code) for code in each.written()]) for each in texts]
    return screen(request, "site/setting_versions", {"title": _("In other languages"), "rows": rows})


@admin_view(Ability.ADMINISTER)
def of_setting(request: DeskRequest, column: str) -> HttpResponse:
    if column not in SETTING_TEXTS:
        raise Http404
    return _form(request, Text(ArchiveSettings.load(), column), address("settings_versions"))


@admin_view(Ability.PROPOSE)
def of_event(request: DeskRequest, event_id: str) -> HttpResponse:
    return _form(request, Text(get_object_or_404(Event, id=event_id), "title"), address("event", event_id))


@admin_view(Ability.REVIEW)
def of_tag(request: DeskRequest, tag_id: int) -> HttpResponse:
    return _form(request, Text(get_object_or_404(Tag, id=tag_id), "name"), address("fields"))


@admin_view(Ability.REVIEW)
def of_field(request: DeskRequest, key: str) -> HttpResponse:
    return _form(request, Text(get_object_or_404(OwnField, key=key), "label"), address("fields"))
