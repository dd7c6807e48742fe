"""Take a person out of public view from the command line."""

from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import withdraw
from archive.management.base import ArchiveCommand
from archive.management.people import people_with_ids


class Command(ArchiveCommand):
    help = (
        "Take a person off every page, search result and download, at once. All that is known of them is kept, and a "
        "reviewer can publish them again. Copies that others have already made cannot be recalled."
    )
    example = 'memorial withdraw k7m2xq4bdn --reason "Her sister asked us to"'
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", metavar="PERSON_ID")
        parser.add_argument("--reason", required=True, metavar="TEXT", help="kept in the history, and never public")

    def handle(self, *args: Any, **options: Any) -> None:
        count = withdraw(operator(), people_with_ids([options["id"]]), options["reason"])
        self.report({"withdrawn": count}, "Withdrawn." if count else "This person had already been withdrawn.")
