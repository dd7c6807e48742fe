"""Possible duplicates: the queue, two people side by side, confirming many at once, and undoing a merge."""

import random
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Max
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from archive.admin.people.lists import PAGE_SIZE, Choice, listed
from archive.admin.shared.counts import about_count
from archive.admin.shared.inputs import form_of, reason
from archive.admin.shared.pagination import numbered
from archive.admin.shared.records import Record, act, tried, unchanged
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.duplicates import merge_batches, merges
from archive.curation.duplicates import pairs as duplicate_pairs
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.people.gate import Gate
from archive.curation.transactions import require
from archive.matching.duplicates.scores import in_words
from archive.models import Ability, Decision, Import, Merge, Pair, PersonLabel, Source
from archive.public.build.record_data import load_people
from archive.values.errors import Refused
from archive.values.words.numbers import whole_number

from .pairs import pair_lines, side_by_side, strength

SAMPLES = 10

_TABS = {
    "": gettext_lazy("To decide"),
    Decision.UNSURE.value: gettext_lazy("Unsure"),
    Decision.DIFFERENT.value: gettext_lazy("Not the same"),
    Decision.SAME.value: gettext_lazy("Merged"),
}


def _batch(request: DeskRequest) -> int | None:
    """The import that the queue is narrowed to, if any."""
    if not (text := request.GET.get("batch", "")):
        return None
    if not (number := whole_number(text, digits=9)):
        raise Http404
    return get_object_or_404(Import, id=number, source__in=Source.all_visible_to(request.user)).pk


def _kept(batch: int | None) -> str:
    return f"?batch={batch}" if batch else ""


@admin_view(Ability.PROPOSE)
def queue(request: DeskRequest) -> HttpResponse:
    batch, show = _batch(request), request.GET.get("show", "")
    if show not in _TABS:
        raise Http404
    pairs = duplicate_pairs.narrowed(
        Pair.apart() if show in ("", Decision.UNSURE) else Pair.objects.all(), batch
    ).filter(decision=show)
    pairs = pairs.select_related("decided_by")
    shown, pager = numbered(request, pairs.order_by(*(("-decided_at", "id") if show else ("-score", "id"))), PAGE_SIZE)
    context = {
        "title": _("Possible duplicates"),
        "tabs": [(label, f"?show={key}{_kept(batch).replace('?', '&')}", key == show) for key, label in _TABS.items()],
        "batch": batch,
        "kept": _kept(batch),
        "pairs": pair_lines(shown),
        "count": about_count(pairs),
        "sure": not show and about_count(merges.sure_pairs(batch)),
        "together": show == Decision.SAME and Merge.objects.filter(confirmed_at__isnull=False, undone_by=None).exists(),
        "undoing": about_count(Merge.objects.filter(undone_by__isnull=False)),
        "uncompared": about_count(PersonLabel.objects.filter(compared=False)),
        "merging": about_count(Pair.objects.filter(decision=Decision.CONFIRMED)),
        **pager,
    }
    return screen(request, "duplicates/queue", context)


@admin_view(Ability.PROPOSE)
def pair(request: DeskRequest, first: str, second: str) -> HttpResponse:
    batch, records = _batch(request), [Record.person(first), Record.person(second)]
    if records[0].id == records[1].id:
        return done(request, _("These two are one person here."), records[0].url)
    head, other = merges.in_order(records[0].id, records[1].id)
    records.sort(key=lambda each: each.id != head)
    seen = records[0].seen

    def save(form: forms.Form) -> HttpResponse:
        answer, why = form.cleaned_data["answer"], form.cleaned_data["reason"]
        with unchanged(request, records[0]), unchanged(request, records[1]):
            if answer == Decision.SAME:
                merges.merge(request.user, head, other, why)
            else:
                merges.keep_apart(request.user, head, other, unsure=answer == Decision.UNSURE, reason=why)
        if answer == Decision.SAME and PersonLabel.objects.filter(victim=head, conflict=True).exists():
            return done(request, _("Merged. Their sources disagree on something: choose below."), records[0].url)
        message = _("Merged. You can undo it on their record.") if answer == Decision.SAME else _("Remembered.")
        if "onward" not in request.GET:
            return done(request, message, address("person", head if answer == Decision.SAME else first))
        following = duplicate_pairs.open_pairs(batch).filter(decision="").first()
        if not following:
            return done(request, message, address("duplicates") + _kept(batch))
        return done(request, message, f"{address('pair', following.a_id, following.b_id)}?{request.GET.urlencode()}")

    stored = Pair.objects.filter(a=min(head, other), b=max(head, other)).select_related("decided_by").first()
    verdict = merges.weigh_two(head, other)
    people = sorted(load_people([head, other]), key=lambda each: each.id != head)
    undecided = stored and not stored.decision
    context = {
        "title": _("Are these the same person?"),
        "seen": seen,
        **side_by_side(records, request.user),
        "strength": strength(stored.score if stored and undecided else verdict.score),
        "reasons": in_words(stored.reasons.split() if stored and undecided else verdict.reasons),
        "earlier": stored if stored and stored.decision else merges.said_to_differ(head, other).first(),
        "obstacle": merges.obstacle_to(people, Gate(people, timezone.now().date())),
        "foreseen": tried(request, lambda: merges.merge(request.user, head, other)),
        "restricted": any(each.refused for each in people),
        "back": address("duplicates") + _kept(batch),
    }
    answers = forms.ChoiceField(label=_("Your answer"), choices=[(each, each) for each in _TABS if each])
    form = bound(request, form_of(answer=answers, reason=reason(_("How do you know?"), required=False)))
    if request.method == "POST":
        require(request.user, Ability.REVIEW)
    return form_screen(request, form, save, context, "duplicates/pair")


