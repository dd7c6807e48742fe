"""A reviewer's decisions on what sources say."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.admin.shared.inputs import reason
from archive.admin.shared.records import Record, act
from archive.admin.views import DeskRequest, admin_view
from archive.curation.claims import reviews, visibility
from archive.curation.claims.review_results import Reviewed
from archive.models import Ability, Claim
from archive.values.subjects import Subject

from .sheet import lines_of


def outcome_words(result: Reviewed, changed: str) -> str:
    """What was done, then what had to be left and why."""
    left = [
        result.in_conflict
        and ngettext(
            "%d fact waits for you to choose, because sources disagree.",
            "%d facts wait for you to choose, because sources disagree.",
            result.in_conflict,
        )
        % result.in_conflict,
        result.own
        and ngettext("%d fact waits for another moderator.", "%d facts wait for another moderator.", result.own)
        % result.own,
        Reviewed(corrected=result.corrected, impossible=result.impossible).why_left() or 0,
    ]
    return " ".join(part for part in (result.changed and changed, *left) if isinstance(part, str)) or _(
        "Nothing needed changing."
    )


def claim_and_record(claim_id: int) -> tuple[QuerySet[Claim], Record]:
    claim = get_object_or_404(Claim, id=claim_id)
    record = Record.of(*Subject.of(claim))
    return Claim.objects.filter(id=claim_id), record


def about_claim(
    request: DeskRequest, record: Record, claim_id: int, title: str, explanation: str, button: str
) -> dict[str, object]:
    """The screen shows the claim, and whatever else is said on the same matter."""
    lines = lines_of(record, request.user)
    this = next(line for line in lines if line.statement.id == claim_id)
    claim = this.statement
    others = [
        line
        for line in lines
        if line is not this
        and line.stands
        and (line.statement.topic == claim.topic or line.statement.id == claim.corrects)
    ]
    anchor = f"#field-{claim.field.key}"
    return {
        "title": title,
        "explanation": explanation,
        "button": button,
        "line": this,
        "others": others,
        "anchor": anchor,
    }


def _decide(
    request: DeskRequest,
    claim_id: int,
    operation: Callable[..., Reviewed],
    words: tuple[str, str, str],
    explanation: str = "",
    *,
    whatever_changed: bool = False,
    **inputs: forms.Field,
) -> HttpResponse:
    """`words` are the question, its button and the message afterwards. The answers to `inputs` go to `operation`."""
    (claims, record), (title, button, message) = claim_and_record(claim_id), words

    def do(answers: dict[str, str]) -> str:
        return outcome_words(operation(request.user, claims, **answers), message)

    about = about_claim(request, record, claim_id, title, explanation, button)
    return act(request, record, do, about | {"whatever_changed": whatever_changed}, None, **inputs)


@admin_view(Ability.REVIEW)
def accept(request: DeskRequest, claim_id: int) -> HttpResponse:
    return _decide(request, claim_id, reviews.accept, (_("Accept this?"), _("Accept"), _("Accepted.")))


@admin_view(Ability.REVIEW)
def prefer(request: DeskRequest, claim_id: int) -> HttpResponse:
    words = _("Accept this in place of the others?"), _("Accept this one"), _("Accepted.")
    explanation = _("What it corrects or contradicts is kept here, and is no longer shown to the public.")
    why = reason(required=not get_object_or_404(Claim, id=claim_id).corrects_id)
    return _decide(request, claim_id, reviews.supersede, words, explanation, reason=why)


@admin_view(Ability.REVIEW)
def dispute(request: DeskRequest, claim_id: int) -> HttpResponse:
    words = _("Mark this as disputed?"), _("Mark as disputed"), _("Marked as disputed.")
    explanation = _("The public page will give each of these with its source, and say that the matter is disputed.")
    return _decide(request, claim_id, reviews.dispute, words, explanation, reason=reason(required=False))


@admin_view(Ability.REVIEW)
def reject(request: DeskRequest, claim_id: int) -> HttpResponse:
    words = _("Reject this?"), _("Reject"), _("Rejected.")
    explanation = _(
        "It is kept here and never shown. A page left without a name, or without what happened, is taken down."
    )
    return _decide(request, claim_id, reviews.reject, words, explanation, reason=reason())


@admin_view(Ability.REVIEW)
def reopen(request: DeskRequest, claim_id: int) -> HttpResponse:
    words = _("Look at this again?"), _("Put it up for review"), _("It is waiting for review.")
    explanation = _("It will wait for review again. The earlier decision stays in the history.")
    return _decide(request, claim_id, reviews.reopen, words, explanation, reason=reason())


@admin_view(Ability.REVIEW)
def show(request: DeskRequest, claim_id: int) -> HttpResponse:
    words = _("Show this to the public?"), _("Show it"), _("It may now be shown.")
    explanation = _("Think of the family reading it. Circumstances stay folded away until a reader asks for them.")
    return _decide(request, claim_id, partial(visibility.set_shown, shown=True), words, explanation)


@admin_view(Ability.REVIEW)
def hide(request: DeskRequest, claim_id: int) -> HttpResponse:
    words = _("Keep this private?"), _("Keep it private"), _("It is now private.")
    explanation = _("It stays in the archive, and leaves the public page at once, with what other sources say of it.")
    hidden = partial(visibility.set_shown, shown=False)
    return _decide(request, claim_id, hidden, words, explanation, whatever_changed=True)


@admin_view(Ability.REVIEW)
def quotation(request: DeskRequest, claim_id: int) -> HttpResponse:
    claims, record = claim_and_record(claim_id)
    showing_it = request.POST["shown"] == "True" if "shown" in request.POST else claims.get().quotation_private

    def do(_data: object) -> str:
        visibility.set_quotation_shown(request.user, claim_id, showing_it)
        return _("The quotation may now be shown.") if showing_it else _("The quotation is now private.")

    explanation = _("This holds wherever the same passage is cited. The fact and its source stay as they are.")
    title, button = (
        (_("Show this quotation?"), _("Show it"))
        if showing_it
        else (_("Keep this quotation private?"), _("Keep it private"))
    )
    shown = forms.CharField(widget=forms.HiddenInput, initial=showing_it, required=False)
    return act(request, record, do, about_claim(request, record, claim_id, title, explanation, button), shown=shown)


@admin_view(Ability.REVIEW)
def move_up(request: DeskRequest, claim_id: int) -> HttpResponse:
    _claims, record = claim_and_record(claim_id)
    about = about_claim(request, record, claim_id, _("Move this up?"), "", _("Move up"))
    return act(
        request, record, lambda _data: outcome_words(visibility.move_up(request.user, claim_id), _("Moved.")), about
    )


@admin_view(Ability.REVIEW)
def accept_all(request: DeskRequest, kind: str, record_id: str) -> HttpResponse:
    record = Record.of(kind, record_id)
    claims = record.claims()
    context = {"title": _("Accept everything that is waiting?"), "button": _("Accept")}
    return act(
        request, record, lambda _data: outcome_words(reviews.accept(request.user, claims), _("Accepted.")), context
    )
