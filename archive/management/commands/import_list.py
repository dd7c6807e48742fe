"""Read a list into the archive from the command line."""

import argparse
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.places.proposals import propose_all
from archive.importing import import_numbered, limits, runner
from archive.importing.duplicates import doubles_in
from archive.importing.mapping.options import mapping_from, matches_from
from archive.importing.mapping.request import Request
from archive.importing.preview import ListFile, Plan, make_plan
from archive.importing.progress import Bar
from archive.importing.reports import as_read, problems_workbook, results_of
from archive.importing.summary import in_words
from archive.management.base import ArchiveCommand, DoneInPart, WrongUsage
from archive.models import Import
from archive.models.imports import Stage
from archive.values.dates.calendars import Calendar
from archive.values.errors import Refused


def _pair(text: str) -> tuple[str, str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"“{text}” has no “=”")
    left, _equals, right = text.rpartition("=")
    return left.strip(), right.strip()


def _setting(text: str) -> tuple[str, str]:
    _pair(text)
    key, _equals, value = text.partition("=")
    return key.strip(), value.strip()


def _meaning(text: str) -> tuple[str, str]:
    if ":" not in _pair(text)[0]:
        raise argparse.ArgumentTypeError(f"“{text}” is not of the form COLUMN:TEXT=MEANING")
    return _pair(text)


def _order(text: str) -> tuple[str, str]:
    column, _equals, order = text.rpartition("=")
    if order not in ("dmy", "mdy"):
        raise argparse.ArgumentTypeError("choose dmy or mdy")
    return column, order


def _calendar(text: str) -> tuple[str, str]:
    column, _equals, name = text.rpartition("=")
    if name.lower() not in get_args(Calendar):
        raise argparse.ArgumentTypeError(f"choose one of {', '.join(get_args(Calendar))}")
    return column, name.lower()


def _year(text: str) -> tuple[str, int]:
    column, _equals, year = text.rpartition("=")
    if not (len(year) == 4 and year.isdecimal() and year[0] != "0"):
        raise argparse.ArgumentTypeError("give a year of four digits")
    return column, int(year)


