"""Change what an account may do, deactivate and reactivate it, and change one's own password."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from django.contrib.auth.hashers import make_password
from django.db.models import Q
from django.utils.translation import gettext as _

from archive.curation.column_edits import apply
from archive.curation.transactions import NotAllowed, Write, require, writing
from archive.models import Ability, AccountLink, Action, Claim, Role, State, User, Victim
from archive.values.errors import Refused
from archive.values.facts import ClaimState

from . import throttles


class Change(StrEnum):
    """What a history entry about an account says happened."""

    INVITED = "invited"
    JOINED = "joined"
    ACCESS = "access"
    DEACTIVATED = "deactivated"
    REACTIVATED = "reactivated"
    PASSWORD = "password"
    LINK_MADE = "link-made"
    LINK_CANCELLED = "link-cancelled"
    LINK_USED = "link-used"
    TWO_FACTOR_ON = "two-factor-on"
    TWO_FACTOR_OFF = "two-factor-off"
    CODES_MADE = "codes-made"
    CODE_USED = "code-used"


def log(write: Write, change: Change, account_id: int | None, **detail: object) -> None:
    write.log(Action.ACCOUNT_CHANGED, detail={"change": change.value, "account": account_id, **detail})


@contextmanager
def acting(user: User, ability: Ability) -> Iterator[Write]:
    """A write whose permission is read again under the lock, in case it or the password changed a moment ago."""
    with writing(user, ability) as write:
        stored = User.objects.get(pk=user.pk)
        require(stored, ability)
        if stored.password != user.password:
            raise NotAllowed(_("Your password has just been changed. Sign in again with the new one."))
        yield write


def account_of(account_id: int) -> User:
    if account := User.objects.people().filter(pk=account_id).first():
        return account
    raise Refused(_("There is no such account. Choose one from the list of accounts."))


def is_last_administrator(account: User) -> bool:
    others = User.objects.people().filter(role=Role.ADMINISTRATOR, is_active=True).exclude(pk=account.pk)
    return account.may(Ability.ADMINISTER) and not others.exists()


def keep_an_administrator(account: User) -> None:
    if is_last_administrator(account):
        raise Refused(_("This is the only active administrator. Make someone else an administrator first."))


def change_access(user: User, account_id: int, *, role: str, sees_confidential: bool) -> None:
    with acting(user, Ability.ADMINISTER) as write:
        account = account_of(account_id)
        if role != Role.ADMINISTRATOR:
            keep_an_administrator(account)
            _end_links(write, Q(made_by=account))
        if changes := apply(account, {"role": role, "sees_confidential": sees_confidential}):
            log(write, Change.ACCESS, account.pk, changes=changes)
        if Role.CONTRIBUTOR in changes.get("role", ()):
            # A draft's name is withheld from public texts at once only if a reviewer entered it.
            entered = Claim.objects.filter(entered_by=account, state=ClaimState.PROPOSED).values("victim")
            write.rebuild_people(Victim.objects.filter(id__in=entered).exclude(state=State.PUBLISHED))


def deactivate(user: User, account_id: int) -> None:
    """Signs them out everywhere, and ends every link made for them or by them. Their work and its history stay."""
    with acting(user, Ability.ADMINISTER) as write:
        account = account_of(account_id)
        keep_an_administrator(account)
        if account.is_active:
            apply(account, {"is_active": False, "session_number": account.session_number + 1})
            _end_links(write, Q(made_by=account) | Q(account=account))
            log(write, Change.DEACTIVATED, account.pk)


def reactivate(user: User, account_id: int) -> None:
    with acting(user, Ability.ADMINISTER) as write:
        if apply(account_of(account_id), {"is_active": True}):
            log(write, Change.REACTIVATED, account_id)


def confirm_password(user: User, password: str) -> None:
    """For someone who is signed in: a screen left open must not be enough to take the account over."""
    with throttles.one_try(user.username, throttles.PASSWORD_AGAIN):
        if not user.check_password(password):
            raise throttles.WrongAnswer(
                _("That is not your password. If you have forgotten it, ask an administrator for a sign-in link.")
            )


def change_password(user: User, old: str, new: str) -> None:
    """Ends every session that began with the old password, and any sign-in link that is still out."""
    confirm_password(user, old)
    hashed = make_password(new)
    with acting(user, Ability.PROPOSE) as write:
        apply(account_of(user.pk), {"password": hashed})
        _end_links(write, Q(account=user))
        log(write, Change.PASSWORD, user.pk)
    user.password = hashed


def _end_links(write: Write, which: Q) -> None:
    AccountLink.objects.filter(which, ended_at=None).update(ended_at=write.now)


def choose_language(user: User, code: str) -> None:
    """It changes nothing but their own screens, so the history does not have it."""
    user.language = code
    user.save(update_fields=["language"])
