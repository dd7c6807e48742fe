"""What the desk's views are made from: declaring a route, showing a screen, and saving a form."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from archive.curation.writing import NotAllowed, require
from archive.models import Ability, User
from archive.public import reading
from archive.values.errors import Refused
from memorial.pages.outlet import release_mark

from . import held_files
from .foresight import Saving, Unforeseen, keep_report, take_report

CONTENT_POLICY = "default-src 'self'; img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

FormT = TypeVar("FormT", bound=forms.BaseForm)
View = Callable[..., HttpResponseBase]


class DeskRequest(HttpRequest):
    """A request from someone who has signed in."""

    user: User
    saving: Saving


@dataclass(frozen=True, slots=True)
class Route:
    pattern: str
    name: str
    needs: Ability | None  # None is open to anyone.
    view: View


ROUTES: list[Route] = []


def page(pattern: str, name: str, needs: Ability | None, *, post_only: bool = False) -> Callable[[View], View]:
    """Declare a route under /admin/, reversed as "admin:NAME". A refusal that the view lets through gets a screen."""

    def declare(view: View) -> View:
        @never_cache
        @wraps(view)
        def guarded(request: DeskRequest, **arguments: Any) -> HttpResponseBase:
            try:
                if needs:
                    require(request.user, needs)
                if post_only and request.method != "POST":
                    return HttpResponseNotAllowed(["POST"])
                if "\x00" in request.path or any("\x00" in text for text in request.GET.values()):
                    raise Http404
                response = _watched(request, name, view, arguments) if needs else view(request, **arguments)
            except Refused as refusal:
                context = {"title": _("Nothing was changed"), "refusal": refusal}
                response = screen(request, "desk/refused", context, 403 if isinstance(refusal, NotAllowed) else 409)
            response.setdefault("Content-Security-Policy", CONTENT_POLICY)
            return response

        ROUTES.append(Route(pattern, name, needs, guarded))
        return view

    return declare


def _watched(request: DeskRequest, name: str, view: View, arguments: dict[str, Any]) -> HttpResponseBase:
    """Whatever the view does to a public page is shown first, or told afterwards: see `foresight`."""
    with ExitStack() as stack:
        request.saving = Saving(name, request.POST.get("foreseen", ""))
        held_files.bring_back(request, stack)
        try:
            response = request.saving.run(request, lambda: view(request, **arguments))
        except Unforeseen as unforeseen:
            return _ask_to_confirm(request, unforeseen)
    if isinstance(response, HttpResponseRedirect):
        held_files.let_go(request)
        if report := request.saving.report:
            keep_report(request, report)
            if report.pages:
                # The report stands at the top, and a link to the field would scroll past it.
                response["Location"] = response.url.partition("#")[0]
    return response


def _ask_to_confirm(request: DeskRequest, unforeseen: Unforeseen) -> HttpResponse:
    """The screen sends the same form again, with the mark of what it shows."""
    own = ("csrfmiddlewaretoken", "foreseen", *(held_files.PREFIX + each for each in request.FILES))
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name not in own]
    sent += [(held_files.PREFIX + each, held_files.hold(request, each)) for each in request.FILES]
    context = {
        "title": _("Before you save"),
        "back": address("index"),
        **{
            key: value
            for key, value in unforeseen.context.items()
            if key in ("title", "record", "back", "drastic", "partly", "picture")
        },
        "revisable": bool(unforeseen.context),
        "differs": bool(request.saving.foreseen),
        "foreseen": unforeseen.report,
        "sent": sent,
    }
    return screen(request, "desk/confirm", context)


def frame(request: HttpRequest) -> dict[str, Any]:
    """What admin/desk/base.html needs."""
    user = request.user
    may = {ability.name.lower(): isinstance(user, User) and user.may(ability) for ability in Ability}
    return {"archive": reading.site(), "may": may, "release": release_mark(), "once": secrets.token_hex(8)}


def screen(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    this: Saving | None = getattr(request, "saving", None)
    # What a script fetches, or a frame shows, is not the screen that a save led to.
    is_screen = request.headers.get("Sec-Fetch-Dest", "document") == "document"
    report = this and (this.report or (take_report(request) if is_screen else None))
    return render(request, f"admin/{template}.html", {**frame(request), "report": report, **context}, status=status)


def address(name: str, *arguments: object) -> str:
    return reverse(f"admin:{name}", args=arguments)


def done(request: HttpRequest, message: str, to: str) -> HttpResponse:
    """Say what happened, on the next screen. Messages wait in the session, so they never hold a name."""
    messages.success(request, message)
    return HttpResponseRedirect(to)


def bound(request: HttpRequest, form_class: Callable[..., FormT], **options: Any) -> FormT:
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **options)
    return form_class(**options)


def form_screen(
    request: HttpRequest,
    form: FormT,
    save: Callable[[FormT], HttpResponse | None],
    context: dict[str, Any],
    template: str = "desk/form",
) -> HttpResponse:
    """Save a valid form. If that is refused or `save` returns None, show the form again with all that was typed."""
    if form.is_valid() and "revise" not in request.POST:
        try:
            if response := save(form):
                return response
        except Unforeseen as unforeseen:
            unforeseen.context = context
            raise
        except Refused as refusal:
            form.add_error(None, str(refusal))
        except (OperationalError, InterfaceError):
            form.add_error(None, _("The archive could not be written to just now. Try saving again in a moment."))
    files = [each for each in form if each.name in request.FILES and not each.errors]
    held = [(each, request.FILES[each.name], held_files.hold(request, each.name)) for each in files]
    for each in files:
        each.field.required = False
    return screen(request, template, {"form": form, "held_files": held, **context})