@admin_view(Ability.REVIEW)
def sure(request: DeskRequest) -> HttpResponse:
    batch = _batch(request)
    back, last = address("duplicates") + _kept(batch), Pair.objects.aggregate(last=Max("id"))["last"] or 0

    @transaction.atomic  # So that showing the first merges undoes the confirming too.
    def save(form: forms.Form) -> HttpResponse:
        if not (count := merges.confirm_sure(request.user, form.cleaned_data["last"], batch)):
            raise Refused(_("None of these pairs is waiting any more."))
        return done(request, ngettext("%d pair confirmed.", "%d pairs confirmed.", count) % count, back)

    pairs = list(merges.sure_pairs(batch).filter(id__lte=last).order_by("score", "id").values_list("id", flat=True))
    # The least sure are where a mistake would be.
    chosen = [*pairs[:3], *random.sample(pairs[3:], min(SAMPLES - 3, len(pairs[3:])))]
    samples = [
        {"line": line, **side_by_side([Record.person(line.pair.a_id), Record.person(line.pair.b_id)], request.user)}
        for line in pair_lines(Pair.objects.filter(id__in=chosen).order_by("score", "id"))
    ]
    inputs = form_of(
        last=forms.IntegerField(widget=forms.HiddenInput, initial=last, min_value=0, max_value=2**62),
        looked=forms.BooleanField(label=_("I have looked at each pair above, and each is one person")),
    )
    context = {"title": _("Look before you merge"), "count": len(pairs), "samples": samples, "back": back}
    return form_screen(request, bound(request, inputs), save, context, "duplicates/sure")


@admin_view(Ability.REVIEW)
def undo_together(request: DeskRequest) -> HttpResponse:
    back, offered = address("duplicates"), {each.at.isoformat(): each for each in merge_batches.recent_batches()}

    @transaction.atomic
    def save(form: forms.Form) -> HttpResponse:
        count = merge_batches.undo_batch(request.user, offered[form.cleaned_data["batch"]].at)
        message = ngettext("%d pair goes to “Unsure”.", "%d pairs go to “Unsure”.", count) % count
        return done(request, message, f"{back}?show={Decision.UNSURE.value}")

    def label(each: merge_batches.MergeBatch) -> str:
        words = ngettext("%(pairs)d pair, by %(by)s, %(at)s", "%(pairs)d pairs, by %(by)s, %(at)s", each.pairs)
        at = date_format(each.at, "SHORT_DATETIME_FORMAT")
        return words % {"pairs": each.pairs, "by": each.by, "at": f"{at} UTC"}

    choices = [(key, label(each)) for key, each in offered.items()]
    inputs = form_of(batch=forms.ChoiceField(label=_("Which pairs?"), choices=choices, widget=forms.RadioSelect))
    explanation = _(
        "Each pair becomes two people again and waits under “Unsure”. Facts and notes added while they were merged "
        "stay on the record whose address was kept. A relative who was added meanwhile will need a new private link."
    )
    context = {
        "title": _("Undo merges that were confirmed together?"),
        "explanation": explanation if offered else _("No merges that were confirmed together are standing."),
        "button": _("Undo these merges"),
        "back": back,
    }
    return form_screen(request, bound(request, inputs), save, context)


@admin_view(Ability.REVIEW)
def same_as(request: DeskRequest, person_id: str) -> HttpResponse:
    """For a pair that no score suggests: a changed name, or remains that have been identified."""
    record = Record.person(person_id)
    choice = Choice.read({"q": request.GET.get("q", "")})
    found = [*listed(choice.labels(request.user), PAGE_SIZE), *choice.similar(request.user)] if choice.q else []
    context = {
        "title": _("Who else is this person?"),
        "record": record,
        "asked": choice.q,
        "people": [each for each in found if each.label.victim_id != record.id],
    }
    return screen(request, "duplicates/same_as", context)


@admin_view(Ability.REVIEW)
def undo(request: DeskRequest, person_id: str) -> HttpResponse:
    get_object_or_404(Merge, victim=person_id)

    def do(data: dict[str, Any]) -> str:
        unmerge(request.user, person_id, data["reason"], unsure=data["answer"] == Decision.UNSURE)
        return _("They are two people again. Check that whatever was added meanwhile is on the right one.")

    explanation = _(
        "Each gets back their own facts and their own page, as they were. Facts and notes added while they were "
        "merged stay on this record. A withdrawal, a hold or a family’s wish made meanwhile keeps both out of view. "
        "A relative who was added meanwhile will need a new private link."
    )
    answers = [(Decision.DIFFERENT.value, _("They are not the same")), (Decision.UNSURE.value, _("I am unsure"))]
    return act(
        request,
        Record.person(person_id),
        do,
        {"title": _("Undo this merge?"), "explanation": explanation, "button": _("Undo the merge")},
        answer=forms.ChoiceField(label=_("What do you think now?"), choices=answers, widget=forms.RadioSelect),
        reason=reason(),
    )
