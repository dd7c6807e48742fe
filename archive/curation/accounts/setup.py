"""The Operator's account, and the link that creates an archive's first administrator."""

from django.contrib.auth.hashers import make_password
from django.core import signing
from django.utils.translation import gettext as _

from archive.curation.column_edits import apply
from archive.curation.transactions import writing
from archive.models import Ability, Action, Role, User
from archive.values.errors import Refused

SETUP_LINK_HOURS = 24

# No person can take this name, because a username may not hold brackets.
_OPERATOR = "(operator)"
_SETUP_SALT = "archive.first-administrator"


def operator() -> User:
    """The built-in account that commands act as."""
    return User.objects.get_or_create(
        is_operator=True,
        defaults={
            "username": _OPERATOR,
            "name": "Operator",
            "role": Role.ADMINISTRATOR,
            "sees_confidential": True,
            "password": make_password(None),
        },
    )[0]


def has_administrator() -> bool:
    return User.objects.people().filter(role=Role.ADMINISTRATOR).exists()


def first_administrator_token() -> str | None:
    """The secret part of the link, or None once there is an administrator. That is what makes it work only once."""
    return None if has_administrator() else signing.TimestampSigner(salt=_SETUP_SALT).sign("first").replace(":", ".")


def opens_setup(token: str) -> bool:
    try:
        signing.TimestampSigner(salt=_SETUP_SALT).unsign(token.replace(".", ":"), max_age=SETUP_LINK_HOURS * 3600)
    except signing.BadSignature:
        return False
    return not has_administrator()


def create_first_administrator(token: str, username: str, name: str, password: str) -> User:
    acting, hashed = operator(), make_password(password)
    with writing(acting, Ability.ADMINISTER) as write:
        if not opens_setup(token):
            raise Refused(_("This link has been used or has expired."))
        user = User(role=Role.ADMINISTRATOR, sees_confidential=True, password=hashed)
        apply(user, {"username": username, "name": name})
        write.log(Action.ACCOUNT_CHANGED, detail={"account": user.pk, "role": user.role})
    return user
