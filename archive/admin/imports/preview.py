"""What the preview shows: each column beside its guess, the rows as understood, and what a new edition changes."""

import re
from collections import Counter
from collections.abc import Mapping as Lookup
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from archive.admin.people.lists import Listed, listed
from archive.importing.columns.base import SKIP
from archive.importing.columns.choices import plain_outcome, sexes_in
from archive.importing.mapping.guesses import looks_like_identity_numbers, recognise
from archive.importing.mapping.headers import DATE_FIELDS, names_date_and_place
from archive.importing.mapping.layout import targets
from archive.importing.mapping.request import EVERY_COLUMN, Mapping, Request
from archive.importing.preview import Plan
from archive.importing.rows.people import Row, note_of
from archive.importing.rows.tables import Column, Table, same_text, storable
from archive.models import Claim, Event, PersonLabel
from archive.public.build.record_data import statements_of
from archive.values.errors import Refused
from archive.values.fields import Field, Privacy
from archive.values.types.choices import Choice, Outcome, Sex
from archive.values.types.dates import CALENDARS

from .questions import questions_context

SHOWN = 20
# A form can carry only so many inputs.
_MOST_COLUMNS = 150
_MOST_MEANINGS = 200

Options = list[tuple[str, str]]


def for_the_desk(sentence: object) -> str:
    """Without the hints that name the command's options."""
    return re.sub(r" \((?:see )?--[^)]*\)", "", str(sentence))


@dataclass(frozen=True, slots=True)
class Meaning:
    text: str
    times: int
    chosen: str
    understood: str  # What the text is read as with no meaning given.


@dataclass(slots=True)
class ColumnLine:
    column: Column
    examples: list[str]
    keys: list[str]
    private: bool = False
    identity: bool = False
    is_date: bool = False
    order: str = ""
    years_from: int | None = None
    calendar: str = ""
    with_place: bool = False
    needs_a_look: bool = False  # Some problem could be mended by saying how the dates are written.
    questions: dict[str, str] = field(default_factory=dict)
    options: Options = field(default_factory=list)  # For a column whose values are chosen from a list.
    meanings: list[Meaning] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.keys[0] if self.keys else ""

    @property
    def can_have_place(self) -> bool:
        return self.key in DATE_FIELDS

    @property
    def also(self) -> str:
        return self.keys[1] if len(self.keys) > 1 else ""

    @property
    def waiting(self) -> bool:
        return any(not each.chosen and not each.understood for each in self.meanings)


def encoding_options(used: str | None, chosen: str) -> Options:
    """None is for a file that has no encoding to choose."""
    if used is None:
        return []
    scripts = {
        "utf-8": _("Any language"),
        "windows-1252": _("Western European"),
        "mac-roman": _("Western European, from an old Mac"),
        "cp850": _("Western European, from DOS"),
        **dict.fromkeys(("windows-1250", "iso-8859-2"), _("Central European")),
        "windows-1257": _("Baltic"),
        "windows-1254": _("Turkish"),
        "windows-1258": _("Vietnamese"),
        "windows-1253": _("Greek"),
        **dict.fromkeys(("windows-1251", "koi8-u", "ibm866"), _("Cyrillic")),
        "windows-1255": _("Hebrew"),
        "windows-1256": _("Arabic"),
        "cp874": _("Thai"),
        "gb18030": _("Simplified Chinese"),
        "cp950": _("Traditional Chinese"),
        **dict.fromkeys(("cp932", "euc-jp"), _("Japanese")),
        "cp949": _("Korean"),
        **dict.fromkeys(("utf-16-le", "utf-16-be"), _("Any language")),
    }
    labels = {name: f"{script} ({name})" for name, script in scripts.items()}
    found = _("As found: %s") % labels.get(used, used) if used and not chosen else _("Find it from the file")
    return [("", found), *(({chosen: chosen} if chosen else {}) | labels).items()]


