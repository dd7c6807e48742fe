"""Protect a name from the command line."""

from contextlib import suppress
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.mentions.protected_names import protect_names
from archive.curation.stale_records import refresh_all
from archive.curation.transactions import need_reason
from archive.db.disk_reserve import NoRoom
from archive.management.base import ArchiveCommand
from archive.models import Event, Mention, PersonLabel
from archive.values.errors import Refused
from archive.values.types.names import Name


class Command(ArchiveCommand):
    help = (
        "Withhold a name, at once, from everything public about an event: its page, its parts, its people and their "
        "sources. Someone remembered here who shares the surname keeps their own name. Give each other spelling in a "
        "command of its own. A reviewer can end the protection at the desk."
    )
    example = 'memorial protect_name "Corvin Marrowgate" --event k7m2xq4bdn --reason "He set the fire"'
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--event", required=True, metavar="ID", help="the last part of the address of its page")
        parser.add_argument("--reason", required=True, metavar="TEXT", help="kept in the history, and never public")

    def handle(self, *args: Any, name: str, event: str, reason: str, **options: Any) -> None:
        event = event.encode(errors="replace").decode()
        if not Event.objects.filter(id=event).exists():
            raise Refused(f"No event has the id {event}. An id is the last part of the address of its page.")
        unseen = set(PersonLabel.objects.filter(unseen=True).values_list("victim", flat=True))
        count = protect_names(operator(), event, [Name(name).checked().text], need_reason(reason))
        with suppress(NoRoom):  # A page that has yet to catch up is built when it is asked for.
            refresh_all()
        waiting = Mention.objects.filter(ground="").count()
        words = "Protected." if count else "This name was protected already."
        asked = f" Passages that wait under “Who is meant?” at the desk: {waiting:,}." * bool(waiting)
        held = sorted(set(PersonLabel.objects.filter(unseen=True).values_list("victim", flat=True)) - unseen)
        gone = f" These people bear the name, so their pages are no longer shown: {', '.join(held)}." * bool(held)
        self.report({"protected": count, "questions": waiting, "held": held}, words + asked + gone)
