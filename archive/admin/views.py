"""What the desk's views are made from: guarding one, showing a screen, and saving a form."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from archive.curation.accounts import two_factor
from archive.curation.site.copy_status import abandoned_copies, standing
from archive.curation.transactions import NotAllowed, require
from archive.models import Ability, User
from archive.public import read
from archive.values.desk_languages import DESK_LANGUAGE_NAMES
from archive.values.errors import Refused

from .changes.confirmations import NeedsConfirmation, Saving, keep_report, take_report
from .shared import held_files

CONTENT_POLICY = "default-src 'self'; img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

FormT = TypeVar("FormT", bound=forms.BaseForm)
View = Callable[..., HttpResponseBase]


class DeskRequest(HttpRequest):
    """A request from someone who has signed in."""

    user: User
    saving: Saving


def admin_view(needs: Ability | None, *, post_only: bool = False) -> Callable[[View], View]:
    """Open a view to those with an ability or, with None, to anyone. A refusal that it lets through gets a screen."""

    def decorate(view: View) -> View:
        @never_cache
        @wraps(view)
        def guarded(request: DeskRequest, **arguments: Any) -> HttpResponseBase:
            name = (request.resolver_match and request.resolver_match.url_name) or ""
            if needs and (detour := _sign_in_first(request, name)):
                return detour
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
                response = screen(request, "shared/refused", context, 403 if isinstance(refusal, NotAllowed) else 409)
            response.setdefault("Content-Security-Policy", CONTENT_POLICY)
            return response

        guarded.needs = needs  # type: ignore[attr-defined]  # A test fails for any address whose view lacks this.
        return guarded

    return decorate


def _sign_in_first(request: DeskRequest, name: str) -> HttpResponse | None:
    """Where two-factor sign-in is required, someone without it can only set it up or sign out."""
    if not (request.user.is_active and request.user.is_staff):
        if name == "logout":
            return HttpResponseRedirect(address("index"))
        return redirect_to_login(request.get_full_path(), address("login"))
    if name not in ("two_factor_setup", "logout") and two_factor.must_set_up(request.user):
        return HttpResponseRedirect(address("two_factor_setup"))
    return None


def _watched(request: DeskRequest, name: str, view: View, arguments: dict[str, Any]) -> HttpResponseBase:
    """Whatever the view does to a public page is shown first, or told afterwards: see `changes.confirmations`."""
    with ExitStack() as stack:
        request.saving = Saving(name, request.POST.get("foreseen", ""))
        held_files.bring_back(request, stack)
        try:
            response = request.saving.run(request, lambda: view(request, **arguments))
        except NeedsConfirmation as unconfirmed:
            return _ask_to_confirm(request, unconfirmed)
    if isinstance(response, HttpResponseRedirect):
        held_files.let_go(request)
        if report := request.saving.report:
            keep_report(request, report)
            if report.pages:
                # The report stands at the top, and a link to the field would scroll past it.
                response["Location"] = response.url.partition("#")[0]
    return response


def _ask_to_confirm(request: DeskRequest, unconfirmed: NeedsConfirmation) -> HttpResponse:
    """The screen sends the same form again, with the mark of what it shows."""
    own = ("csrfmiddlewaretoken", "foreseen", *(held_files.PREFIX + each for each in request.FILES))
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name not in own]
    sent += [(held_files.PREFIX + each, held_files.hold(request, each)) for each in request.FILES]
    context = {
        "title": _("Before you save"),
        "back": address("index"),
        **{
            key: value
            for key, value in unconfirmed.context.items()
            if key in ("title", "record", "back", "drastic", "partly", "picture")
        },
        "revisable": bool(unconfirmed.context),
        "differs": bool(request.saving.foreseen),
        "foreseen": unconfirmed.report,
        "sent": sent,
    }
    return screen(request, "changes/confirm", context)


def frame(request: HttpRequest) -> dict[str, Any]:
    """What admin/shared/base.html needs."""
    user = request.user
    may = {ability.name.lower(): isinstance(user, User) and user.may(ability) for ability in Ability}
    return {
        "archive": read.site(),
        "may": may,
        "desk_languages": DESK_LANGUAGE_NAMES,
        # What a form has led to may have no address of its own to come back to.
        "here": address("index") if request.method == "POST" and may["propose"] else request.get_full_path(),
        "release": read.release_mark(),
        "once": secrets.token_hex(8),
        "copy_status": standing() if may["propose"] else None,
        "abandoned_copies": abandoned_copies() if may["propose"] else [],
    }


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
    template: str = "shared/form",
) -> HttpResponse:
    """Save a valid form. If that is refused or `save` returns None, show the form again with all that was typed."""
    if form.is_valid() and "revise" not in request.POST:
        try:
            if response := save(form):
                return response
        except NeedsConfirmation as unconfirmed:
            unconfirmed.context = context
            raise
        except Refused as refusal:
            form.add_error(None, str(refusal))
        except (OperationalError, InterfaceError):
            form.add_error(None, _("The archive could not be written to just now. Try saving again in a moment."))
    files = [each for each in form if each.name in request.FILES and not each.errors]
    held = [(each, request.FILES.getlist(each.name), held_files.hold(request, each.name)) for each in files]
    for each in files:
        each.field.required = False
    return screen(request, template, {"form": form, "held_files": held, **context})