def mapping_context(table: Table, request: Request, fields: Lookup[str, Field], plan: Plan | None) -> dict[str, Any]:
    labels = {key: str(label) for key, label in targets(fields).items()}
    return {
        "columns": _column_lines(table, request.mapping, fields, plan),
        "targets": list(labels.items()),
        "date_targets": [(key, labels[key]) for key, each in fields.items() if each.type == "date"],
        "calendars": [("gregorian", _("Gregorian calendar")), *((key, str(name)) for key, name in CALENDARS.items())],
        "outcomes": _options(Outcome),
        "set_outcome": request.mapping.set.get("outcome", ""),
        "set_targets": [(key, labels[key]) for key in (*fields, "tags") if key != "outcome" and key in labels],
        "settings": [*((key, text) for key, text in request.mapping.set.items() if key != "outcome"), ("", "")],
    }


def _options(kind: type[Choice]) -> Options:
    return [(key, str(label)) for key, label in kind.LABELS.items()]


def _find(table: Table, name: str) -> Column | None:
    with suppress(Refused):
        return table.find(name)
    return None


def _column_lines(table: Table, mapping: Mapping, fields: Lookup[str, Field], plan: Plan | None) -> list[ColumnLine]:
    pairs = [(_find(table, name), key) for name, key in mapping.pairs() if key != SKIP]
    if not mapping.map:
        pairs = [*recognise(table, list(fields.values()), mapping.set)]
    values = {_find(table, name): meanings for name, meanings in mapping.value.items()}
    orders = {_find(table, name): order for name, order in mapping.date_orders().items()}
    years = {_find(table, name): year for name, year in mapping.first_years().items()}
    calendars = {_find(table, name): calendar for name, calendar in mapping.calendars().items()}
    unread = {(problem.column, problem.value) for problem in plan.problems} if plan else set()
    lines, room = list[ColumnLine](), _MOST_MEANINGS
    for column in table.columns:
        texts = Counter(table.texts(column))
        keys = [key for each, key in pairs if each == column]
        places = [f"{key}.place" for key in keys if key in DATE_FIELDS]
        line = ColumnLine(
            column,
            [storable(text[:80]) for text in list(texts)[:4] if text][:3],
            [key for key in keys if key not in places],
            with_place=any(key in places for key in keys) or bool(places and names_date_and_place(column.header)),
        )
        if not line.keys and (not line.examples or len(lines) >= _MOST_COLUMNS):
            continue
        target = fields.get(line.key.removesuffix(".year"))
        line.private = line.key == "tags" or bool(target and target.privacy is not Privacy.PUBLIC)
        line.identity = line.key != "ref" and looks_like_identity_numbers(table, column)
        if target and target.type == "date":
            line.is_date = True
            line.order = orders.get(column) or mapping.date_orders().get(EVERY_COLUMN, "")
            line.years_from = years.get(column) or mapping.first_years().get(EVERY_COLUMN)
            line.calendar = calendars.get(column) or mapping.calendars().get(EVERY_COLUMN, "")
            line.needs_a_look = sum(name == column.name for name, _text in unread) > len(texts) / 4
            line.questions = {
                each.kind: each.words for each in (plan.reading.questions if plan else []) if each.column == column.name
            }
        if line.keys:
            wrong = [] if line.questions else [text for text in texts if (column.name, text) in unread]
            _add_meanings(line, texts, values.get(column, {}), wrong[:SHOWN], room)
            room -= len(line.meanings)
        lines.append(line)
    return lines


