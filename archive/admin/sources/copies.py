"""A source's copies and its link: asking for a copy, confirming what one offers, and marking a link dead."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, override

from archive.admin.shared.inputs import form_of, tick
from archive.admin.shared.records import Record, act
from archive.admin.views import DeskRequest, admin_view, bound, done
from archive.curation.site.languages import archive_gettext
from archive.curation.sources import link_checks, offered_details
from archive.curation.sources.captures import visits_are_made
from archive.models import Ability, Source, SourceLink
from archive.values.desk_languages import DESK_LANGUAGES
from archive.values.errors import Refused
from archive.values.types.dates import Date

_UNTITLED = (gettext_noop("Untitled document"), gettext_noop("Untitled web page"))


def _words(name: str, value: str) -> str:
    return Date.parse(value).words() if name == "date" and value else value


def _label(name: str) -> str:
    labels = {"title": _("Title"), "author": _("Author"), "publisher": _("Publisher"), "date": _("Date")}
    return labels.get(name) or _("Web address")


def _is_blank(source: Source, name: str) -> bool:
    # The archive's language may have changed since it was added.
    untitled = (override(code)(_)(each) for code in DESK_LANGUAGES for each in _UNTITLED)
    return getattr(source, name) in ("", *untitled)


def fills_a_gap(source: Source) -> bool:
    return any(_is_blank(source, name) for name in offered_details.offered(source))


def copies_context(source: Source) -> dict[str, Any]:
    """What admin/sources/copies.html needs."""
    return {
        "link": SourceLink.objects.filter(source=source).first(),
        "visits": visits_are_made(),
        "copies_kept": source.texts.filter(file__isnull=False, source_file=None)
        .select_related("added_by")
        .defer("text")
        .order_by("-id"),
        "offers": [(_label(name), _words(name, value)) for name, value in offered_details.offered(source).items()],
    }


@admin_view(Ability.PROPOSE, post_only=True)
def capture(request: DeskRequest, source_id: str) -> HttpResponse:
    record = Record.source(source_id, request.user)
    if not (visits_are_made() and link_checks.ask_for_copies(request.user, Source.objects.filter(id=source_id))):
        raise Refused(_("This page cannot be fetched from here. Save it from your browser, and add the file."))
    return done(request, _("A copy is being fetched. Look again in a minute."), record.url)


@admin_view(Ability.PROPOSE)
def offers(request: DeskRequest, source_id: str) -> HttpResponse:
    record, source = Record.source(source_id, request.user), Source.objects.get(id=source_id)
    found, ticks = offered_details.offered(source), {}
    for name, value in found.items():
        now = _words(name, getattr(source, name))
        ticks[name] = tick(f"{_label(name)}: {_words(name, value)}", _("In place of: %s") % now if now else "")
        # What a moderator typed stays unless they choose otherwise.
        ticks[name].initial = _is_blank(source, name)

    def do(data: dict[str, Any]) -> str:
        offered_details.answer(request.user, source_id, found, [name for name in found if data[name]])
        return _("Saved.")

    context = {
        "title": _("Details found in the copy"),
        "explanation": _("Tick those that are right. Pages can be wrong about themselves, and these will be public.")
        if found
        else _("The copy says nothing of itself that is not recorded already."),
    }
    return act(request, record, do, context, bound(request, form_of(**ticks)))


def untitled(url: str) -> str:
    """The title of a source that was given by its address or its file alone. Neither is used: they can hold a name."""
    return archive_gettext(_UNTITLED[bool(url)])


@admin_view(Ability.REVIEW)
def link(request: DeskRequest, source_id: str) -> HttpResponse:
    record, found = Record.source(source_id, request.user), SourceLink.objects.filter(source=source_id).first()

    def do(data: dict[str, Any]) -> str:
        link_checks.decide(request.user, source_id, {"dead": True, "works": False}.get(data["state"]))
        return _("Saved.")

    state = forms.ChoiceField(
        label=_("The link"),
        widget=forms.RadioSelect,
        initial=("dead" if found.dead else "works") if found and found.decided else "checked",
        choices=[
            ("dead", _("It is dead, or leads to something else now")),
            ("works", _("It works, whatever the checks say")),
            ("checked", _("Let the monthly check decide")),
        ],
    )
    explanation = _("When a link is dead and a copy is kept, the public citation says that a copy is held.")
    return act(request, record, do, {"title": _("Does the link still work?"), "explanation": explanation}, state=state)
