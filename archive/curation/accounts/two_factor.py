"""Two-factor sign-in: an authenticator app, recovery codes, and the rule that everyone must use it."""

import hashlib
import secrets
import unicodedata

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from archive.curation.column_edits import apply
from archive.curation.transactions import Write, writing
from archive.models import Ability, Action, ArchiveSettings, RecoveryCode, Revision, User
from archive.values.errors import Refused

from . import throttles
from .changes import Change, account_of, acting, confirm_password, log

RECOVERY_CODES = 10
# Nothing that is misread when copied by hand.
_ALPHABET = "bcdfghjkmnpqrstvwxz23456789"
_DIGITS = 6


def is_on(user: User) -> bool:
    return bool(_authenticators(user).exists())


def accounts_with_it() -> set[int]:
    return set(TOTPDevice.objects.values_list("user", flat=True))


def is_required() -> bool:
    return ArchiveSettings.objects.filter(two_factor_required=True).exists()


def must_set_up(user: User) -> bool:
    return is_required() and not is_on(user)


def recovery_codes(user: User) -> QuerySet[RecoveryCode]:
    return RecoveryCode.objects.filter(account=user)


def new_key() -> str:
    return secrets.token_hex(20)


def turn_on(user: User, key: str, code: str, password: str = "") -> list[str]:
    """Returns the recovery codes, and ends the account's sessions. Replacing an authenticator takes the password."""
    if replacing := is_on(user):
        confirm_password(user, password)
    with acting(user, Ability.PROPOSE) as write:
        account = account_of(user.pk)
        if is_on(account) and not replacing:
            raise Refused(_("Two-factor sign-in was set up elsewhere a moment ago. Sign in again."))
        _authenticators(account).delete()
        device = TOTPDevice.objects.create(user=account, name="app", key=key)
        if not _app_shows(device, _as_meant(code)):
            raise Refused(
                _("That code is not right. Type the one the app shows now. If it still fails, check the phone’s clock.")
            )
        apply(account, {"session_number": account.session_number + 1})
        log(write, Change.TWO_FACTOR_ON, account.pk)
        codes = _make_codes(account)
    user.session_number = account.session_number
    return codes


def require_optional() -> None:
    if is_required():
        raise Refused(
            _("Everyone here must use two-factor sign-in. If you have a new phone, choose “Move to another phone”.")
        )


def turn_off(user: User, password: str) -> None:
    confirm_password(user, password)
    with acting(user, Ability.PROPOSE) as write:
        require_optional()
        remove(write, user)


def remove(write: Write, account: User) -> None:
    recovery_codes(account).delete()
    if _authenticators(account).delete()[0]:
        log(write, Change.TWO_FACTOR_OFF, account.pk)


def renew_recovery_codes(user: User, password: str) -> list[str]:
    confirm_password(user, password)
    with acting(user, Ability.PROPOSE) as write:
        if not is_on(user):
            raise Refused(_("Set up two-factor sign-in first. It comes with recovery codes."))
        log(write, Change.CODES_MADE, user.pk)
        return _make_codes(user)


def check_code(user: User, typed: str) -> bool:
    """Spend a code from the app or a recovery code, or refuse. Returns whether it was a recovery code."""
    code = _as_meant(typed)
    # Under the lock, so that two requests cannot both spend one code.
    with throttles.one_try(user.username, throttles.CODE), Revision.locked():
        if any(_app_shows(device, code) for device in _authenticators(user)):
            return False
        if not recovery_codes(user).filter(digest=_digest(user, code)).delete()[0]:
            raise throttles.WrongAnswer(
                _("That code is not right, or has been used already. Wait for the app to show a new one.")
            )
        with writing(user, Ability.PROPOSE) as write:
            log(write, Change.CODE_USED, user.pk)
        return True


def set_required(user: User, required: bool) -> None:
    with acting(user, Ability.ADMINISTER) as write:
        if required and not user.is_operator and not is_on(user):
            raise Refused(_("Set up two-factor sign-in for yourself first. Then you can require it of everyone."))
        if changes := apply(ArchiveSettings.load(), {"two_factor_required": required}):
            write.log(Action.SETTINGS_CHANGED, detail={"changes": changes})


def _authenticators(user: User) -> QuerySet[TOTPDevice]:
    found: QuerySet[TOTPDevice] = TOTPDevice.objects.filter(user=user)
    return found


def _as_meant(typed: str) -> str:
    """Without spaces, hyphens or capitals, and with the digits of any keyboard."""
    return "".join(str(unicodedata.decimal(each, each)) for each in typed.lower() if each.isalnum())


def _app_shows(device: TOTPDevice, code: str) -> bool:
    return len(code) == _DIGITS and bool(device.verify_token(code))


def _digest(user: User, code: str) -> str:
    return hashlib.sha256(f"{user.pk}:{code}".encode()).hexdigest()


def _make_codes(user: User) -> list[str]:
    def group() -> str:
        return "".join(secrets.choice(_ALPHABET) for _each in range(4))

    codes = [f"{group()}-{group()}-{group()}" for _each in range(RECOVERY_CODES)]
    recovery_codes(user).delete()
    RecoveryCode.objects.bulk_create(RecoveryCode(account=user, digest=_digest(user, _as_meant(c))) for c in codes)
    return codes
