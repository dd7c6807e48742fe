"""The queue "Who is meant?", one name in it with its candidates, and what erasures have left open."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.people.lists import PAGE_SIZE, Listed, secret_names
from archive.admin.shared.counts import about_count
from archive.admin.shared.inputs import form_of, tick
from archive.admin.shared.pagination import keyed
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.erasure import doubts
from archive.curation.mentions import answers
from archive.curation.transactions import require
from archive.matching.mentions.bearers import is_protected_id
from archive.matching.mentions.verdicts import Effect, Ground
from archive.models import Ability, ErasureDoubt, Mention, PersonLabel, ProtectedName, Tombstone, User
from archive.values.words.numbers import whole_number

from .excerpts import Excerpt, excerpt_of_mention, excerpt_of_naming

_MOST_CANDIDATES = 24
_SOMEONE_ELSE = "nobody"

_GROUNDS = {
    Ground.ANSWER: gettext_lazy("A reviewer said so."),
    Ground.OWN: gettext_lazy("It is their own page, or a source that is cited for them alone."),
    Ground.SOURCE: gettext_lazy("Its source is cited for them, and for nobody else of that name."),
    Ground.RELATIVE: gettext_lazy("They are a relative, or the same words are cited for them."),
    Ground.ONLY: gettext_lazy("Nobody else here has that name."),
    Ground.NAMED: gettext_lazy("They are named in full on the same page."),
    Ground.EARLIER: gettext_lazy("The words were public before anyone else of that name was entered."),
}
_EFFECTS = {
    Effect.SHOWN: gettext_lazy("Readers see these words."),
    Effect.MASKED: gettext_lazy("Readers see “[name withheld]” here."),
    Effect.DROPPED: gettext_lazy("Readers do not see this passage."),
}


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    name: str
    details: str
    url: str
    label: PersonLabel | None = None


def _candidates(ids: Iterable[str]) -> dict[str, Candidate]:
    ids = list(ids)
    protected = ProtectedName.objects.filter(id__in=[int(each) for each in ids if is_protected_id(each)])
    found = {
        str(each.pk): Candidate(
            str(each.pk), each.spelling, _("Protected in: %s") % each.event.title, address("event", each.event_id)
        )
        for each in protected.select_related("event")
    }
    for stone in Tombstone.objects.filter(id__in=ids):
        details = _("Erased on %(day)s, for this reason: %(why)s") % {
            "day": date_format(stone.erased_at),
            "why": stone.reason,
        }
        found[stone.id] = Candidate(stone.id, _("Someone who was erased"), details, "")
    # Where very many have the name, those who were taken down must be among the ones offered.
    labels = PersonLabel.objects.filter(victim__in=ids).select_related("event").order_by("-unseen", "-state", "victim")
    for each in map(Listed, labels[: max(_MOST_CANDIDATES, PAGE_SIZE)]):
        id_ = each.label.victim_id
        found[id_] = Candidate(id_, each.name, each.details, address("person", id_), each.label)
    return found


def _open_to(user: User, found: list[Mention]) -> list[Mention]:
    """To say whom a name means could tell a private name from a confidential source."""
    secret = set() if user.may(Ability.SEE_CONFIDENTIAL) else {id_ for id_, _name in secret_names()}
    return [each for each in found if secret.isdisjoint(each.candidates.split())]


def _waiting() -> QuerySet[Mention]:
    return Mention.objects.filter(ground=Ground.NONE.value)


def mentions_on_the_desk(user: User) -> dict[str, Any]:
    if not user.may(Ability.REVIEW):
        return {}
    names = ProtectedName.objects.filter(waiting=True, ended_at=None).select_related("event").order_by("id")
    counts = {"mentions": about_count(_waiting()), "doubts": about_count(ErasureDoubt.objects.all())}
    return counts | {"names_to_protect": names[:10]}


def _standing(mention: Mention, meant: Candidate | None) -> str:
    effect = str(_EFFECTS[Effect(mention.effect)])
    if not mention.ground:
        return effect
    if mention.discreet:
        told = _("It tells what a family has refused.") if meant else _("It tells nothing refused.")
        return f"{told} {effect}"
    who = _("It means %s.") % (f"{meant.name} ({meant.details})".removesuffix(" ()") if meant else _("someone else"))
    return f"{who} {_GROUNDS[Ground(mention.ground)]} {effect}"


@admin_view(Ability.REVIEW)
def queue(request: DeskRequest) -> HttpResponse:
    settled, record = request.GET.get("show") == "settled", request.GET.get("record", "")[:20]
    found = Mention.objects.exclude(ground=Ground.NONE.value) if settled else _waiting()
    shown, pager = keyed(request, Mention.objects.filter(record_id=record) if record else found, PAGE_SIZE, "id")
    every, shown = len(shown), _open_to(request.user, shown)
    meant = _candidates({each.meant for each in shown if each.meant})
    excerpts = excerpt_of_mention(shown, request.user)
    context = {
        "title": _("Who is meant?"),
        "show": "" if record else "settled" if settled else "waiting",
        "confidential": every - len(shown),
        "rows": [(each, excerpts[each.id], _standing(each, meant.get(each.meant))) for each in shown],
        **mentions_on_the_desk(request.user),
        **pager,
    }
    return screen(request, "mentions/queue", context)


@admin_view(Ability.REVIEW)
def question(request: DeskRequest, mention_id: str) -> HttpResponse:
    if not (mention := Mention.objects.filter(id=mention_id).first()):
        return done(
            request, _("That question no longer arises: the text or the people have changed."), address("mentions")
        )
    if not _open_to(request.user, [mention]):
        require(request.user, Ability.SEE_CONFIDENTIAL)
    ids = mention.candidates.split()
    candidates = dict(list(_candidates(ids).items())[:_MOST_CANDIDATES])

    def save(form: forms.Form) -> HttpResponse:
        meant = form.cleaned_data["meant"].replace(_SOMEONE_ELSE, "")
        answers.answer(request.user, mention_id, meant, everywhere=form.cleaned_data.get("everywhere", False))
        following = next((e.id for e in _open_to(request.user, list(_waiting().order_by("id")[:PAGE_SIZE]))), "")
        return done(request, _("Saved."), address("mention", following) if following else address("mentions"))

    choices = [(each, each) for each in (*candidates, _SOMEONE_ELSE)]
    errors = {"required": _("Choose an answer. If you cannot tell, leave it for someone who can.")}
    inputs: dict[str, forms.Field] = {
        "meant": forms.ChoiceField(label=_("Answer"), choices=choices, error_messages=errors)
    }
    alike = Mention.objects.filter(digest=mention.digest, start=mention.start, discreet=mention.discreet)
    if elsewhere := about_count(alike.exclude(id=mention_id)):
        inputs["everywhere"] = tick(_("The same wherever these exact words stand (other pages: %s)") % elsewhere)
    form = bound(request, form_of(**inputs), initial={"meant": (mention.meant or _SOMEONE_ELSE) * bool(mention.ground)})
    context = {
        "title": _("Does this tell what a family has refused?") if mention.discreet else _("Who is meant?"),
        "mention": mention,
        "excerpt": excerpt_of_mention([mention], request.user)[mention.id],
        "standing": _standing(mention, candidates.get(mention.meant)),
        "candidates": candidates.values(),
        "others": len(ids) - len(candidates),
        "someone_else": _SOMEONE_ELSE,
        "back": address("mentions"),
    }
    return form_screen(request, form, save, context, "mentions/question")


@admin_view(Ability.ADMINISTER)
def after_erasures(request: DeskRequest) -> HttpResponse:
    if request.method == "POST":
        ids = [whole_number(each) or 0 for each in request.POST.get("doubts", "").split()]
        if (answer := request.POST.get("answer")) not in ("theirs", "other"):
            return HttpResponseRedirect(address("erasure_doubts"))
        doubts.settle(request.user, ids, theirs=answer == "theirs")
        return done(request, _("Saved."), address("erasure_doubts"))
    shown, pager = keyed(request, ErasureDoubt.objects.select_related("tombstone"), PAGE_SIZE, "id")
    groups: dict[str, list[ErasureDoubt]] = defaultdict(list)
    excerpts: dict[str, Excerpt | None] = {}
    for doubt, naming in doubts.namings_of(shown):
        groups[key := naming.key if naming else ""].append(doubt)
        excerpts[key] = excerpt_of_naming(naming, request.user) if naming else None
    context = {
        "title": _("Who is meant?"),
        "show": "erased",
        "rows": [
            (excerpts[key], each[0].tombstone, " ".join(str(one.pk) for one in each)) for key, each in groups.items()
        ],
        **mentions_on_the_desk(request.user),
        **pager,
    }
    return screen(request, "mentions/erased", context)
