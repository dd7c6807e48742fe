"""Keep readers out of a restored archive until someone has confirmed that it shows nothing that was taken down."""

from collections.abc import Callable

from django.db import Error as DatabaseFailure
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase

from archive.public import read
from memorial.pages.responses import page

Responder = Callable[[HttpRequest], HttpResponseBase]

_OPEN = ("/admin/", "/healthz", "/theme.css")


def _is_closed(request: HttpRequest) -> bool:
    if request.path_info.startswith(_OPEN) or request.path_info == "/admin":
        return False
    try:
        return (getattr(request, "site", None) or read.site()).closed
    except DatabaseFailure:
        return False  # The view cannot read either, and says so.


def closed_after_a_restore(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _is_closed(request):
            return get_response(request)
        response: HttpResponseBase
        if request.path_info.startswith("/api/"):
            response = JsonResponse({"detail": "The archive is closed just now. Please try again later."}, status=503)
        else:
            response = page(None, "unavailable", {}, status=503)
        response["Cache-Control"], response["Retry-After"] = "no-store", "3600"
        return response

    return middleware
