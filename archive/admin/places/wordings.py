"""Say which place a source's wording means: for one wording, for those in doubt by groups, or for all that are not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django import forms
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.people.lists import listed
from archive.admin.shared.counts import about_count
from archive.admin.shared.inputs import form_of, reason
from archive.admin.shared.pickers import PlacePicker, place_labels
from archive.admin.sources.forms import DeskForm
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.places.links import accept_links, link_wordings, links_visible_to, unlink_wordings
from archive.curation.transactions import writing
from archive.models import Ability, Claim, LinkState, PersonLabel, PlaceLink, State, User
from archive.values.facts import OPEN, REVIEWED

NAMES_AT_ONCE = 15
ACCEPTED_AT_ONCE = 2000
_ROWS_AT_ONCE = 300


@dataclass(frozen=True, slots=True)
class WordingLine:
    link: PlaceLink
    facts: int
    place: str  # The label of the place that it is linked to, or that is proposed for it.


def wording_lines(links: Sequence[PlaceLink]) -> list[WordingLine]:
    claims = Claim.objects.filter(link_key__in=[each.key for each in links], state__in=OPEN)
    uses = dict(claims.values_list("link_key").annotate(Count("id")))
    labels = place_labels({each.place_id for each in links if each.place_id})
    return [WordingLine(each, uses.get(each.key, 0), labels.get(each.place_id or "", "")) for each in links]


def _in_doubt(user: User) -> QuerySet[PlaceLink]:
    said = Claim.objects.filter(link_key=OuterRef("key"), state__in=OPEN)
    return links_visible_to(user).filter(Exists(said), state=LinkState.DOUBTFUL)


def _ready(user: User) -> QuerySet[PlaceLink]:
    """Those not in doubt, of people and events that are published already. A draft's are accepted with it."""
    published = (
        Q(victim__state=State.PUBLISHED)
        | Q(victim__merge__head__state=State.PUBLISHED)
        | Q(event__state=State.PUBLISHED)
    )
    said = Claim.objects.filter(published, link_key=OuterRef("key"), state__in=REVIEWED)
    return links_visible_to(user).filter(Exists(said), state=LinkState.PROPOSED)


def to_decide(user: User) -> dict[str, str]:
    """What admin/places/to_decide.html needs."""
    if not user.may(Ability.REVIEW):
        return {}
    return {"wordings_in_doubt": about_count(_in_doubt(user)), "wordings_ready": about_count(_ready(user))}


class LinkForm(DeskForm):
    how = forms.ChoiceField(
        label=gettext_lazy("What do these words mean, in this source?"),
        widget=forms.RadioSelect,
        choices=[
            ("picked", gettext_lazy("A place that is already here")),
            ("new", gettext_lazy("A new place, named by these words")),
            ("none", gettext_lazy("No one place. Show the words, and link them to nothing")),
        ],
    )
    place = PlacePicker(label=gettext_lazy("Which place"))
    reason = reason(required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("how") == "picked" and not data.get("place") and "place" not in self.errors:
            self.add_error("place", _("Choose the place, or one of the other answers."))
        return data


@admin_view(Ability.REVIEW)
def link(request: DeskRequest, key: str) -> HttpResponse:
    found = get_object_or_404(links_visible_to(request.user).select_related("source"), key=key[:16])

    def save(form: LinkForm) -> HttpResponse:
        data = form.cleaned_data
        if data["how"] == "none":
            unlink_wordings(request.user, [found.key], data["reason"])
            return done(request, _("Saved. These words lead to no place."), back)
        chosen = data["place"].id if data["how"] == "picked" else None
        return done(
            request, _("Linked."), address("place", link_wordings(request.user, [found.key], chosen, data["reason"]))
        )

    back = address("place", found.place_id) if found.place_id else address("places")
    theirs = Claim.objects.filter(link_key=found.key, state__in=OPEN).values("victim")
    initial = {
        "how": "picked" if found.place_id else "none" if found.state == LinkState.REFUSED else "new",
        "place": found.place_id,
    }
    context = {
        "title": _("Which place is meant?"),
        "back": back,
        "wording": wording_lines([found])[0],
        "people": listed(PersonLabel.objects.filter(victim__in=theirs), 10),
    }
    return form_screen(
        request, bound(request, LinkForm, user=request.user, initial=initial), save, context, "places/wording"
    )


@admin_view(Ability.REVIEW)
def doubtful(request: DeskRequest) -> HttpResponse:
    waiting = _in_doubt(request.user).filter(name_key__gt=request.GET.get("after", "")[:16]).order_by("name_key")
    names = list(waiting.values_list("name_key", flat=True).distinct()[:NAMES_AT_ONCE])
    links = waiting.filter(name_key__in=names).select_related("source").order_by("name_key", "place", "key")
    lines = wording_lines(list(links[:_ROWS_AT_ONCE]))

    def save(_form: forms.Form) -> HttpResponse:
        answers = {each.link: request.POST.get(f"link-{each.link.key}", "") for each in lines}
        with writing(request.user, Ability.REVIEW):
            for each, answer in answers.items():
                if answer == "none":
                    unlink_wordings(request.user, [each.key])
                elif answer == "new" or (answer and answer == each.place_id):
                    link_wordings(request.user, [each.key], None if answer == "new" else answer)
        return done(
            request, _("Saved."), address("wordings") + (f"?after={names[-1]}" if len(names) == NAMES_AT_ONCE else "")
        )

    context = {
        "title": _("Wordings in doubt"),
        "back": address("places"),
        "groups": [list(same) for _key, same in groupby(lines, lambda each: (each.link.name_key, each.link.place_id))],
    }
    return form_screen(request, bound(request, form_of()), save, context, "places/doubtful")


@admin_view(Ability.REVIEW)
def accept_all(request: DeskRequest) -> HttpResponse:
    ready = _ready(request.user).order_by("name_key", "key")

    def save(_form: forms.Form) -> HttpResponse:
        with writing(request.user, Ability.REVIEW):
            count = accept_links(request.user, list(ready.values_list("key", flat=True)[:ACCEPTED_AT_ONCE]))
        return done(request, _("Wordings linked: %d.") % count, address("places"))

    context = {
        "title": _("Link the wordings that are not in doubt"),
        "back": address("places"),
        "button": _("Link them"),
        "lines": wording_lines(list(ready.select_related("source")[:50])),
        "count": about_count(ready),
        "most": ACCEPTED_AT_ONCE,
    }
    return form_screen(request, bound(request, form_of()), save, context, "places/accept")
