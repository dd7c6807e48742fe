"""The table of people: its columns and cells, its filters, its saved views, and the spreadsheet that it goes out as."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

from django import forms
from django.http import HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.admin.backups.views import as_download
from archive.admin.shared.inputs import form_of, line, tick
from archive.admin.shared.pagination import keyed
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.people import saved_views
from archive.curation.people.standing_claims import leading, standing_claims, unseen_sources
from archive.exporting.cells import TAGS, column_labels, names_referred_to, tags_of
from archive.exporting.view_sheets import write_view
from archive.models import Ability, Event, OwnField, SavedView, Source, Tag, User
from archive.values.errors import BadValue
from archive.values.facts import ClaimState, Statement
from archive.values.fields import Field
from archive.values.subjects import About

from .cohort_labels import cohort_claims_in_words
from .filters import ANY_FIELD, TESTS, Filter
from .lists import PAGE_SIZE, VIEWS, Choice, Listed, people_chosen, ready_and_held, with_what_is_lacking


@dataclass(frozen=True, slots=True)
class Shown:
    """One value in a cell."""

    words: str
    state: str = ""  # Where it is proposed or disputed.


def _cells(people: Sequence[Listed], columns: Sequence[str], user: User) -> dict[str, list[list[Shown]]]:
    ids = [each.label.victim_id for each in people]
    claims, tags = standing_claims(ids, columns, unseen_sources(user)), tags_of(ids) if TAGS in columns else {}
    told = [each for some in claims.values() for said in some.by_field.values() for each in said]
    names, cohorts = names_referred_to(told), cohort_claims_in_words(told, user)

    def shown(lead: Statement, every: Sequence[Statement]) -> Shown:
        states = {each.state for each in every if each.value.identity() == lead.value.identity()}
        state = next(each for each in (ClaimState.DISPUTED, ClaimState.ACCEPTED, ClaimState.PROPOSED) if each in states)
        return Shown(cohorts.get(lead.id) or names.get(lead.value.store().text) or lead.value.words(), state)

    def cell(id_: str, key: str) -> list[Shown]:
        said = claims[id_].by_field[key]
        return list(map(Shown, tags.get(id_, ()))) if key == TAGS else [shown(each, said) for each in leading(said)]

    return {id_: [cell(id_, key) for key in columns] for id_ in ids}


def _as_asked(request: DeskRequest, choice: Choice, fields: Mapping[str, Field]) -> Choice:
    """With what the form for a new filter, or for the columns, has sent."""
    if "choose" in request.GET:
        return replace(choice, columns=",".join(request.GET.getlist("column")) or "name")
    typed = (request.GET.get(name, "").strip()[:200] for name in ("field", "test", "value", "to"))
    (new := Filter.typed(*typed)).matching(fields, ())
    return replace(choice, filters=(*(each for each in choice.filters if each.parameter != new.parameter), new))


def _narrowed(choice: Choice, user: User, fields: Mapping[str, Field]) -> list[tuple[str, str]]:
    """Each condition in words, with the address of the table without it."""
    titles = {
        "source": Source.all_visible_to(user).filter(id=choice.source).values_list("title", flat=True),
        "event": Event.objects.filter(id=choice.event).values_list("title", flat=True),
        "tag": Tag.objects.filter(id=int(choice.tag or 0)).values_list("name", flat=True),
        "batch": [_("Import %s") % choice.batch],
    }
    found = [
        (title, choice.query(**{key: ""})) for key, some in titles.items() if getattr(choice, key) for title in some
    ]
    return found + [(each.words(fields), choice.query(**{each.parameter: ""})) for each in choice.filters]


@admin_view(Ability.PROPOSE)
def people(request: DeskRequest) -> HttpResponse:
    user, choice, fields = request.user, Choice.read(request.GET), OwnField.registry().of(About.PERSON)
    context: dict[str, Any] = {}
    try:
        if "choose" in request.GET or "test" in request.GET:
            return HttpResponseRedirect(request.path + _as_asked(request, choice, fields).query())
        labels, count = choice.counted(user)
    except BadValue as refusal:
        context["refusal"] = refusal
        labels, count = choice.counted(user) if choice.makes_sense(fields) else (Choice().labels(user).none(), "")
    shown, pager = keyed(request, labels.select_related("event"), PAGE_SIZE, "sort_key", "victim")
    found, offered = [Listed(each) for each in shown], column_labels(fields)
    columns = choice.column_keys(offered)
    groups = ready_and_held(found) if choice.show == "ready" else {"": with_what_is_lacking(found)}
    cells, saved = _cells(found, columns, user), SavedView.all_visible_to(user).order_by("name", "id")
    current = next((each for each in saved if each.parameters == choice.parameters()), None)
    context |= {
        "title": current.name if current else VIEWS[choice.show][0] if choice.show else _("People"),
        "choice": choice,
        "views": [(label, choice.query(show=key), key == choice.show) for key, (label, _q) in VIEWS.items()],
        "saved": [(each, Choice.read(each.parameters).query(), each == current) for each in saved],
        "deletable": current if current and saved_views.may_delete(user, current) else None,
        "narrowed": _narrowed(choice, user, fields),
        "fields": [*((key, each.label) for key, each in fields.items()), (ANY_FIELD, _("Any fact"))],
        "tests": TESTS.items(),
        "offered": [(key, label, key in columns) for key, label in offered.items()],
        "headings": [_("All their names") if key == "name" else offered[key] for key in columns],
        "people": found,
        "groups": {heading: [(each, cells[each.label.victim_id]) for each in some] for heading, some in groups.items()},
        "similar": [] if pager["next"] or "refusal" in context else choice.similar(user),
        "understood": "" if "refusal" in context else choice.understood(user),
        "count": count,
        **pager,
    }
    return screen(request, "people/people", context)


@admin_view(Ability.PROPOSE)
def save_view(request: DeskRequest) -> HttpResponse:
    choice = Choice.read(request.GET)
    back = address("people") + choice.query()

    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        saved_views.save_view(request.user, data["name"], choice.parameters(), shared=data["shared"])
        return done(request, _("The view has been saved."), back)

    hint = _("If you have a view of this name, this one takes its place.")
    asking = form_of(
        name=line(_("Name of the view"), hint, limit=saved_views.NAME_LIMIT, required=True),
        shared=tick(_("Share it with the other moderators")),
    )
    explanation = _("Its filters and columns are kept. Who is in it follows the archive as that changes.")
    context = {"title": _("Save this view"), "explanation": explanation, "back": back}
    return form_screen(request, bound(request, asking), save, context)


@admin_view(Ability.PROPOSE, post_only=True)
def delete_view(request: DeskRequest, view_id: int) -> HttpResponse:
    view = get_object_or_404(SavedView.all_visible_to(request.user), id=view_id)
    saved_views.delete_view(request.user, view)
    return done(request, _("The view is no longer saved."), address("people") + Choice.read(view.parameters).query())


@admin_view(Ability.PROPOSE, post_only=True)
def spreadsheet(request: DeskRequest) -> HttpResponseBase:
    """The field of each filter has a column too: whoever lists those who lack something means to fill it in."""
    choice, offered = Choice.read(request.POST), column_labels(OwnField.registry().of(About.PERSON))
    columns = [*choice.column_keys(offered), *(each.key for each in choice.filters if each.key in offered)]
    labels = people_chosen(request.POST, request.user)

    def write(file: IO[bytes]) -> None:
        write_view(request.user, labels, list(dict.fromkeys(["name", *columns])), file)

    return as_download(write, f"people-{timezone.now().date()}.xlsx")
