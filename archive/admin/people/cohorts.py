"""Put a person in an incident or a household, see who is in one, and give an incident a title."""

from collections import Counter
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.claims.entry import entry_screen, saved_words
from archive.admin.shared.inputs import line, reason
from archive.admin.shared.pagination import keyed
from archive.admin.shared.pickers import EventPicker
from archive.admin.shared.records import Record
from archive.admin.sources.forms import CitingForm, DeskForm
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.claims.proposals import Says
from archive.curation.events.records import TITLE_LIMIT
from archive.curation.people import cohorts
from archive.curation.transactions import writing
from archive.models import Ability, Claim, Event, OwnField, PersonLabel, User
from archive.models.duplicates import MERGED, group_of, heads_of, with_heads
from archive.public import read
from archive.values.subjects import About
from archive.values.types.cohorts import COHORTS, Cohort, Incident
from archive.values.words.numbers import whole_number

from .cohort_labels import cohorts_in_words, seen_by
from .lists import PAGE_SIZE, Choice, Listed, listed

OFFERED = 20
_TITLES = {"incident": gettext_lazy("Who was with them?"), "household": gettext_lazy("Who did they live with?")}


class CohortForm(CitingForm):
    company = forms.ChoiceField(label=gettext_lazy("With"), widget=forms.RadioSelect)

    def __init__(self, *arguments: Any, offers: list[tuple[str, str]], correcting: bool, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["company"].choices = offers  # type: ignore[attr-defined]
        if correcting:
            self.fields["reason"] = reason()


def _offers(user: User, kind: str, people: list[Listed]) -> list[tuple[str, str]]:
    """For each of them: the cohorts that they are in, and then a new one of just the two."""
    claims = seen_by(user, Claim.objects.filter(victim__in=group_of(*(each.label.victim_id for each in people))))
    rows = list(claims.filter(field=kind).values_list("victim", "value"))
    heads, words = heads_of([id_ for id_, _ in rows]), cohorts_in_words({COHORTS[kind](id_) for _, id_ in rows}, user)
    offers: dict[str, str] = {}
    for each in people:
        for cohort_id in (value for id_, value in rows if heads[id_] == each.label.victim_id):
            whom = {"person": each.with_details, "people": words[COHORTS[kind](cohort_id)]}
            offers.setdefault(f"in-{cohort_id}", _("%(person)s, and all of their group (%(people)s)") % whom)
        offers[f"with-{each.label.victim_id}"] = _("%s, in a new group of the two of them") % each.with_details
    return list(offers.items())


@admin_view(Ability.PROPOSE)
def add(request: DeskRequest, kind: str, person_id: str) -> HttpResponse:
    """With `corrects`, the person is moved out of the one that that claim puts them in."""
    if OwnField.registry().get(About.PERSON, kind).type != kind:
        raise Http404  # The archive had a field of its own by that name first.
    record, query = Record.person(person_id), request.GET.get("q", "").strip()[:200]
    corrects = whole_number(request.GET.get("corrects", ""))
    found = listed(Choice(q=query).labels(request.user).exclude(victim=record.id), OFFERED) if query else []
    offers = _offers(request.user, kind, found) if found else []

    def save(form: CohortForm) -> HttpResponse:
        how, _dash, chosen = form.cleaned_data["company"].partition("-")
        with writing(request.user, Ability.PROPOSE):
            says = Says(kind, COHORTS[kind](chosen), form.citation(), "", corrects, form.cleaned_data.get("reason", ""))
            if how == "in":
                result = cohorts.join(request.user, record.id, says)
            else:
                result = cohorts.bring_together(request.user, record.id, chosen, says)
        request.session["source"] = says.citation.source_id
        return done(request, saved_words(result), f"{record.url}#field-{kind}")

    initial = {"source": request.GET.get("source") or request.session.get("source")}
    form = bound(request, CohortForm, user=request.user, offers=offers, correcting=bool(corrects), initial=initial)
    context = {"title": _TITLES[kind], "record": record, "back": record.url, "query": query, "found": offers}
    return entry_screen(request, form, save, context | {"corrects": corrects}, "people/cohort_form")


def _people_in(cohort: Cohort, user: User) -> Any:
    claims = seen_by(user, Claim.objects.filter(field=cohort.TYPE, value=cohort.cohort_id))
    return PersonLabel.objects.filter(with_heads(claims.values("victim"), "victim")).exclude(state=MERGED)


@admin_view(Ability.PROPOSE)
def cohort(request: DeskRequest, kind: str, cohort_id: str) -> HttpResponse:
    if kind not in COHORTS:
        raise Http404
    labels = _people_in(COHORTS[kind](cohort_id), request.user).select_related("event")
    shown, pager = keyed(request, labels, PAGE_SIZE, "sort_key", "victim")
    public = read.People(incident=cohort_id) if kind == "incident" else read.People(household=cohort_id)
    on_page = set(public.among([each.victim_id for each in shown]).values_list("id", flat=True))
    context = {
        "title": _("An incident") if kind == "incident" else _("A household"),
        "kind": kind,
        "cohort_id": cohort_id,
        "people": [(Listed(each), each.victim_id in on_page) for each in shown],
        "is_public": bool(on_page),
        "event": Event.objects.filter(id=cohort_id).first(),
    }
    return screen(request, "people/cohort", context | pager)


class TitleForm(DeskForm):
    title = line(gettext_lazy("Title"), required=True, limit=TITLE_LIMIT)
    parent = EventPicker(label=gettext_lazy("Part of"))


@admin_view(Ability.PROPOSE)
def give_title(request: DeskRequest, cohort_id: str) -> HttpResponse:
    incident = Incident(cohort_id)
    events = Counter(_people_in(incident, request.user).values_list("event", flat=True)[:PAGE_SIZE])
    if not events:
        raise Http404

    def save(form: TitleForm) -> HttpResponse:
        parent = form.cleaned_data["parent"]
        event = cohorts.give_title(request.user, incident, form.cleaned_data["title"], parent and parent.id)
        return done(request, _("Saved. Readers see the title once this is published."), address("event", event.id))

    context = {
        "title": _("Give this incident a title"),
        "explanation": _("It can then have a date, a place and an account, like any event. It keeps its address."),
        "back": address("cohort", "incident", cohort_id),
        "button": _("Save"),
    }
    form = bound(request, TitleForm, user=request.user, initial={"parent": events.most_common(1)[0][0]})
    return form_screen(request, form, save, context)
