"""Record that someone else in the archive is a person's relative."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.claims.entry import entry_screen
from archive.admin.claims.reviews import outcome_words
from archive.admin.shared.records import Record
from archive.admin.sources.forms import CitingForm
from archive.admin.views import DeskRequest, admin_view, bound, done
from archive.curation.people.following_ties import confirm_tie, decline_tie
from archive.curation.people.relatives import relate
from archive.curation.transactions import writing
from archive.models import Ability
from archive.values.types.relatives import RELATIONS, Relative

from .lists import Choice, listed

OFFERED = 20


class RelativeForm(CitingForm):
    relative = forms.ChoiceField(label=gettext_lazy("Who"), widget=forms.RadioSelect)
    relation = forms.ChoiceField(label=gettext_lazy("They are this person’s"), choices=[("", ""), *RELATIONS.items()])

    def __init__(self, *arguments: Any, people: list[tuple[str, str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["relative"].choices = people  # type: ignore[attr-defined]


@admin_view(Ability.PROPOSE)
def add(request: DeskRequest, person_id: str) -> HttpResponse:
    record, query = Record.person(person_id), request.GET.get("q", "").strip()[:200]
    found = listed(Choice(q=query).labels(request.user).exclude(victim=person_id), OFFERED) if query else []
    people = [(each.label.victim_id, each.with_details) for each in found]

    def save(form: RelativeForm) -> HttpResponse:
        relative = Relative(form.cleaned_data["relative"], form.cleaned_data["relation"])
        with writing(request.user, Ability.PROPOSE):
            result = relate(request.user, person_id, relative, form.citation())
        return done(request, outcome_words(result, _("Saved, for both of them.")), f"{record.url}#field-relative")

    form = bound(
        request,
        RelativeForm,
        user=request.user,
        people=people,
        initial={"source": request.GET.get("source") or request.session.get("source")},
    )
    context = {
        "title": _("Add family who are also remembered here"),
        "record": record,
        "back": record.url,
        "query": query,
        "found": people,
    }
    return entry_screen(request, form, save, context, "people/relative_form")


@admin_view(Ability.PROPOSE, post_only=True)
def follows(request: DeskRequest, person_id: str, other_id: str) -> HttpResponse:
    """Answer whether a tie that seems to follow from others is so."""
    record = Record.person(person_id)
    if request.POST.get("answer") == "yes":
        words = outcome_words(confirm_tie(request.user, record.id, other_id), _("Saved, for both of them."))
    else:
        decline_tie(request.user, record.id, other_id)
        words = _("It will not be proposed again.")
    return done(request, words, f"{record.url}#field-relative")
