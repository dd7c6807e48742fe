"""Say whom a letter is about, where it came through the general form or was sent from the wrong page."""

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.admin.people.lists import Choice, listed
from archive.admin.shared.inputs import form_of
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.families import letters
from archive.matching.mentions.bearers import NameState
from archive.models import Ability, Letter, PersonLabel
from archive.public.build.mentions.lookup import NameLookup

from .letters import letter_for

_OFFERED = 20
_NOBODY = "nobody"


def _named_in(letter: Letter) -> QuerySet[PersonLabel]:
    """Only by a name that their page shows, or that they are listed under: another may be confidential."""
    bearers = NameLookup().named_in(letter.text)
    shown = [each.id for each in bearers if each.state == NameState.SHOWN]
    listed_so = Q(victim__in=[each.id for each in bearers], name__in=[each.spelling for each in bearers])
    return PersonLabel.objects.filter(Q(victim__in=[*shown, letter.victim_id or ""]) | listed_so)


@admin_view(Ability.REVIEW)
def tie(request: DeskRequest, letter_id: int) -> HttpResponse:
    letter, query = letter_for(request, letter_id), request.GET.get("q", "").strip()[:200]
    labels = Choice(q=query).labels(request.user) if query else _named_in(letter)
    found = [(each.label.victim_id, each.with_details) for each in listed(labels, _OFFERED)]

    def save(form: forms.Form) -> HttpResponse:
        letters.tie(request.user, letter_id, form.cleaned_data["person"].replace(_NOBODY, "") or None)
        return done(request, _("Saved."), address("letter", letter_id))

    person = forms.ChoiceField(
        label=_("It is about"),
        help_text=_("If this person is ever erased, the letter and its attachment go with them."),
        choices=[*found, (_NOBODY, _("Nobody who is in the archive"))],
        widget=forms.RadioSelect,
        initial=letter.victim_id,
    )
    context = {"title": _("Whom is this letter about?"), "letter": letter, "query": query, "found": found}
    form = bound(request, form_of(person=person))
    return form_screen(request, form, save, context | {"back": address("letter", letter_id)}, "families/letters/tie")