def _add_meanings(line: ColumnLine, texts: Counter[str], given: Lookup[str, str], wrong: list[str], room: int) -> None:
    """Every value of an outcome or a sex. Of other fields, those that could not be read."""
    chosen = {same_text(text): meaning or SKIP for text, meaning in given.items()}
    understood: Lookup[str, Choice | None] = {}
    if line.key == "outcome":
        line.options, understood = _options(Outcome), {text: plain_outcome(text) for text in texts}
    elif line.key == "sex":
        line.options = [*_options(Sex), ("not-known", _("Not known"))]
        understood = sexes_in(texts, line.column.name)
    spellings: dict[str, list[str]] = {}
    for text, _times in texts.most_common():
        if (
            (line.options and (text or line.key == "outcome"))
            or text in wrong
            or (chosen and same_text(text) in chosen)
        ):
            spellings.setdefault(same_text(text), []).append(text)
    for key in (
        sorted(spellings, key=lambda key: key not in chosen)[: max(room, len(chosen))]
        if len(spellings) > room
        else spellings
    ):
        first = spellings[key][0]
        plain = understood.get(first)
        times = sum(texts[text] for text in spellings[key])
        line.meanings.append(Meaning(storable(first), times, chosen.get(key, ""), plain.words() if plain else ""))


@dataclass(frozen=True, slots=True)
class Understood:
    """A row of the file beside what was made of it."""

    row: Row
    cells: list[tuple[str, str]]
    people: list[list[tuple[str, str]]]


def plan_context(plan: Plan, fields: Lookup[str, Field]) -> dict[str, Any]:
    rows, matching = plan.reading.rows, plan.matching
    # The first few, and then a spread: a list's oddities are seldom at its top.
    indexes = sorted({*range(min(4, len(rows))), *range(0, len(rows), len(rows) // 8 + 1)})
    ids = [each.person_id for each in plan.updates[:SHOWN]]
    people = {each.label.victim_id: each for each in listed(PersonLabel.objects.filter(victim__in=ids), len(ids))}
    # They have a place of their own.
    questions = {each for each in matching.problems if not plan.reading.sheet or (each.row, 0) in matching.asked}
    problems = [each for each in plan.problems if each not in questions]
    return {
        "results": dict(plan.results),
        "row_count": len(plan.reading.table.rows) if plan.reading.is_sample else plan.reading.tally.rows,
        "sampled": len(rows) if plan.reading.is_sample else 0,
        "headcount": plan.headcount,
        "notices": [for_the_desk(notice) for notice in plan.reading.notices],
        "understood": [_understood(plan, index, fields) for index in indexes],
        "problems": problems[:SHOWN],
        "problem_count": len(problems),
        "is_edition": bool(matching.earlier),
        "changes": _changes(plan, people, fields),
        "absent": listed(PersonLabel.objects.filter(victim__in=[each.id for each in matching.absent[:SHOWN]]), SHOWN),
        "absent_count": len(matching.absent),
        **questions_context(plan, fields),
    }


def _understood(plan: Plan, index: int, fields: Lookup[str, Field]) -> Understood:
    row, cells = plan.row(index), plan.reading.table.rows[plan.reading.indexes[index]]
    columns = dict.fromkeys(feed.column for feed in plan.reading.layout.feeds if feed.column)
    notes = [note_of(problem) for problem in row.problems]
    return Understood(
        row,
        [(column.name, storable(text[:200])) for column in columns if (text := cells[column.number - 1])],
        [
            [(str(fields[each.field].label), each.value.words()[:200]) for each in person.said if each not in notes]
            for part, person in enumerate(row.people)
            if (row.number, part) not in plan.matching.erased
        ],
    )


def _changes(plan: Plan, people: Lookup[str, Listed], fields: Lookup[str, Field]) -> list[dict[str, Any]]:
    changed = plan.updates[:SHOWN]
    corrected = Claim.objects.filter(id__in=[says.corrects for each in changed for says in each.says if says.corrects])
    before = {statement.id: statement.value.words() for _id, statement in statements_of(corrected)}
    linked = [says.value.words() for each in changed for says in each.says if says.field == "event"]
    titles = dict(Event.objects.filter(id__in=linked).values_list("id", "title"))
    return [
        {
            "row": each.row,
            "person": people.get(str(each.person_id)),
            "facts": [
                *(
                    (
                        fields[says.field].label,
                        before.get(says.corrects or 0),
                        titles.get(words := says.value.words(), words),
                    )
                    for says in each.says
                ),
                *((_("Tag"), None, tag) for tag in each.tags),
            ],
        }
        for each in changed
    ]
