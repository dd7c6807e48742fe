"""Let a locked-out administrator back in, from the command line."""

from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from archive.curation.accounts import links, two_factor
from archive.curation.accounts.setup import first_administrator_token, operator
from archive.management.base import ArchiveCommand
from archive.models import Role, User
from archive.values.errors import Refused
from memorial.server import environment

_NOBODY = "There is no administrator yet. Create one with this one-time link: %s"


class Command(ArchiveCommand):
    help = (
        "Let a locked-out administrator back in. Ends any wait after wrong tries, and prints a link that works once, "
        "for 24 hours. Using the link sets a new password, turns off two-factor sign-in so that it can be set up "
        "again, and signs the account out everywhere else.\n\n"
        "With no username, lists the administrators, or prints the link that creates the first."
    )
    example = """
        memorial let_in
        MEMORIAL_URL=https://memorial.example.org memorial let_in ada
    """
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", metavar="USERNAME", help="what the administrator signs in with")

    def creates_archive(self, **options: Any) -> bool:
        return True

    def handle(self, *args: Any, **options: Any) -> None:
        if options["username"] is None:
            self._list()
        else:
            self._let_in(_administrator(options["username"]))

    def _list(self) -> None:
        people = User.objects.people().filter(role=Role.ADMINISTRATOR).order_by("id")
        with_it = two_factor.accounts_with_it()
        data = [
            {"username": each.username, "name": each.name, "active": each.is_active, "two_factor": each.pk in with_it}
            for each in people
        ]
        width = max((len(each.username) for each in people), default=0)
        lines = [f"{each.username:{width}}  {each}{'' if each.is_active else ' (deactivated)'}" for each in people]
        if token := first_administrator_token():
            lines = [_NOBODY % f"{settings.MEMORIAL_URL}/admin/setup/{token}/"]
        self.report({"administrators": data}, "\n".join(lines))

    def _let_in(self, account: User) -> None:
        made = links.make_sign_in_link(operator(), account.pk, resets_authenticator=True)
        link, until = f"{settings.MEMORIAL_URL}/admin/link/{made.token}/", made.link.expires_at
        self.report(
            {"username": account.username, "link": link, "expires": until.isoformat(timespec="seconds")},
            f"{account.username} can choose a new password with this link, once, until {until:%Y-%m-%d %H:%M} UTC:\n"
            f"{link}",
        )
        if not environment.address_is_set():
            self.stderr.write("MEMORIAL_URL is not set. If the archive is at another address, change the link’s start.")


def _administrator(username: str) -> User:
    # Bytes that are no text, from a terminal in another encoding, cannot be put to the database.
    typed = User.normalize_username(username.strip())
    account = User.objects.people().filter(username__iexact=typed).first() if typed.isprintable() else None
    if account is None:
        raise Refused("Nobody has that username. `memorial let_in` lists the administrators.")
    if account.role != Role.ADMINISTRATOR:
        raise Refused(
            f"{account.username} is not an administrator. Ask one to make them a sign-in link, under Accounts."
        )
    return account
