"""An administrator's screens for accounts: who has one, inviting, roles, deactivating, and sign-in links."""

from collections.abc import Callable

from django import forms
from django.conf import settings
from django.db.models.functions import Lower
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import form_of, tick
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.accounts import changes, links, two_factor
from archive.curation.transactions import writing
from archive.models import Ability, AccountLink, User
from archive.values.addresses import is_local
from archive.values.errors import Refused

from . import history as account_history
from .forms import AccessForm, InvitationForm, SignInLinkForm
from .resubmissions import if_sent_before, note_sent


@admin_view(Ability.ADMINISTER)
def accounts(request: DeskRequest) -> HttpResponse:
    people = list(User.objects.people().order_by(Lower("name"), "id"))
    context = {
        "title": _("Accounts"),
        "active": [each for each in people if each.is_active],
        "deactivated": [each for each in people if not each.is_active],
        "with_two_factor": two_factor.accounts_with_it(),
        "required": two_factor.is_required(),
        "invitations": AccountLink.objects.filter(account=None, ended_at=None).select_related("made_by").order_by("id"),
    }
    return screen(request, "accounts/list", context)


@admin_view(Ability.ADMINISTER)
def invite(request: DeskRequest) -> HttpResponse:
    def save(form: InvitationForm) -> HttpResponse:
        return _show_link(request, lambda: links.invite(request.user, **form.cleaned_data))

    context = {
        "title": _("Invite someone"),
        "explanation": _("You will get a link to send them yourself. They choose their own username and password."),
        "button": _("Make the link"),
        "back": address("accounts"),
    }
    return form_screen(request, bound(request, InvitationForm), save, context)


@admin_view(Ability.ADMINISTER, post_only=True)
def cancel_link(request: DeskRequest, link_id: int) -> HttpResponse:
    links.cancel(request.user, link_id)
    return done(request, _("The link no longer works."), address("accounts"))


@admin_view(Ability.ADMINISTER)
def require_two_factor(request: DeskRequest) -> HttpResponse:
    def save(form: forms.Form) -> HttpResponse:
        two_factor.set_required(request.user, form.cleaned_data["required"])
        return done(request, _("Saved."), address("accounts"))

    without = User.objects.people().filter(is_active=True).exclude(pk__in=two_factor.accounts_with_it())
    context = {
        "title": _("Two-factor sign-in for everyone"),
        "without": list(without.order_by(Lower("name"))),
        "back": address("accounts"),
    }
    form_class = form_of(required=tick(_("Everyone must use two-factor sign-in")))
    form = bound(request, form_class, initial={"required": two_factor.is_required()})
    return form_screen(request, form, save, context, "accounts/requiring")


@admin_view(Ability.ADMINISTER)
def change_access(request: DeskRequest, account_id: int) -> HttpResponse:
    seen = account_history.last_access_change(account_id)
    account = _account(account_id)

    def save(form: AccessForm) -> HttpResponse:
        with writing(request.user, Ability.ADMINISTER):
            if request.POST.get("seen") != account_history.last_access_change(account_id):
                raise Refused(
                    _("This account was changed while you had it open: see its history. Saving again replaces that.")
                )
            changes.change_access(request.user, account_id, **form.cleaned_data)
        request.user.refresh_from_db()
        return done(request, _("Saved."), address("accounts" if request.user.may(Ability.ADMINISTER) else "index"))

    history = account_history.told(account_id)
    context = {
        "title": str(account),
        "account": account,
        "is_last": changes.is_last_administrator(account),
        "two_factor": two_factor.is_on(account),
        "link": AccountLink.usable().filter(account=account).first(),
        "history": history,
        "history_cut": len(history) == account_history.SHOWN,
        "seen": seen,
        "back": address("accounts"),
    }
    form = bound(request, AccessForm, initial={"role": account.role, "sees_confidential": account.sees_confidential})
    return form_screen(request, form, save, context, "accounts/account")


@admin_view(Ability.ADMINISTER)
def deactivate(request: DeskRequest, account_id: int) -> HttpResponse:
    account = _account(account_id)
    changes.keep_an_administrator(account)
    own = account == request.user

    def save(form: forms.Form) -> HttpResponse:
        changes.deactivate(request.user, account_id)
        if own:
            return HttpResponseRedirect(address("login"))
        return done(request, _("The account has been deactivated."), address("accounts"))

    context = {
        "title": _("Deactivate your own account?") if own else _("Deactivate %s?") % account,
        "explanation": _(
            "The account is signed out at once, everywhere. Unused links made for it or by it stop working. "
            "All its work stays, and an administrator can reactivate it."
        ),
        "button": _("Deactivate"),
        "drastic": True,
        "back": address("account", account_id),
    }
    return form_screen(request, bound(request, forms.Form), save, context)


@admin_view(Ability.ADMINISTER, post_only=True)
def reactivate(request: DeskRequest, account_id: int) -> HttpResponse:
    changes.reactivate(request.user, _account(account_id).pk)
    return done(request, _("They can sign in again, with the password they had."), address("account", account_id))


@admin_view(Ability.ADMINISTER)
def make_sign_in_link(request: DeskRequest, account_id: int) -> HttpResponse:
    account = _account(account_id)
    links.require_linkable(request.user, account)

    def save(form: forms.Form) -> HttpResponse:
        resets = form.cleaned_data.get("resets_authenticator", False)
        return _show_link(
            request, lambda: links.make_sign_in_link(request.user, account_id, resets_authenticator=resets)
        )

    context = {
        "title": _("A sign-in link for %s") % account,
        "explanation": _(
            "Whoever opens the link can choose a new password for this account. Be sure that it is really they who "
            "asked: speak to them if you can. Any earlier link stops working."
        ),
        "button": _("Make the link"),
        "back": address("account", account_id),
    }
    return form_screen(
        request, bound(request, SignInLinkForm if two_factor.is_on(account) else forms.Form), save, context
    )


def _account(account_id: int) -> User:
    return get_object_or_404(User.objects.people(), pk=account_id)


def _show_link(request: DeskRequest, make: Callable[[], links.NewLink]) -> HttpResponse:
    """The answer to the form itself. A redirect would have to keep the secret somewhere on the way."""
    if again := if_sent_before(request, address("accounts")):
        return again
    made = make()
    note_sent(request)
    context = {
        "title": _("Send this link to %s") % (made.link.account or made.link.invitee),
        "link": made.link,
        "address": settings.MEMORIAL_URL + address("link", made.token),
        "local": is_local(settings.MEMORIAL_URL),
    }
    return screen(request, "accounts/link", context)
