"""A secret link is shown in the answer to its form, so reloading that page sends the form again."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

_REMEMBERED = 20


def if_sent_before(request: HttpRequest, back: str) -> HttpResponse | None:
    """The answer for a form that has made its link already. Each form carries a random `once`, from `views.frame`."""
    once, sent = request.POST.get("once", "")[:40], request.session.get("sent", [])
    if once in sent:
        words = _("That link was made already, and still works. It is shown only once: if you lost it, make another.")
        messages.warning(request, words)
        return HttpResponseRedirect(back)
    return None


def note_sent(request: HttpRequest) -> None:
    if once := request.POST.get("once", "")[:40]:
        request.session["sent"] = [once, *request.session.get("sent", [])][:_REMEMBERED]
