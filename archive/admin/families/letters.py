"""The queue of letters, one letter with its answer, and the defences against a flood."""

from typing import Any

from django import forms
from django.db.models import Case, Max, QuerySet, When
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.counts import about_count
from archive.admin.shared.inputs import form_of, paragraph, tick
from archive.admin.shared.pagination import numbered
from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.families import letters, wishes
from archive.curation.families.submissions import TEXT_LIMIT
from archive.curation.people import safeguards
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import writing
from archive.models import Ability, ArchiveSettings, Letter, LetterKind, LetterState, PublicPerson, User, Victim, Wish
from archive.models.duplicates import head_of
from archive.preservation.attachments import PICTURES
from archive.preservation.files.stored_files import open_stored
from archive.values.errors import Refused
from archive.values.words.numbers import whole_number

_REMOVALS_FIRST = Case(When(kind=LetterKind.REMOVAL, then=0), default=1)


def _waiting(user: User, *, folded: bool) -> QuerySet[Letter]:
    waiting = letters.visible_to(user).filter(state=LetterState.WAITING, folded=folded)
    return waiting.select_related("victim__label", "event").order_by(_REMOVALS_FIRST, "id")


def waiting_wishes(user: User) -> QuerySet[Wish]:
    allowed = user.may(Ability.REVIEW) and user.may(Ability.SEE_CONFIDENTIAL)
    return (
        wishes.waiting_wishes().select_related("contact__victim__label").order_by("id")[: PAGE_SIZE if allowed else 0]
    )


def on_the_desk(user: User) -> dict[str, Any]:
    waiting, folded = _waiting(user, folded=False), _waiting(user, folded=True)
    return {
        "letters": waiting[:5],
        "letters_count": about_count(waiting),
        "folded_count": about_count(folded),
        "folded_removals": about_count(folded.filter(kind=LetterKind.REMOVAL)),
        "wishes": waiting_wishes(user),
    }


def letter_for(request: DeskRequest, letter_id: int) -> Letter:
    return get_object_or_404(letters.visible_to(request.user), id=letter_id)


@admin_view(Ability.REVIEW)
def queue(request: DeskRequest) -> HttpResponse:
    views = {"": _("Waiting"), "folded": _("Folded away"), "done": _("Dealt with")}
    show = request.GET.get("show", "") if request.GET.get("show") in views else ""
    found = _waiting(request.user, folded=show == "folded")
    if show == "done":
        found = letters.visible_to(request.user).exclude(state=LetterState.WAITING)
        found = found.select_related("victim__label", "event").order_by("-decided_at", "-id")
    shown, pager = numbered(request, found, PAGE_SIZE)
    context = on_the_desk(request.user) | {
        "title": _("Letters"),
        "letters": shown,
        "show": show,
        "views": views.items(),
        "last": found.aggregate(last=Max("id"))["last"],
        "closed": ArchiveSettings.load().letters_closed,
        **pager,
    }
    return screen(request, "families/letters/queue", context)


@admin_view(Ability.REVIEW, post_only=True)
def dismiss(request: DeskRequest) -> HttpResponse:
    """Those ticked, or all that were folded away when the list was shown."""
    chosen = Letter.objects.filter(id__in=[whole_number(each) for each in request.POST.getlist("letter")])
    if last := whole_number(request.POST.get("all_to", "")):
        chosen = Letter.objects.filter(folded=True, id__lte=last)
        if "removals_too" not in request.POST:
            chosen = chosen.exclude(kind=LetterKind.REMOVAL)
    count = letters.dismiss(request.user, chosen)
    return done(
        request, ngettext("%d letter was dismissed.", "%d letters were dismissed.", count) % count, address("letters")
    )


@admin_view(Ability.REVIEW)
def letter(request: DeskRequest, letter_id: int) -> HttpResponse:
    found = letter_for(request, letter_id)

    def save(form: forms.Form) -> HttpResponse:
        with writing(request.user, Ability.REVIEW):
            now = letter_for(request, letter_id)
            if request.POST.get("seen") != _mark(now) and now.decided_by != request.user:
                raise Refused(
                    _("Someone else has just dealt with this letter. Saving again will replace their answer.")
                )
            letters.decide(
                request.user, letter_id, LetterState(form.cleaned_data["state"]), form.cleaned_data["answer"]
            )
        return done(request, _("Saved."), address("letters"))

    form_class = form_of(
        state=forms.ChoiceField(label=_("Outcome"), choices=LetterState.choices, widget=forms.RadioSelect),
        answer=paragraph(_("A few words to the sender"), _("They read this at their private link."), limit=TEXT_LIMIT),
    )
    context = {
        "title": found.get_kind_display(),
        "letter": found,
        "seen": _mark(found),
        "about": found.victim_id and Record.person(found.victim_id),
        "is_public": PublicPerson.objects.filter(id=head_of(found.victim_id or "")).exists(),
        "is_picture": found.file_type in PICTURES,
        "back": address("letters"),
    }
    form = bound(request, form_class, initial={"state": found.state, "answer": found.answer})
    return form_screen(request, form, save, context, "families/letters/letter")


def _mark(found: Letter) -> str:
    return str(int(found.decided_at.timestamp() * 1000)) if found.decided_at else "0"


@admin_view(Ability.REVIEW, post_only=True)
def hide_while_checking(request: DeskRequest, letter_id: int) -> HttpResponse:
    if not (person_id := letter_for(request, letter_id).victim_id):
        raise Refused(_("First say whom this letter is about."))
    why = archive_gettext("While the request in letter %d is checked.") % letter_id
    safeguards.place_hold(request.user, Victim.objects.filter(id=person_id), why)
    return done(request, _("The page is hidden until the hold is lifted."), address("letter", letter_id))


@admin_view(Ability.REVIEW)
def attachment(request: DeskRequest, letter_id: int) -> HttpResponseBase:
    """Always a download: it comes from a stranger."""
    found = letter_for(request, letter_id)
    if not found.file:
        raise Http404
    name = f"letter-{found.id}.{found.file_type}"
    return FileResponse(
        open_stored(found.file), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


@admin_view(Ability.REVIEW)
def defences(request: DeskRequest) -> HttpResponse:
    settings = ArchiveSettings.load()

    def save(form: forms.Form) -> HttpResponse:
        with writing(request.user, Ability.REVIEW):
            letters.set_word_list(request.user, form.cleaned_data["words"])
            if form.cleaned_data["closed"] != settings.letters_closed:
                letters.set_closed(request.user, None, form.cleaned_data["closed"])
        return done(request, _("Saved."), address("letters"))

    form_class = form_of(
        closed=tick(
            _("Close letters for the whole site"),
            _("Requests to remove and families’ links stay open. A person or an event is closed on its own record."),
        ),
        words=paragraph(
            _("Words that fold a letter away"),
            _("A word or phrase on each line. Case, accents and spacing do not matter. Nobody has to read these."),
            limit=TEXT_LIMIT,
            rows=8,
        ),
    )
    form = bound(request, form_class, initial={"closed": settings.letters_closed, "words": settings.folded_words})
    return form_screen(request, form, save, {"title": _("If letters turn cruel"), "back": address("letters")})


@admin_view(Ability.REVIEW, post_only=True)
def close(request: DeskRequest, kind: str, record_id: str) -> HttpResponse:
    record, closed = Record.of(kind, record_id), "open" not in request.POST
    letters.set_closed(request.user, record.subject, closed)
    return done(
        request,
        _("Letters are closed, except for requests to remove.") if closed else _("Letters are open."),
        record.url,
    )