class Command(ArchiveCommand):
    help = (
        "Read a list (CSV, TSV, xlsx, xls, ods, JSON, JSON Lines, or a table in a web page or a docx) into drafts with "
        "proposed, cited claims. Nothing is public until it is published. Try it with --dry-run first.\n\n"
        "A column is named by its header or its number from 1. With no --map the columns are recognised; with any, "
        "only the mapped ones are read. A list with the title of an earlier source is read as a new edition of it. "
        "If an import is cut short, the same command resumes it."
    )
    example = """
        memorial import_list names.xlsx --source "Report of the inquiry" --event "The harbour fire" \\
            --map Surname=family_name --map Forenames=given_names --map Date=died --map Fate=outcome \\
            --value "Fate:Lost at sea=missing" --dry-run
    """
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        def repeated(name: str, kind: Any, metavar: str, words: str) -> None:
            parser.add_argument(name, type=kind, action="append", default=[], metavar=metavar, help=words)

        add = parser.add_argument
        add("file", nargs="?", type=Path, metavar="FILE", help="the list")
        add("--source", metavar="TITLE", help="the title of the list; a source with that title is reused")
        add("--event", default="", metavar="TITLE", help="everyone's event; an event with that title is reused")
        repeated("--map", _pair, "COLUMN=FIELD", "send a column to a field")
        repeated("--value", _meaning, "COLUMN:TEXT=MEANING", "say what a cell's text means")
        repeated("--set", _setting, "FIELD=VALUE", "give every row a value")
        add("--mapping", type=Path, metavar="FILE", help="a file that holds these options, from --save-mapping")
        add("--save-mapping", type=Path, metavar="FILE", help="write the mapping that was used, for next time")
        add("--sheet", metavar="S", help="a workbook's sheet, by name or number")
        add("--header-row", type=int, metavar="N", help="the row of the headers, or 0 for none")
        add("--encoding", metavar="NAME", help="the encoding of a text file, such as windows-1251")
        repeated("--date-order", _order, "[COLUMN=]dmy|mdy", "whether the day or the month comes first")
        repeated("--years-from", _year, "[COLUMN=]YEAR", "the earliest year that a date can be in")
        repeated("--calendar", _calendar, "[COLUMN=]NAME", "convert dates from julian, hijri, persian or hebrew")
        add("--name-order", choices=("given-first", "family-first"), help="which part of a name comes first")
        repeated("--match", _pair, "ROW=PERSON_ID", "say whom a row is about; ROW=new adds a new person")
        add("--accept-matches", action="store_true", help="confirm a new edition's likely matches")
        add("--rest-are-new", action="store_true", help="add whoever is still in doubt as a new person")
        add("--problems", type=Path, metavar="FILE", help="write the problems to this xlsx file")
        add("--dry-run", action="store_true", help="show what would be read, and change nothing")
        add("--resume", type=int, metavar="ID", help="finish an import that was cut short, from its stored file")

    def check_usage(self, **options: Any) -> None:
        if options["resume"] is not None:
            if options["file"] or options["source"] or options["dry_run"]:
                raise WrongUsage("--resume takes no FILE, --source or --dry-run.")
            return
        if options["file"] is None or options["source"] is None:
            raise WrongUsage("Give a FILE and its --source.")
        self._file = ListFile(options["file"].name, _contents(options["file"]))
        saved = _contents(options["mapping"]) if options["mapping"] else None
        for path in filter(None, (options["problems"], options["save_mapping"])):
            if path.is_dir() or not path.parent.is_dir() or path.resolve() == options["file"].resolve():
                raise Refused(f"Cannot write {path}: choose a new file in a folder that exists.")
        self._request = Request(
            options["source"],
            options["event"],
            mapping_from(saved, options),
            matches_from(options["match"]),
            options["accept_matches"],
            options["rest_are_new"],
        )

    def creates_archive(self, **options: Any) -> bool:
        return True

    def handle(self, *args: Any, **options: Any) -> None:
        plan, batch = self._plan(options["resume"])
        plan.reading.check_ready()
        problems = plan.problems  # Found before the rows are written, since they tell what is to change.
        for key, contents in (
            ("save_mapping", plan.mapping_used().as_file),
            ("problems", lambda: problems_workbook(problems)),
        ):
            if options[key]:
                _write(options[key], contents())
        if options["dry_run"]:
            self._report(plan, None, plan.results)
        elif not batch and (earlier := plan.repeats()):
            self._report(plan, earlier, plan.results)
        else:
            batch = self._run(batch or runner.begin(plan), plan)
            propose_all()
            self._report(plan, batch, results_of(batch))
        if problems:
            raise DoneInPart

    def _plan(self, resume: int | None) -> tuple[Plan, Import | None]:
        user = operator()
        batch = runner.unfinished(user, self._file, self._request) if resume is None else import_numbered(resume)
        if batch is None:
            return make_plan(user, self._file, self._request, progress=Bar("Reading")), None
        if batch.stage is not Stage.RUNNING:
            raise Refused(f"Import {batch.pk} is {batch.stage}, so there is nothing to resume.")
        return runner.plan_again(batch, user, Bar("Reading")), batch

    def _run(self, batch: Import, plan: Plan) -> Import:
        try:
            batch = runner.run(batch.pk, plan, Bar("Importing"))
        except (KeyboardInterrupt, Refused) as error:
            again = f"Import {batch.pk} was cut short. Run the command again to resume it, or undo_import {batch.pk}."
            if isinstance(error, Refused):
                raise DoneInPart(f"{error} {again}") from error
            self.stderr.write(f"\n{again}", style_func=str)
            raise
        if batch.stage is not Stage.FINISHED:
            raise Refused(f"Import {batch.pk} was undone while it ran.")
        return batch

    def _report(self, plan: Plan, batch: Import | None, results: Counter[str]) -> None:
        reading = plan.reading
        for notice in reading.notices:
            self.stderr.write(notice, style_func=str)
        data: dict[str, Any] = {
            "import": batch.pk if batch else None,
            "rows": reading.tally.rows,
            **{key: results[key] for key in ("created", "updated", "unchanged")},
            "asked": len(plan.matching.asked),
            "passed_over": len(plan.matching.erased),
            "problems": [asdict(problem) for problem in plan.problems],
            "headcount": plan.headcount,
            "cells": {
                key: {"filled": filled, "unread": reading.cells_unread[key]}
                for key, filled in reading.cells_filled.items()
            },
            "absent": [each.id for each in plan.matching.absent],
            "matches": [asdict(each) for each in plan.matching.suggestions],
            "map": plan.mapping_used().map,
            "encoding": reading.table.grid.encoding or None,
            "unmapped": [column.name for column in reading.layout.unmapped],
            "notices": reading.notices,
        }
        if not batch and self._as_json:
            data["people"] = [as_read(row) for row in reading.people_rows if row.number not in plan.erased_rows]
            data["changes"] = [
                {"row": each.row, "id": each.person_id, "field": says.field, "value": says.value.store().text}
                for each in plan.updates
                for says in each.says
            ]
        if not batch:
            doubles = doubles_in(plan)
            data["duplicates"] = doubles.as_data()
            if doubles.found:
                self.stderr.write(doubles.in_words(), style_func=str)
        self.report(data, "" if self._as_json else in_words(plan, batch, results))


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            limits.check_size(path.stat().st_size, held=False)
            data = file.read(limits.FILE_SIZE + 1)
    except OSError as error:
        raise Refused(f"Cannot read {path} ({str(error.strerror).lower()}).") from None
    return data


def _write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise Refused(f"Cannot write {path} ({str(error.strerror).lower()}).") from None
