"""Answers a request for a host that is not ours with what the operator has to change."""

from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase

Responder = Callable[[HttpRequest], HttpResponseBase]

_EXPLANATION = (
    "This archive does not answer at this address. If you run it, set MEMORIAL_URL to the address that readers use, "
    "such as https://memorial.example.org, and start it again.\n"
)


def explain_wrong_host(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            request.get_host()
        except DisallowedHost:
            return HttpResponseBadRequest(_EXPLANATION, content_type="text/plain; charset=utf-8")
        return get_response(request)

    return middleware
