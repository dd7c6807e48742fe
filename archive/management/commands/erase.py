"""Remove a person from the archive for good, from the command line."""

from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.erasure.erasures import erase, finish
from archive.curation.erasure.plans import Erasure, look_ahead
from archive.management.base import ArchiveCommand, DoneInPart
from archive.management.people import people_with_ids
from archive.models import Tombstone
from archive.values.errors import Refused


class Command(ArchiveCommand):
    help = (
        "Remove a person for good: their facts, portraits, letters and history, and their name from other texts that "
        "surely mean them. Texts that may mean a namesake are kept, out of view, for an administrator to decide at the "
        "desk. It cannot be undone, and it lists what it cannot reach. Without --yes, it only says what it would "
        "touch. To take someone off the site and keep what is known of them, use withdraw."
    )
    example = 'memorial erase k7m2xq4bdn --reason "Her sister asked us to" --yes'
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", metavar="PERSON_ID")
        parser.add_argument("--reason", required=True, metavar="TEXT", help="kept, with their name taken out")
        parser.add_argument("--yes", action="store_true", help="really do it")

    def handle(self, *args: Any, reason: str, yes: bool, **options: Any) -> None:
        if Tombstone.objects.filter(id=(id_ := options["id"].encode(errors="replace").decode())).exists():
            self._tell(Erasure([id_], 0, 0, [], wiped=finish()), "They had been erased already.")
            return
        person_id = people_with_ids([options["id"]]).get().id
        if not yes:
            counts = _counts(look_ahead(operator(), person_id)[0])
            raise Refused(f"Nothing was erased. With --yes, this goes for good: {counts}.")
        result = erase(operator(), person_id, reason)
        self._tell(result, f"Erased: {_counts(result)}.")

    def _tell(self, result: Erasure, heading: str) -> None:
        data = {"erased": True, **asdict(result), "out_of_reach": result.out_of_reach()}
        self.report(data, f"{heading}\n{_in_words(result)}")
        if not result.wiped:
            raise DoneInPart


def _counts(result: Erasure) -> str:
    return (
        f"facts {result.claims:,}, letters {result.letters:,}, sources about them alone {len(result.own_sources):,}, "
        f"mentions in other texts {result.mentions:,}"
    )


def _in_words(result: Erasure) -> str:
    kept = [
        f"The stored file {each.sha256}, which may hold others too (source: {each.source_id or 'none'})."
        for each in result.kept_files
    ]
    kept += [f"Person {id_}, whose own name is or holds the same words." for id_ in result.namesakes]
    lines = (f"  {line}" for line in kept + result.out_of_reach())
    queued = f"Passages that may mean someone else, and wait under “Who is meant?” at the desk: {result.queued:,}."
    return "\n".join([*[queued] * bool(result.queued), "Out of reach:", *lines])
