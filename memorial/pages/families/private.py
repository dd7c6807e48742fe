"""What the pages that take a visitor's words have in common. They set no cookie, and no cache may keep them."""

import logging
import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.core import signing
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from archive.curation.families import visitors
from archive.public import read
from archive.values.errors import Refused
from memorial.pages.responses import CONTENT_POLICY, PublicRequest, page

logger = logging.getLogger(__name__)

View = Callable[..., HttpResponseBase]

_FORM_SALT = "memorial.form"
_FORM_SECONDS = 7 * 24 * 60 * 60
# Well above the largest attachment, so that a form with one a little too large comes back with its words.
LARGEST_REQUEST = 64 * 1024 * 1024


class VisitorsForm(forms.Form):
    """Carries a signed token in place of a cookie."""

    token = forms.CharField(widget=forms.HiddenInput, required=False)

    def fresh_token(self) -> str:
        return signing.dumps(secrets.token_hex(16), salt=_FORM_SALT)

    def clean_token(self) -> str:
        try:
            return str(signing.loads(self.cleaned_data["token"], salt=_FORM_SALT, max_age=_FORM_SECONDS))
        except signing.BadSignature:
            self.add_error(None, _("This page had been open for a long time. Please send it once more."))
            return ""


def saved(form: forms.Form, save: Callable[[], HttpResponse]) -> HttpResponse | int:
    """The response to a form that went through. Otherwise the status with which to show it again, as it was typed."""
    if not form.is_valid():
        return 400 if form.is_bound else 200
    try:
        return save()
    except Refused as refusal:
        form.add_error(None, str(refusal))
        return 429 if isinstance(refusal, visitors.TooMany) else 400
    except (OperationalError, InterfaceError, OSError):
        logger.exception("A visitor's form could not be saved.")
        form.add_error(None, _("We could not keep this just now. Please send it again in a moment."))
        return 503


def _is_from_here(request: HttpRequest, secret: bool) -> bool:
    if request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        return False
    # A page that sends no referrer gives its origin as "null". Its address is a secret, which does as well.
    ours = (settings.MEMORIAL_URL, f"{request.scheme}://{request.get_host()}", *(["null"] if secret else []))
    return request.headers.get("Origin", settings.MEMORIAL_URL) in ours


def _answer(view: View, request: PublicRequest, secret: bool, arguments: dict[str, Any]) -> HttpResponseBase:
    request.site = site = read.site()
    if request.method == "POST":
        length = request.META.get("CONTENT_LENGTH") or "0"
        if not length.isdecimal() or len(length) > 12 or int(length) > LARGEST_REQUEST:
            problem = _("That attachment is too large. Go back, and choose another.")
            return page(site, "letters/refused", {"problem": f"{problem} {visitors.attachment_limits()}"}, 413)
        if not _is_from_here(request, secret):
            return page(site, "letters/refused", {"problem": _("Please use the form on this site.")}, 403)
    try:
        return view(request, **arguments)
    except read.NotPublic:
        return page(site, "letters/no_link", {}, 404)


def private(*, secret: bool) -> Callable[[View], View]:
    """`secret` is for a page whose address is a private link."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @wraps(view)
        def wrapped(request: PublicRequest, **arguments: Any) -> HttpResponseBase:
            if request.method not in ("GET", "HEAD", "POST"):
                return HttpResponseNotAllowed(["GET", "HEAD", "POST"])
            try:
                response = _answer(view, request, secret, arguments)
            except (OperationalError, InterfaceError):
                logger.exception("The database did not answer.")
                response = page(None, "unavailable", {}, status=503)
            response["Cache-Control"] = "no-store"
            response["Content-Security-Policy"] = CONTENT_POLICY
            response["Referrer-Policy"] = "no-referrer" if secret else "same-origin"
            response["X-Robots-Tag"] = "noindex"
            return response

        return wrapped

    return decorate
