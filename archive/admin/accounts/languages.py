"""The language of the desk: the moderator's own choice or, before they sign in, their browser's."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import translation

from archive.admin.views import address, admin_view
from archive.curation.accounts.changes import choose_language
from archive.models import User
from archive.values.desk_languages import DESK_LANGUAGES

from .sign_in_steps import destination

_COOKIE = "desk_language"
_REMEMBERED_FOR = timedelta(days=365)

Responder = Callable[[HttpRequest], HttpResponseBase]


def in_the_moderators_language(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/admin/"):
            return get_response(request)
        with translation.override(_language_of(request)):
            return get_response(request)

    return middleware


def _language_of(request: HttpRequest) -> str:
    own = ""
    # A view that cannot read the archive says so itself.
    with suppress(DatabaseFailure):
        own = request.user.language if isinstance(request.user, User) else ""
    # Browsers list their languages with the most wanted first.
    accepted = (each.partition(";")[0] for each in request.headers.get("Accept-Language", "").split(","))
    wanted = (own, request.COOKIES.get(_COOKIE, ""), *(each.strip().partition("-")[0].lower() for each in accepted))
    return next((code for code in wanted if code in DESK_LANGUAGES), DESK_LANGUAGES[0])


@admin_view(None, post_only=True)
def choose(request: HttpRequest) -> HttpResponse:
    response = HttpResponseRedirect(destination(request))
    if (code := request.POST.get("language", "")) in DESK_LANGUAGES:
        if isinstance(request.user, User):
            choose_language(request.user, code)
        # For the screens that come before signing in.
        response.set_cookie(
            _COOKIE,
            code,
            max_age=_REMEMBERED_FOR,
            path=address("index"),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response
