"""Say what is being remembered, and which fields the forms ask about."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.shared.inputs import form_of
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.site.hidden_fields import choose_occasion, hidden_fields
from archive.models import Ability, ArchiveSettings
from archive.values.occasions import HIDEABLE, OCCASIONS


def occasion_input() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=gettext_lazy("What is being remembered?"),
        help_text=gettext_lazy("The forms then leave out what does not apply. You can change this later."),
        choices=[(key, each.label) for key, each in OCCASIONS.items()],
        widget=forms.RadioSelect,
        required=False,
    )


@admin_view(Ability.ADMINISTER)
def occasion(request: DeskRequest) -> HttpResponse:
    current = ArchiveSettings.load().occasion

    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        by_hand = data["occasion"] == current or "shown" in form.changed_data
        unticked = {each.key for each in HIDEABLE} - set(data["shown"])
        choose_occasion(request.user, data["occasion"], unticked if by_hand else None)
        staying = unticked - hidden_fields() if by_hand else set()
        words = _("Saved. A field that holds facts is still shown.") if staying else _("Saved.")
        return done(request, words, address("occasion"))

    shown = forms.MultipleChoiceField(
        label=_("The forms ask about"),
        help_text=_(
            "Leave these alone to have the usual ones for your answer above. A field that holds facts is always shown."
        ),
        choices=[(each.key, each.label) for each in HIDEABLE],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    hidden = hidden_fields()
    initial = {"occasion": current, "shown": [each.key for each in HIDEABLE if each.key not in hidden]}
    form = bound(request, form_of(occasion=occasion_input(), shown=shown), initial=initial)
    return form_screen(request, form, save, {"title": _("What the forms ask"), "back": address("settings")})
