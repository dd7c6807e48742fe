"""The queue of open questions, asking one, and its discussion."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.counts import about_count
from archive.admin.shared.inputs import form_of, paragraph
from archive.admin.shared.pagination import keyed
from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.questions import discussions
from archive.models import Ability, Source, User

from .lists import described, mine, visible


@admin_view(Ability.PROPOSE)
def questions(request: DeskRequest) -> HttpResponse:
    user = request.user
    still_open = visible(user).filter(closed_at=None)
    lists = {
        "mine": (_("Mine"), mine(user)),
        "asked": (_("Asked by me"), still_open.filter(asked_by=user)),
        # Someone who has left can no longer see to theirs.
        "unassigned": (_("Nobody’s"), still_open.exclude(assigned_to__is_active=True)),
        "open": (_("All that are open"), still_open),
        "closed": (_("Closed"), visible(user).exclude(closed_at=None)),
    }
    if (show := request.GET.get("show", "")) not in lists:
        show = "mine" if mine(user).exists() else "open"
    found, pager = keyed(request, lists[show][1], PAGE_SIZE, "-id" if show == "closed" else "id")
    context = {
        "title": _("Questions"),
        "tabs": [(key, label, about_count(some), key == show) for key, (label, some) in lists.items()],
        "questions": described(found, user),
        **pager,
    }
    return screen(request, "questions/questions", context)


def _assignee_input(source: Source | None, current: User | None = None) -> forms.ModelChoiceField:  # type: ignore[type-arg]
    people = list(dict.fromkeys([*discussions.may_be_assigned(source), *filter(None, [current])]))
    accounts = User.objects.filter(id__in=[each.pk for each in people])
    field = forms.ModelChoiceField(accounts, label=_("Assigned to"), required=False, initial=current)
    field.widget.choices = [("", _("Nobody")), *((each.pk, _with_username(each)) for each in people)]
    return field


def _with_username(user: User) -> str:
    return f"{user.name} ({user.username})" if user.name else user.username


@admin_view(Ability.PROPOSE)
def ask(request: DeskRequest, kind: str, record_id: str) -> HttpResponse:
    record = Record.of_any(kind, record_id, request.user)

    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        discussions.ask(request.user, record.kind, record.id, data["text"], data["assignee"])
        return done(request, _("Your question has been saved."), f"{record.url}#questions")

    readers = _("Say, “Ask the parish for the burial entry”. Other moderators can read it. The public never can.")
    asking = form_of(
        text=paragraph(_("What is to be found out?"), readers, required=True),
        assignee=_assignee_input(Source.objects.get(id=record.id) if kind == "source" else None),
    )
    context = {"title": _("Ask a question"), "record": record, "back": record.url, "button": _("Ask")}
    return form_screen(request, bound(request, asking), save, context)


@admin_view(Ability.PROPOSE)
def question(request: DeskRequest, question_id: int) -> HttpResponse:
    user, asked = request.user, get_object_or_404(visible(request.user), id=question_id)

    def save(form: forms.Form) -> HttpResponse:
        text, assignee = form.cleaned_data["text"], form.cleaned_data["assignee"]
        # Compared with what the screen showed, so that a reply never takes back a colleague's assigning.
        assigning = str(assignee.pk if assignee else "") != request.POST.get("was_assigned", "")
        closing = "close" in request.POST or "reopen" in request.POST
        if assigning and assignee != asked.assigned_to:
            discussions.assign(user, question_id, assignee, "" if closing else text)
        elif not closing:
            discussions.reply(user, question_id, text)
        if closing:
            discussions.set_closed(user, question_id, "close" in request.POST, text)
        return done(request, _("The question is closed.") if "close" in request.POST else _("Saved."), request.path)

    answering = form_of(text=paragraph(_("Reply")), assignee=_assignee_input(asked.source, asked.assigned_to))
    context = {
        "title": _("Question %d") % question_id,
        "record": Record.of_any(*asked.record, user),
        "question": asked,
        "replies": asked.replies.select_related("written_by", "assigned_to").order_by("id"),
        "back": address("questions"),
    }
    return form_screen(request, bound(request, answering), save, context, "questions/question")
