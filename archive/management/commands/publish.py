"""Put people through the gate from the command line."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.duplicates.pairs import find_plain_duplicates
from archive.curation.other_archives.their_review import follow_all
from archive.curation.people.publication import Publication, publish
from archive.curation.places.proposals import propose_all
from archive.curation.stale_records import refresh_all
from archive.importing import people_of
from archive.management.base import ArchiveCommand, DoneInPart, WrongUsage
from archive.management.people import people_with_ids
from archive.models import Basis, Import, PersonLabel
from archive.models.imports import Kind

IDS_LISTED = 20


class Command(ArchiveCommand):
    help = (
        "Accept the proposed claims that nothing contradicts, and publish whoever passes the gate, with their event "
        "and source, and the places that are not in doubt. Those who are held are listed with the reasons, and stay "
        "drafts. It is safe to run again.\n\n"
        "For the import of another archive, it accepts what that archive accepted, and publishes whom it published."
    )
    example = "memorial publish --import 1 --basis public-record"
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="PERSON_ID", help="the people to publish")
        parser.add_argument("--import", dest="number", type=int, metavar="ID", help="everyone in this import")
        parser.add_argument(
            "--basis",
            required=True,
            choices=Basis.values,
            metavar="BASIS",
            help=f"why it is right to name them: {', '.join(Basis.values)}",
        )

    def check_usage(self, **options: Any) -> None:
        if bool(options["ids"]) == (options["number"] is not None):
            raise WrongUsage("Give either --import or the ids of people.")

    def handle(self, *args: Any, ids: list[str], number: int | None, basis: str, **options: Any) -> None:
        people = people_with_ids(ids) if number is None else people_of(number)
        if in_bulk := len(ids) != 1:
            find_plain_duplicates()
        propose_all()
        if theirs := Import.objects.filter(id=number or 0, kind=Kind.ARCHIVE).first():
            result = follow_all(operator(), theirs, Basis(basis), self._progress)
        else:
            result = publish(
                operator(), people, Basis(basis), accept_proposed=True, in_bulk=in_bulk, progress=self._progress
            )
        refresh_all()  # The pages that name these people.
        self.report(asdict(result), _in_words(result))
        if result.held:
            raise DoneInPart

    def _progress(self, done: int, total: int) -> None:
        if self.stderr.isatty():
            self.stderr.write(f"\r{done:,} of {total:,}", style_func=str, ending="\n" if done == total else "")


def _in_words(result: Publication) -> str:
    lines = [f"Published {result.published:,} {'person' if result.published == 1 else 'people'}."]
    if result.already_published:
        lines.append(f"Already published: {result.already_published:,}.")
    by_reason = defaultdict(list)
    for held in result.held:
        by_reason[" ".join(held.reasons)].append(held.id)
    for reason, ids in by_reason.items():
        names = dict(PersonLabel.objects.filter(victim__in=ids[:IDS_LISTED]).values_list("victim", "name"))
        more = f" and {len(ids) - IDS_LISTED:,} more (--json lists them all)" if len(ids) > IDS_LISTED else ""
        lines += [f"Held {len(ids):,}: {reason}", *(f"  {id_}  {names[id_]}" for id_ in ids[:IDS_LISTED])] + [
            f" {more}"
        ] * bool(more)
    return "\n".join(lines)
