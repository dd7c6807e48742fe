"""Take another Memorial's working export in from the command line."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.imports.batches import Problem
from archive.importing.archives import runner
from archive.importing.archives.packages import WorkingExport
from archive.importing.archives.plans import Plan, Preview
from archive.importing.progress import Bar
from archive.importing.reports import problems_of, results_of
from archive.management.base import ArchiveCommand, DoneInPart
from archive.models import Import
from archive.models.imports import Stage
from archive.values.errors import Refused

PROBLEMS_LISTED = 40


class Command(ArchiveCommand):
    help = (
        "Read another Memorial's working export into drafts, with proposed claims that keep their own sources and say "
        "where they came through. Its withdrawals, holds, wishes and protected names bind here at once.\n\n"
        "`publish --import` then accepts what that archive accepted, and publishes whom it published. A later export "
        "brings only what has changed. If an import is cut short, the same command resumes it."
    )
    example = "memorial import_archive from-the-commission --dry-run"
    reports = True
    works_in_bulk = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="what export_working wrote, or a zip of it")
        parser.add_argument("--dry-run", action="store_true", help="show what would come in, and change nothing")

    def check_usage(self, **options: Any) -> None:
        self._export = WorkingExport(options["folder"], Bar("Reading"))

    def creates_archive(self, **options: Any) -> bool:
        return True

    def handle(self, *args: Any, folder: Path, dry_run: bool, **options: Any) -> None:
        plan, batch = Plan(operator(), self._export), runner.unfinished(self._export)
        plan.check_order()
        earlier = runner.latest(self._export)
        preview = plan.preview() if dry_run or (earlier and not batch) else None
        if preview and (dry_run or not preview.changes):
            self._report(plan, None if dry_run else earlier, preview.results, preview.problems, preview)
        else:
            batch = self._run(batch or runner.begin(plan, folder.resolve().name), plan)
            self._report(plan, batch, results_of(batch), problems_of(batch), preview)

    def _run(self, batch: Import, plan: Plan) -> Import:
        again = f"Import {batch.pk} was cut short. Run the command again to resume it, or undo_import {batch.pk}."
        try:
            batch = runner.run(batch.pk, plan, Bar("Importing"))
        except Refused as error:
            raise DoneInPart(f"{error} {again}") from error
        except KeyboardInterrupt:
            self.stderr.write(f"\n{again}", style_func=str)
            raise
        if batch.stage is not Stage.FINISHED:
            raise Refused(f"Import {batch.pk} was undone while it ran.")
        return batch

    def _report(
        self, plan: Plan, batch: Import | None, results: Counter[str], problems: list[Problem], preview: Preview | None
    ) -> None:
        counts = {key: results[key] for key in ("created", "updated", "unchanged")}
        withdrawn, taken_down = (preview.withdrawn, preview.taken_down) if preview else (0, 0)
        data = {"import": batch.pk if batch else None, **counts, "archive": plan.export.origin.name}
        data |= {"passed_over": len(plan.passed_over), "withdrawn": withdrawn, "taken_down": taken_down}
        lines = [
            f"{f'Import {batch.pk}' if batch else 'Dry run, nothing changed'}: from {plan.export.origin.name}, "
            f"{counts['created']:,} people added, {counts['updated']:,} changed, {counts['unchanged']:,} unchanged."
        ]
        for words, count in (
            ("Passed over, because they were erased from this archive", len(plan.passed_over)),
            ("People withdrawn here, as they have been there", withdrawn),
            ("Claims rejected here, because they no longer stand there", taken_down),
            ("Problems", len(problems)),
        ):
            lines += [f"{words}: {count:,}."] * bool(count)
        lines += [f"  {each.column} {each.value}: {each.message}" for each in problems[:PROBLEMS_LISTED]]
        lines += ["  There are more: --json lists them all."] * (len(problems) > PROBLEMS_LISTED)
        if batch and counts["created"] + counts["updated"]:
            lines.append("Nothing new is public yet. `memorial duplicates` lists who may be here twice.")
            lines.append(f"Next: memorial publish --import {batch.pk} --basis BASIS")
        self.report(data | {"problems": [asdict(each) for each in problems]}, "\n".join(lines))
        if problems:
            raise DoneInPart
