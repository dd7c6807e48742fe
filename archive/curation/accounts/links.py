"""Make, cancel and use one-time links: invitations, and sign-in links for those who are locked out."""

import secrets
from dataclasses import dataclass, field
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.utils.translation import gettext as _

from archive.curation.column_edits import apply
from archive.curation.transactions import Write, writing
from archive.models import Ability, AccountLink, Role, User
from archive.values.errors import Refused
from archive.values.words.text import required

from . import throttles, two_factor
from .changes import Change, account_of, acting, log
from .tokens import digest_of

INVITATION_LASTS = timedelta(days=7)
SIGN_IN_LINK_LASTS = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class NewLink:
    """The only place where a link's secret exists. Show it, and keep it nowhere."""

    link: AccountLink
    token: str = field(repr=False)


def invite(user: User, invitee: str, *, role: str, sees_confidential: bool) -> NewLink:
    if role not in Role.values:
        raise Refused(_("Choose a role."))
    terms = {"role": role, "sees_confidential": sees_confidential}
    with acting(user, Ability.ADMINISTER) as write:
        made = _make(write, INVITATION_LASTS, invitee=required(invitee, 150), **terms)
        log(write, Change.INVITED, None, link=made.link.pk, **terms)
    return made


def require_linkable(user: User, account: User) -> None:
    if account.pk == user.pk:
        # It would be a way round being asked for one's password.
        raise Refused(_("You cannot make a sign-in link for yourself. Ask another administrator for one."))
    if not account.is_active:
        raise Refused(_("This account is deactivated. An administrator must reactivate it first, under Accounts."))


def make_sign_in_link(user: User, account_id: int, *, resets_authenticator: bool) -> NewLink:
    """Replaces any earlier link and ends any wait. The password and the authenticator stay until the link is used."""
    with acting(user, Ability.ADMINISTER) as write:
        account = account_of(account_id)
        require_linkable(user, account)
        AccountLink.objects.filter(account=account, ended_at=None).update(ended_at=write.now)
        throttles.forget(account.username)
        made = _make(write, SIGN_IN_LINK_LASTS, account=account, resets_authenticator=resets_authenticator)
        log(write, Change.LINK_MADE, account.pk, link=made.link.pk, resets_authenticator=resets_authenticator)
    return made


def cancel(user: User, link_id: int) -> None:
    with acting(user, Ability.ADMINISTER) as write:
        link = AccountLink.objects.filter(pk=link_id, ended_at=None).first()
        if link is None:
            raise Refused(
                _("This link has already been used or cancelled. If the wrong person used it, deactivate the account.")
            )
        _end(write, link)
        log(write, Change.LINK_CANCELLED, link.account_id, link=link.pk)


def find(token: str) -> AccountLink | None:
    """The link, if it still works."""
    return AccountLink.usable().select_related("account", "made_by").filter(digest=digest_of(token)).first()


def accept_invitation(token: str, username: str, name: str, password: str) -> User:
    hashed = make_password(password)
    with writing(_usable(token, invitation=True).made_by, Ability.ADMINISTER):
        link = _usable(token, invitation=True)
        # Two spellings that share a count of wrong tries would let one account clear the other's.
        if throttles.fingerprint(username) in map(
            throttles.fingerprint, User.objects.values_list("username", flat=True)
        ):
            raise Refused(_("Someone already has that username. Choose another, and type the password again."))
        account = User(role=link.role, sees_confidential=link.sees_confidential, password=hashed)
        apply(account, {"username": username, "name": name})
        with writing(account, Ability.PROPOSE) as write:
            _end(write, link)
            log(write, Change.JOINED, account.pk, link=link.pk, invited_by=link.made_by_id, role=link.role)
    return account


def use_sign_in_link(token: str, password: str) -> User:
    """Sets the password, which ends every session that the account had."""
    hashed = make_password(password)
    with writing(_usable(token, invitation=False).made_by, Ability.ADMINISTER):
        link = _usable(token, invitation=False)
        account = account_of(link.account_id or 0)
        with writing(account, Ability.PROPOSE) as write:
            apply(account, {"password": hashed})
            _end(write, link)
            throttles.forget(account.username)
            log(write, Change.LINK_USED, account.pk, link=link.pk)
            if link.resets_authenticator:
                two_factor.remove(write, account)
    return account


def _make(write: Write, lasts: timedelta, **columns: object) -> NewLink:
    # Letters and digits only, which no messaging app takes for formatting.
    token = secrets.token_hex(24)
    link = AccountLink(digest=digest_of(token), made_by=write.user, expires_at=write.now + lasts, **columns)
    link.save()
    return NewLink(link, token)


def _usable(token: str, *, invitation: bool) -> AccountLink:
    link = find(token)
    if link is None or (link.account is None) != invitation:
        raise Refused(_("This link has been used or has expired. Ask an administrator for a new one."))
    return link


def _end(write: Write, link: AccountLink) -> None:
    AccountLink.objects.filter(pk=link.pk).update(ended_at=write.now, invitee="")
