"""What `import_list` prints for a person to read."""

from collections import Counter, defaultdict
from itertools import islice

from archive.curation.imports.batches import Problem
from archive.models import Import, PersonLabel

from .editions.earlier import sketches_of
from .editions.likeness import Sketch
from .preview import Plan

KINDS_LISTED = 40
ROWS_LISTED = 8
QUESTIONS_LISTED = 20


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
    if erased := sorted(plan.erased_rows):
        count = len(plan.matching.erased)
        lines.append(f"Passed over, because they were erased from the archive: {count:,} ({_rows(erased)}).")
    if layout.guessed or not batch:
        lines.append("Read: " + ", ".join(f"{column} as {key}" for column, key in layout.pairs()) + ".")
    if layout.unmapped:
        lines.append("Not read, and never published: " + ", ".join(column.name for column in layout.unmapped) + ".")
    for row in (
        []
        if batch
        else islice((each for each in plan.reading.people_rows if each.number not in erased and each.people[0].said), 5)
    ):
        lines.append(
            f"  row {row.number}: "
            + "; ".join(f"{each.field} {each.value.words()[:60]}" for each in row.people[0].said)
        )
    questions = set() if plan.reading.sheet else set(plan.matching.problems)
    lines += _problem_lines([each for each in plan.problems if each not in questions])
    lines += _question_lines(plan)
    if plan.reading.sheet and plan.matching.asked:
        lines.append("To confirm a row that was changed meanwhile, run this again with --match ROW=ID.")
    if batch and plan.reading.sheet and results["updated"]:
        lines.append(f"Nothing is public yet. A reviewer accepts the changes at the desk: Review, Import {batch.pk}.")
    elif batch and results["created"] + results["updated"]:
        lines.append(f"Nothing is public yet. Next: memorial publish --import {batch.pk} --basis BASIS")
    return "\n".join(lines)


def _rows(numbers: list[int]) -> str:
    more = f" and {len(numbers) - ROWS_LISTED:,} more" if len(numbers) > ROWS_LISTED else ""
    return f"{'row' if len(numbers) == 1 else 'rows'} {', '.join(map(str, numbers[:ROWS_LISTED]))}{more}"


def _facts(sketch: Sketch, ref: str) -> str:
    facts = [f"{key} {value.words()[:40]}" for key, values in sketch.facts.items() for value in values]
    return "; ".join([*([f"number {ref.splitlines()[0]}"] if ref else []), *facts])


def _question_lines(plan: Plan) -> list[str]:
    matching, asked = plan.matching, defaultdict(list)
    for each in matching.suggestions:
        if (each.row, each.part) in matching.asked:
            asked[each.row, each.part].append(each)
    if not (asked and plan.source):
        return []
    likely = {place for place, some in asked.items() if any(each.likely for each in some)}
    shown = sorted(sorted(asked, key=lambda place: place in likely)[:QUESTIONS_LISTED])
    ids = {each.person_id for place in shown for each in asked[place]}
    before, names = (
        sketches_of(ids, plan.source),
        dict(PersonLabel.objects.filter(victim__in=ids).values_list("victim", "name")),
    )
    numbers = {number for number, _part in shown}
    rows = {row.number: row for row in plan.reading.rows if row.number in numbers}
    lines = [f"Not imported until you say who they are: {len(asked):,}"]
    for number, part in shown:
        person, some = rows[number].people[part], asked[number, part]
        now = _facts(Sketch.of(each[:2] for each in person.said), person.ref)
        lines.append(f"  row {number}: {some[0].name or 'no name'} ({now})")
        lines += [
            f"    --match {number}={',' * part}{each.person_id}  {names.get(each.person_id) or 'no name'} "
            f"({_facts(before[each.person_id], matching.earlier[each.person_id].ref)}). {each.why.label}"
            + " Likely."
            * each.likely
            for each in some
        ]
    if len(asked) > len(shown):
        lines.append("  There are more: --json lists them all, under matches.")
    lines.append("Run this again with --match ROW=ID or --match ROW=new for each row.")
    if likely:
        lines.append(f"--accept-matches confirms the likely ones ({len(likely):,}).")
    return [*lines, "--rest-are-new adds whoever is left as a new person."]


def _problem_lines(problems: list[Problem]) -> list[str]:
    alike: dict[tuple[str, str], list[int]] = defaultdict(list)
    for problem in problems:
        cell = "" if problem.value in problem.message else f"“{problem.value[:60]}”: "
        alike[problem.column, cell + problem.message].append(problem.row)
    lines = [f"Problems: {len(problems):,}"] if problems else []
    for (column, message), numbers in list(alike.items())[:KINDS_LISTED]:
        lines.append(f"  {_rows(numbers)}{f', column {column}' if column else ''}: {' '.join(message.split())}")
    if len(alike) > KINDS_LISTED:
        lines.append("  There are more: --json or --problems FILE lists them all.")
    return lines
