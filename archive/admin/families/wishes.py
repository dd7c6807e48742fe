"""Deciding on a family's wish to show more, and keeping one that is granted, and not yet met, on the desk."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.changes.reasons import because
from archive.admin.claims.sheet import lines_of
from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.records import Record, act, tried
from archive.admin.views import DeskRequest, admin_view
from archive.curation.families import wishes
from archive.curation.transactions import require
from archive.models import Ability, Action, HistoryEntry, PublicPerson, Standing, User, Wish, WishState
from archive.public.build.reasons import Why
from archive.public.build.record_data import load_people
from archive.public.build.rules import why_no_page
from archive.values.wishes import Matter


def unmet_wishes(user: User) -> list[tuple[Wish, str]]:
    """Granted wishes for a page that is still not shown, each with why.

    One leaves the list when the page returns, or when a reviewer withdraws or holds the person afresh.
    """
    if not (user.may(Ability.REVIEW) and user.may(Ability.SEE_CONFIDENTIAL)):
        return []
    since = HistoryEntry.objects.filter(victim=OuterRef("head"), at__gt=OuterRef("made_at"))
    granted = (
        Wish.objects.filter(matter=Matter.PAGE, show=True, state=WishState.IN_FORCE)
        .filter(contact__standing=Standing.CONFIRMED)
        .annotate(head=Coalesce("contact__victim__merge__head", "contact__victim"))
        .exclude(Exists(PublicPerson.objects.filter(id=OuterRef("head"))))
        .exclude(Exists(since.filter(action__in=(Action.WITHDRAWN, Action.HELD))))
    )
    found = {each.head: each for each in granted.select_related("contact__victim__label").order_by("id")[:PAGE_SIZE]}
    reasons = {person.id: why_no_page(person) for person in load_people(found)} if found else {}
    # Another relative's objection is not for a moderator to lift.
    return [(found[id_], because(*why)) for id_, why in reasons.items() if why and Why.OBJECTION not in why]


@admin_view(Ability.REVIEW)
def wish(request: DeskRequest, wish_id: int) -> HttpResponse:
    require(request.user, Ability.SEE_CONFIDENTIAL)
    found = get_object_or_404(Wish.objects.select_related("contact"), id=wish_id)
    record = Record.person(found.contact.victim_id)

    def do(data: dict[str, Any]) -> str:
        wishes.decide_wish(request.user, wish_id, granted=data["answer"] == "grant")
        if data["answer"] != "grant":
            return _("Declined. Their link tells them so.")
        (person,) = load_people([record.id])
        if found.matter in person.refused:
            return _("Granted, but another relative has said no to this, and that holds.")
        if found.matter == Matter.PAGE and (why := why_no_page(person)):
            return _("Granted, but the page is still not shown, because %s. See the checklist.") % because(*why)
        return _("Their wish is in force.")

    others = Wish.objects.filter(
        contact__victim__in=record.ids,
        contact__standing=Standing.CONFIRMED,
        matter=found.matter,
        state=WishState.IN_FORCE,
    ).exclude(contact=found.contact)
    overruled, no_page = others.filter(show=False).exists(), record.marks.no_page
    if found.matter == Matter.PAGE:
        no_page = tuple(each for each in no_page if each is not Why.OBJECTION)
    # With no page there is nothing for the report to show, and yet the reviewer must see what is at stake.
    later = wishes.claims_to_show(found) if no_page and not overruled else ()
    context = {
        "title": _("A wish to show more"),
        "contact": found.contact,
        "wish": found,
        "overruled": overruled,
        "no_page": because(*no_page),
        "lines": [each for each in lines_of(record, request.user) if each.statement.id in later],
        "other_names": others.exclude(name="").exclude(name=found.name),
        "foreseen": tried(request, lambda: do({"answer": "grant"})),
        "heading": _("What granting it will do in public"),
        "template": "families/wish",
    }
    answers = [("grant", _("Do as they wish")), ("decline", _("Decline"))]
    answer = forms.ChoiceField(label=_("Your decision"), choices=answers, widget=forms.RadioSelect)
    return act(request, record, do, context, answer=answer)
