"""List the pairs of records that may be of one person."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.duplicates.pairs import compare_all, open_pairs
from archive.curation.transactions import BATCH_SIZE
from archive.management.base import ArchiveCommand
from archive.matching.duplicates.scores import in_words
from archive.matching.duplicates.sweeps import strides
from archive.models import Claim, Import, ImportRow, PersonLabel
from archive.models.duplicates import groups_of
from archive.values.errors import Refused
from archive.values.facts import OPEN


class Command(ArchiveCommand):
    help = (
        "List the pairs of people who may be the same, best first, each with a score from 0 to 1 and its reasons. "
        "Pairs that a reviewer has settled are left out. Nothing is merged: reviewers decide under Duplicates in the "
        "admin."
    )
    example = "memorial duplicates --import 2 --json"
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--import",
            dest="batch",
            type=int,
            metavar="ID",
            help="only pairs with someone from this import, who comes first",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        batch = options["batch"]
        if batch is not None and not (0 < batch < 2**31 and Import.objects.filter(id=batch).exists()):
            raise Refused(f"There is no import {batch}.")
        compare_all()
        # There may be as many pairs as people, so they are written as they are read.
        listed = 0
        for some in strides(open_pairs(batch).values_list("a", "b", "score", "reasons").iterator(), BATCH_SIZE):
            for row, lines in _described(some, batch):
                if options["json"]:
                    self.stdout.write((", " if listed else "[") + json.dumps(row, ensure_ascii=False), ending="")
                else:
                    self.stdout.write(lines)
                listed += 1
        if not listed:
            self.report([], "No likely duplicates were found.")
        elif options["json"]:
            self.stdout.write("]")


def _described(pairs: Sequence[tuple[str, str, float, str]], batch: int | None) -> Iterator[tuple[object, str]]:
    """Each pair, as data and in words."""
    ids = list({id_ for pair in pairs for id_ in pair[:2]})
    names = dict(PersonLabel.objects.filter(victim__in=ids).values_list("victim", "name"))
    refs, imported = _refs(ids, batch)
    refs |= {id_: ref for id_, ref in imported.items() if ref}
    for first, second, score, reasons in pairs:
        a, b = sorted((first, second), key=lambda id_: id_ not in imported)
        words = in_words(reasons.split())
        yield (
            {"a": a, "b": b, "a_ref": refs.get(a), "b_ref": refs.get(b), "score": score, "reasons": words},
            f"{score:.2f}  {a} {names.get(a, '')}\n      {b} {names.get(b, '')}\n      {' '.join(words)}",
        )


def _refs(people: Sequence[str], batch: int | None) -> tuple[dict[str, str], dict[str, str]]:
    """Each person's first number in any list, and their number in this import if they are in it."""
    heads = {member: head for head, group in groups_of(people).items() for member in group}
    claims = Claim.objects.filter(victim__in=heads, field="ref", state__in=OPEN).order_by("-id")
    rows = ImportRow.objects.filter(victim__in=heads).values_list("victim", "ref", "batch")
    return (
        {heads[id_]: ref for id_, ref in claims.values_list("victim", "value")},
        {heads[id_]: ref for id_, ref, number in rows if number == batch},
    )
