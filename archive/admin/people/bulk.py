"""Accepting and publishing in bulk: a look at a few sample pages, then a report of who was held and why."""

import random

from django import forms
from django.db.models import Count
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import form_of
from archive.admin.shared.pagination import keyed
from archive.admin.views import DeskRequest, address, admin_view, bound, form_screen, screen
from archive.curation.people import bulk_reviews
from archive.curation.transactions import BATCH_SIZE
from archive.models import Ability, Basis, BulkReview, Import, PersonLabel, State, Victim
from archive.models.imports import Kind
from archive.values.errors import Refused
from archive.values.words.numbers import number_words

from .lists import PAGE_SIZE, Choice, Listed, listed, people_chosen
from .views import basis_input, wait_input

SAMPLES = 3


@admin_view(Ability.REVIEW, post_only=True)
def prepare(request: DeskRequest) -> HttpResponse:
    """For those ticked in a list or, if none is, for everyone in it."""
    choice, publishing = Choice.read(request.POST), "publish" in request.POST
    labels = people_chosen(request.POST, request.user)
    labels = labels.filter(state=State.DRAFT) if publishing else labels.exclude(state=State.WITHDRAWN)
    if not labels.exists():
        raise Refused(
            _("There are no drafts among these people.") if publishing else _("There is nobody here to review.")
        )
    imports = Import.objects.filter(kind=Kind.ARCHIVE) if publishing else Import.objects.all()
    review = bulk_reviews.prepare(
        request.user,
        Victim.objects.filter(id__in=labels.values("victim")),
        publishing=publishing,
        # Publishing accepts all that the sample pages show. Accepting by source or import keeps to that one.
        source_id=None if publishing else choice.source or None,
        batch=imports.filter(id=int(choice.batch or 0)).values_list("id", flat=True).first(),
    )
    return HttpResponseRedirect(address("bulk", review.id))


@admin_view(Ability.REVIEW)
def bulk(request: DeskRequest, review_id: int) -> HttpResponse:
    review = get_object_or_404(BulkReview, id=review_id)
    return _report(request, review) if review.confirmed_at else _ask(request, review)


def _ask(request: DeskRequest, review: BulkReview) -> HttpResponse:
    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        basis = Basis(data["basis"]) if review.publishing else None
        bulk_reviews.confirm(request.user, review.id, basis, wait_passed=data.get("wait_passed", False))
        return HttpResponseRedirect(request.path)

    # Ids are random, so any run of them is a fair sample.
    start = random.randrange(max(1, review.total - SAMPLES + 1))
    ids = list(
        review.items.filter(held_because="").order_by("victim").values_list("victim", flat=True)[start:][:SAMPLES]
    )
    context = {
        "title": _("Look before you publish") if review.publishing else _("Look before you accept"),
        "review": review,
        "corrections": bulk_reviews.accepts_corrections(review),
        "followed": bulk_reviews.followed(review),
        "back": address("people"),
        "samples": listed(PersonLabel.objects.filter(victim__in=ids), SAMPLES),
    }
    if review.total > BATCH_SIZE:
        context["partly"] = _("This is for the first %(first)s of %(all)s. The rest follow in the background.") % {
            "first": number_words(BATCH_SIZE),
            "all": number_words(review.total),
        }
    form = bound(request, form_of(basis=basis_input(), wait_passed=wait_input()) if review.publishing else form_of())
    return form_screen(request, form, save, context, "people/bulk_ask")


def _report(request: DeskRequest, review: BulkReview) -> HttpResponse:
    held = review.items.exclude(held_because="")
    items, pager = keyed(request, held.select_related("victim__label__event"), PAGE_SIZE, "held_because", "victim")
    context = {
        "title": _("Finished") if review.finished_at else _("Working through the list"),
        "review": review,
        "comparing": not review.finished_at and bulk_reviews.awaits_comparing(review),
        "reasons": held.values("held_because").annotate(count=Count("id")).order_by("-count")[:20],
        "held": [(Listed(item.victim.label), item.held_because) for item in items],
        **pager,
    }
    return screen(request, "people/bulk_report", context)
