"""Signing in and out, changing a password, and creating the first administrator."""

from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from archive.curation import accounts
from archive.models import Ability

from .forms.accounts import NewAccountForm
from .views import DeskRequest, address, bound, done, form_screen, frame, page, screen


@page("login/", "login", None)
def sign_in(request: HttpRequest) -> HttpResponseBase:
    context = {**frame(request), "title": _("Sign in"), "no_administrator": not accounts.has_administrator()}
    view = LoginView.as_view(
        template_name="admin/signing_in/login.html", extra_context=context, next_page="admin:index"
    )
    return view(request)


@page("logout/", "logout", Ability.PROPOSE, post_only=True)
def sign_out(request: DeskRequest) -> HttpResponse:
    logout(request)
    return HttpResponseRedirect(address("login"))


@page("password/", "password_change", Ability.PROPOSE)
def change_password(request: DeskRequest) -> HttpResponse:
    def save(form: PasswordChangeForm) -> HttpResponse:
        update_session_auth_hash(request, form.save())
        return done(request, _("Your password has been changed."), address("index"))

    form = PasswordChangeForm(request.user, request.POST if request.method == "POST" else None)
    return form_screen(request, form, save, {"title": _("Change your password"), "back": address("index")})


@page("setup/<str:token>/", "setup", None)
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.opens_setup(token):
        refusal = _("If you have an account, sign in. If there is none yet, restart the archive for a new link.")
        context = {"title": _("This link has been used or has expired"), "refusal": refusal}
        return screen(request, "desk/refused", context, 404)

    def save(form: NewAccountForm) -> HttpResponse:
        data = form.cleaned_data
        login(request, accounts.create_first_administrator(token, data["username"], data["name"], data["password"]))
        return done(request, _("Your account is ready."), address("index"))

    context = {
        "title": _("Create the first administrator"),
        "explanation": _("This link works once. Your name is seen by other moderators, and never by the public."),
        "button": _("Create the account"),
    }
    return form_screen(request, bound(request, NewAccountForm), save, context)
