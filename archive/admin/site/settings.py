"""The archive's settings, its own fields, and the list of its tags."""

from typing import Any

from django import forms
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.inputs import errors_on, form_of, line, paragraph, tick
from archive.admin.shared.pagination import numbered
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.families.mail_notices import addresses_in
from archive.curation.pages.versions import checked_markdown
from archive.curation.site import settings as site_settings
from archive.curation.transactions import writing
from archive.models import Ability, Action, ArchiveSettings, HistoryEntry, OwnField, Tag
from archive.models.site import LONGEST_WAIT, OWN_TYPES
from archive.values.errors import Refused
from archive.values.subjects import SUBJECT_COLUMNS
from archive.values.text_versions import IN_MARKDOWN

from .languages import checked_codes, site_language_choices, what_readers_see


class SettingsForm(forms.Form):
    name = line(gettext_lazy("Name of the memorial"), limit=120, required=True)
    introduction = paragraph(
        gettext_lazy("Introduction"), gettext_lazy("A few sentences for the home page."), limit=2000
    )
    inclusion_rule = paragraph(gettext_lazy("Who is remembered here"))
    method = paragraph(
        gettext_lazy("How you work"), gettext_lazy("The About page adds this to the rules in force."), limit=20_000
    )
    contact = line(
        gettext_lazy("How to reach the moderators"),
        gettext_lazy("Public. Families need it to ask for a correction or a removal."),
        limit=300,
    )
    support = paragraph(gettext_lazy("Where to find support"), gettext_lazy("Helplines and local services."))
    languages = line(
        gettext_lazy("Languages"),
        gettext_lazy("Codes such as “en, ar”, which forms then offer. The first is the language of the texts above."),
        limit=200,
        required=True,
    )
    offered_languages = forms.MultipleChoiceField(
        label=gettext_lazy("Languages that readers can choose"),
        help_text=gettext_lazy("The site’s own words in each are model-made. A static copy has every page in each."),
        choices=site_language_choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    waiting_days = forms.IntegerField(
        label=gettext_lazy("Waiting period, in days"),
        help_text=gettext_lazy("So that families hear before the public does."),
        min_value=0,
        max_value=LONGEST_WAIT,
    )
    second_review = tick(
        gettext_lazy("Every fact needs a second person’s review"),
        gettext_lazy("Nobody can then accept what they entered themselves. Pages already public stay so."),
    )
    sender_days = forms.IntegerField(
        label=gettext_lazy("Days for which a sender’s details are kept"),
        help_text=gettext_lazy("From when their letter is dealt with. The form tells them."),
        min_value=1,
        max_value=LONGEST_WAIT,
        required=False,
    )
    notices_to = line(
        gettext_lazy("Who is told of new letters by mail"),
        gettext_lazy("Mail addresses, with commas between. It needs a mail server (MEMORIAL_SMTP_URL)."),
        limit=1000,
    )

    def clean_sender_days(self) -> int:
        return int(self.cleaned_data["sender_days"] or self.initial["sender_days"])

    def clean_offered_languages(self) -> str:
        return ", ".join(self.cleaned_data["offered_languages"])

    def clean_notices_to(self) -> str:
        typed = self.cleaned_data["notices_to"].replace(",", " ").split()
        if wrong := [each for each in typed if not addresses_in(each)]:
            raise forms.ValidationError(_("“%s” is not a mail address.") % wrong[0])
        return ", ".join(typed)

    def clean(self) -> dict[str, Any]:
        for key in (each for each in IN_MARKDOWN if each in self.changed_data and each in self.cleaned_data):
            with errors_on(self, key):
                self.cleaned_data[key] = checked_markdown(self.cleaned_data[key])
        with errors_on(self, "languages"):
            self.cleaned_data["languages"] = checked_codes(self.cleaned_data.get("languages", ""))
        return self.cleaned_data


@admin_view(Ability.ADMINISTER)
def settings(request: DeskRequest) -> HttpResponse:
    changes = HistoryEntry.objects.filter(action=Action.SETTINGS_CHANGED, source=None, **dict.fromkeys(SUBJECT_COLUMNS))

    def last_change() -> int:
        return int(changes.aggregate(last=Max("id"))["last"] or 0)

    def save(form: SettingsForm) -> HttpResponse:
        with writing(request.user, Ability.ADMINISTER):
            if request.POST.get("seen") != str(last_change()):
                raise Refused(_("The settings were changed while you had them open. Saving again will replace that."))
            site_settings.change_settings(request.user, form.cleaned_data)
        return done(
            request,
            " ".join([_("The settings have been saved."), *what_readers_see(ArchiveSettings.load())]),
            address("index"),
        )

    seen, current = last_change(), ArchiveSettings.load()
    initial = {name: getattr(current, name) for name in SettingsForm.base_fields}
    form = bound(request, SettingsForm, initial=initial | {"offered_languages": current.offered_languages.split(", ")})
    form.fields["languages"].help_text = " ".join([str(form.fields["languages"].help_text), *what_readers_see(current)])
    return form_screen(request, form, save, {"title": _("Settings"), "seen": str(seen)}, "site/settings")


@admin_view(Ability.REVIEW)
def fields_and_tags(request: DeskRequest) -> HttpResponse:
    tags, pager = numbered(request, Tag.objects.order_by("name"), PAGE_SIZE)
    context = {"title": _("Fields and tags"), "fields": OwnField.objects.order_by("id"), "tags": tags, **pager}
    return screen(request, "shared/fields", context)


@admin_view(Ability.ADMINISTER)
def add_field(request: DeskRequest) -> HttpResponse:
    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        site_settings.add_own_field(request.user, data["label"], data["type"], many=data["many"])
        return done(request, _("The field has been added. It is private until a reviewer shows it."), address("fields"))

    form_class = form_of(
        label=line(_("Label"), _("For example “Regiment” or “Grave plot”."), limit=80, required=True),
        type=forms.ChoiceField(label=_("What it holds"), choices=list(OWN_TYPES.items())),
        many=tick(_("A person can have several")),
    )
    return form_screen(
        request, bound(request, form_class), save, {"title": _("Add a field"), "back": address("fields")}
    )


@admin_view(Ability.REVIEW)
def change_field(request: DeskRequest, key: str) -> HttpResponse:
    field = get_object_or_404(OwnField, key=key)

    def save(form: forms.Form) -> HttpResponse:
        site_settings.change_own_field(request.user, key, **form.cleaned_data)
        return done(request, _("Saved."), address("fields"))

    form_class = form_of(
        label=line(_("Label"), limit=80, required=True),
        public=tick(_("Show it on public pages"), _("For every published person who has it, and in downloads.")),
    )
    form = bound(request, form_class, initial={"label": field.label, "public": field.public})
    return form_screen(request, form, save, {"title": _("Change a field"), "back": address("fields")})
