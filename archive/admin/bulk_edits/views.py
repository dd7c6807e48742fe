"""A bulk edit at the desk: choose the people, say what is to change, look at what that comes to, and confirm it."""

import hashlib
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.admin.people.lists import people_chosen
from archive.admin.shared.inputs import form_of
from archive.admin.shared.records import tried
from archive.admin.views import DeskRequest, address, admin_view, bound, form_screen
from archive.curation.bulk_edits import edits
from archive.curation.bulk_edits.changes import Operation
from archive.curation.claims.reviews import needs_second_person
from archive.curation.transactions import require, writing
from archive.models import Ability, Import, OwnField, Selection, Victim
from archive.values.facts import Citation
from archive.values.subjects import About
from archive.values.words.numbers import number_words

from .forms import EditForm
from .previews import preview_of

# So many are changed as the form is saved. The server's worker does the rest.
AT_ONCE = 200
_NOT_OF_THE_EDIT = ("csrfmiddlewaretoken", "once", "foreseen", "previewed", "confirm", "revise")


@admin_view(Ability.PROPOSE, post_only=True)
def prepare(request: DeskRequest) -> HttpResponse:
    labels = people_chosen(request.POST, request.user)
    selection = edits.choose(request.user, Victim.objects.filter(id__in=labels.values("victim")))
    return HttpResponseRedirect(address("bulk_edit_choose", selection.pk))


def _selection(request: DeskRequest, selection_id: int) -> tuple[Selection, dict[str, Any]]:
    selection = get_object_or_404(Selection, id=selection_id, chosen_by=request.user, batch=None)
    count = selection.people.count()
    title = ngettext("Change a field of %s person", "Change a field of %s people", count) % number_words(count)
    return selection, {"title": title, "count": count, "back": address("people")}


@admin_view(Ability.PROPOSE)
def choose_change(request: DeskRequest, selection_id: int) -> HttpResponse:
    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        return HttpResponseRedirect(address("bulk_edit", selection_id, data["operation"], data["field"]))

    fields = OwnField.registry().of(About.PERSON)
    operations = [
        (Operation.SET, _("Set: add what a source says of all of them")),
        (Operation.CORRECT, _("Correct: put a value in the place of a wrong one")),
        *[(Operation.REJECT, _("Reject: set a wrong value aside"))] * request.user.may(Ability.REVIEW),
    ]
    asking = form_of(
        field=forms.ChoiceField(
            label=_("Field"),
            choices=[("", ""), *((key, each.label) for key, each in fields.items() if each.kind.is_typed_in())],
        ),
        operation=forms.ChoiceField(label=_("What is to be done?"), choices=operations, widget=forms.RadioSelect),
    )
    context = _selection(request, selection_id)[1] | {"button": _("Continue")}
    return form_screen(request, bound(request, asking), save, context)


def _mark(request: DeskRequest) -> str:
    """Of all that the form says, so that only what has been previewed is done."""
    sent = sorted((name, values) for name, values in request.POST.lists() if name not in _NOT_OF_THE_EDIT)
    return hashlib.sha256(repr(sent).encode()).hexdigest()


@admin_view(Ability.PROPOSE)
def edit(request: DeskRequest, selection_id: int, operation: str, key: str) -> HttpResponse:
    user, (selection, context) = request.user, _selection(request, selection_id)
    field = OwnField.registry().of(About.PERSON).get(key)
    if not (field and field.kind.is_typed_in() and operation in Operation.values):
        raise Http404
    if operation == Operation.REJECT:
        require(user, Ability.REVIEW)

    def begin(form: EditForm) -> Import:
        with writing(user, Ability.PROPOSE):
            batch = edits.begin_edit(user, selection_id, form.edit(form.citation()))
            return edits.edit_some(user, batch.pk, AT_ONCE)

    def save(form: EditForm) -> HttpResponse | None:
        if "confirm" in request.POST and request.POST.get("previewed") == _mark(request):
            return HttpResponseRedirect(address("import", begin(form).pk))
        picked = form.cleaned_data["source"] if form.cleaned_data["how"] == "picked" else None
        preview = preview_of(form.edit(Citation(picked.id if picked else "")), selection, user)
        context.update(preview=preview, previewed=_mark(request), altered="confirm" in request.POST)
        context["foreseen"] = tried(request, lambda: begin(form)) if preview.published else None
        return None

    context |= {
        "operation": Operation(operation),
        "target": field,
        "waits": operation != Operation.REJECT and (not user.may(Ability.REVIEW) or needs_second_person(user)),
    }
    if context["count"] > AT_ONCE:
        words = _("This is for the first %(first)s of %(all)s. The rest follow in the background.")
        context["partly"] = words % {"first": number_words(AT_ONCE), "all": number_words(context["count"])}
    form = bound(request, EditForm, user=user, operation=Operation(operation), field=field)
    return form_screen(request, form, save, context, "bulk_edits/edit")
