"""Bring the static copy at its destination up to date, once."""

from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from archive.management.base import ArchiveCommand, DoneInPart
from archive.public import read
from archive.values.errors import Refused
from memorial.server.environment import DESTINATIONS_OF_THE_COPY
from memorial.static_site.destination.updater import bring_up_to_date

_MOST_LISTED = 20
SECONDS_TO_WAIT = 60


class Command(ArchiveCommand):
    help = (
        "Bring the static copy at its destination up to date, removals first. A running server does this by itself."
        "\n\nThe exit status is 0 only if the destination has the whole site as it is now."
    )
    example = "MEMORIAL_COPY_FOLDER=/var/www/memorial MEMORIAL_COPY_URL=https://example.org memorial update_static"
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--afresh",
            action="store_true",
            help="send every file again, and keep the copy from this data folder from now on",
        )

    def check_usage(self, **options: Any) -> None:
        if not settings.MEMORIAL_COPY:
            raise Refused(f"The copy has no destination. Set one of {', '.join(DESTINATIONS_OF_THE_COPY)}.")

    def handle(self, *args: Any, afresh: bool, **options: Any) -> None:
        assert settings.MEMORIAL_COPY
        if not read.site().contact:
            self.stderr.write(
                "The copy gives families no way to ask for a correction or a removal. Fill in “How to reach the "
                "moderators” under Settings.",
                style_func=str,
            )
        outcome = bring_up_to_date(settings.MEMORIAL_COPY, afresh=afresh, patience=SECONDS_TO_WAIT)
        lines = []
        if not outcome.current:
            lines += ["The archive kept changing, so the copy lacks the latest changes. Nothing taken down is in it."]
        if outcome.failed:
            lines += ["These could not be read, and `memorial verify` may say why:", *outcome.failed[:_MOST_LISTED]]
        if outcome.in_the_way:
            lines += ["These are not ours, and were left in place of the copy’s own:"]
            lines += outcome.in_the_way[:_MOST_LISTED]
        self.report(
            {key: getattr(outcome, key) for key in ("current", "people", "failed", "in_the_way")},
            "\n".join(lines or [f"The copy is up to date. People: {outcome.people:,}."]),
        )
        if lines:
            raise DoneInPart
