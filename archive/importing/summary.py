"""What `import_list` prints for a person to read."""

from collections import Counter, defaultdict
from itertools import islice

from archive.curation.importing import Problem
from archive.models import Import

from .planning import Plan

KINDS_LISTED = 40
ROWS_LISTED = 8


def in_words(plan: Plan, batch: Import | None, results: Counter[str]) -> str:
    rows, layout = plan.reading.tally.rows, plan.reading.layout
    heading = f"Import {batch.pk}" if batch else "Dry run, nothing changed"
    lines = [
        f"{heading}: {rows:,} {'row' if rows == 1 else 'rows'} read; "
        f"{results['created']:,} added, {results['updated']:,} changed, {results['unchanged']:,} unchanged."
    ]
    if plan.headcount != rows:
        lines.append(f"The rows stand for {plan.headcount:,} people.")
    if plan.matching.absent:
        lines.append(f"In an earlier edition and not in this one, and left as they are: {len(plan.matching.absent):,}.")
    if any(not each.confirmed for each in plan.matching.suggestions) and not batch:
        lines.append("Some rows may be people of an earlier edition: confirm with --accept-matches or --match ROW=ID.")
    if layout.guessed or not batch:
        lines.append("Read: " + ", ".join(f"{column} as {key}" for column, key in layout.pairs()) + ".")
    if layout.unmapped:
        lines.append("Not read, and never published: " + ", ".join(column.name for column in layout.unmapped) + ".")
    for row in [] if batch else islice(plan.reading.people_rows, 5):
        lines.append(
            f"  row {row.number}: "
            + "; ".join(f"{each.field} {each.value.words()[:60]}" for each in row.people[0].said)
        )
    lines += _problem_lines(plan.problems)
    if batch and results["created"] + results["updated"]:
        lines.append(f"Nothing is public yet. Next: memorial publish --import {batch.pk} --basis BASIS")
    return "\n".join(lines)


def _problem_lines(problems: list[Problem]) -> list[str]:
    alike: dict[tuple[str, str], list[int]] = defaultdict(list)
    for problem in problems:
        cell = "" if problem.value in problem.message else f"“{problem.value[:60]}”: "
        alike[problem.column, cell + problem.message].append(problem.row)
    lines = [f"Problems: {len(problems):,}"] if problems else []
    for (column, message), numbers in list(alike.items())[:KINDS_LISTED]:
        more = f" and {len(numbers) - ROWS_LISTED:,} more" if len(numbers) > ROWS_LISTED else ""
        where = f"{'row' if len(numbers) == 1 else 'rows'} {', '.join(map(str, numbers[:ROWS_LISTED]))}{more}"
        lines.append(f"  {where}{f', column {column}' if column else ''}: {' '.join(message.split())}")
    if len(alike) > KINDS_LISTED:
        lines.append("  There are more: --json or --problems FILE lists them all.")
    return lines
