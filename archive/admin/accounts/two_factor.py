"""One's own two-factor sign-in: setting it up, recovery codes, and being held to it where it is required."""

import base64
import textwrap
from typing import Any
from urllib.parse import quote, urlencode

from django.contrib.auth import update_session_auth_hash
from django.db.models import Max
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.accounts import two_factor
from archive.models import Ability, ArchiveSettings
from archive.values.errors import Refused
from archive.values.qr_codes import qr_code

from .forms import AuthenticatorForm, MoveAuthenticatorForm, PasswordForm

# Kept until it is confirmed, since a phone may reload the page while its owner is in the authenticator app.
_KEY = "authenticator-key"


@admin_view(Ability.PROPOSE)
def overview(request: DeskRequest) -> HttpResponse:
    context = {
        "title": _("Two-factor sign-in"),
        "on": two_factor.is_on(request.user),
        "required": two_factor.is_required(),
        "codes_left": two_factor.recovery_codes(request.user).count(),
    }
    return screen(request, "accounts/two_factor", context)


@admin_view(Ability.PROPOSE)
def set_up(request: DeskRequest) -> HttpResponse:
    user, moving = request.user, two_factor.is_on(request.user)
    if request.method == "POST" and _KEY not in request.session:
        # The page of recovery codes was reloaded.
        return HttpResponseRedirect(address("two_factor"))
    key = request.session.setdefault(_KEY, two_factor.new_key())

    def save(form: AuthenticatorForm) -> HttpResponse:
        codes = two_factor.turn_on(user, key, **form.cleaned_data)
        del request.session[_KEY]
        update_session_auth_hash(request, user)
        return _show_codes(request, codes, _("Two-factor sign-in is on. You are signed out everywhere else."))

    secret = base64.b32encode(bytes.fromhex(key)).decode()
    app_address = _for_the_app(secret, user.username)
    context: dict[str, Any] = {
        "title": _("Move to another phone") if moving else _("Set up two-factor sign-in"),
        "moving": moving,
        "key": " ".join(textwrap.wrap(secret, 4)),
        "app_address": app_address,
        "picture": f"data:image/svg+xml,{quote(qr_code(app_address))}",
        "button": _("Use this phone") if moving else _("Turn it on"),
        "back": address("two_factor"),
    }
    if two_factor.must_set_up(user):
        # With no abilities the frame shows no menu, every item of which would lead back here.
        context |= {"held": True, "may": {}, "back": None}
    form = bound(request, MoveAuthenticatorForm if moving else AuthenticatorForm)
    return form_screen(request, form, save, context, "accounts/set_up")


@admin_view(Ability.PROPOSE)
def renew_codes(request: DeskRequest) -> HttpResponse:
    seen = str(two_factor.recovery_codes(request.user).aggregate(last=Max("id"))["last"] or 0)

    def save(form: PasswordForm) -> HttpResponse:
        # Reloading the page of codes must not quietly spoil the ones that were just written down.
        if request.POST.get("seen") != seen:
            raise Refused(_("You have just made new codes, and they still work. Go on only if you did not keep them."))
        codes = two_factor.renew_recovery_codes(request.user, form.cleaned_data["password"])
        return _show_codes(request, codes, _("Your earlier recovery codes no longer work."))

    context = {
        "title": _("Make new recovery codes"),
        "explanation": _("The codes that you have now will stop working."),
        "button": _("Make new codes"),
        "back": address("two_factor"),
        "seen": seen,
    }
    return form_screen(request, bound(request, PasswordForm), save, context)


@admin_view(Ability.PROPOSE)
def turn_off(request: DeskRequest) -> HttpResponse:
    two_factor.require_optional()

    def save(form: PasswordForm) -> HttpResponse:
        two_factor.turn_off(request.user, form.cleaned_data["password"])
        return done(request, _("Two-factor sign-in is off."), address("two_factor"))

    context = {
        "title": _("Turn off two-factor sign-in"),
        "explanation": _("Your password alone will then be enough to sign in. Your recovery codes will stop working."),
        "button": _("Turn it off"),
        "drastic": True,
        "back": address("two_factor"),
    }
    return form_screen(request, bound(request, PasswordForm), save, context)


def _for_the_app(secret: str, username: str) -> str:
    # Apps split the label at a colon, and a long name would make the picture too fine to scan.
    issuer = ArchiveSettings.load().name.replace(":", " ").encode()[:60].decode(errors="ignore").strip()
    label = quote(f"{issuer}:{username[:40]}", safe=":")
    return f"otpauth://totp/{label}?{urlencode({'secret': secret, 'issuer': issuer}, quote_via=quote)}"


def _show_codes(request: DeskRequest, codes: list[str], news: str) -> HttpResponse:
    return screen(request, "accounts/codes", {"title": _("Keep your recovery codes"), "codes": codes, "news": news})
