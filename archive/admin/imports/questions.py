"""What the preview of a new edition asks: each row in doubt beside the people whom it may be about."""

from collections import defaultdict
from collections.abc import Mapping as Lookup
from dataclasses import dataclass
from typing import Any

from archive.admin.people.lists import Listed, listed
from archive.importing.editions.earlier import Place, sketches_of
from archive.importing.mapping.request import NEW_PERSON, answers_in
from archive.importing.preview import Plan
from archive.importing.updates.matches import ById
from archive.models import PersonLabel
from archive.models.duplicates import heads_of
from archive.values.fields import Field
from archive.values.types.texts import Paragraph

# A form can carry only so many inputs.
_MOST_ASKED = 50


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    person: Listed
    ref: str
    facts: list[tuple[str, str, bool]]  # As the list last gave them, each with whether this row says otherwise.
    why: str


@dataclass(frozen=True, slots=True)
class Question:
    row: int
    part: int
    name: str
    ref: str
    facts: list[tuple[str, str]]
    candidates: list[Candidate]
    chosen: str

    @property
    def key(self) -> str:
        return f"{self.row}.{self.part}" if self.part else str(self.row)


def questions_context(plan: Plan, fields: Lookup[str, Field]) -> dict[str, Any]:
    matching, doubts = plan.matching, defaultdict[Place, dict[str, str]](dict)
    if isinstance(matching, ById):
        return _meanwhile_context(plan, matching, fields)
    likely = {(each.row, each.part) for each in matching.suggestions if each.likely}
    for each in matching.suggestions:
        doubts[each.row, each.part][each.person_id] = str(each.why.label)
    answers = {} if plan.reading.is_sample else answers_in(plan.request.matches)
    # The most doubtful first, since one tick can confirm the others.
    shown = {place: doubts[place] for place in sorted(doubts, key=lambda place: place in likely)[:_MOST_ASKED]}
    for place, id_ in list(answers.items())[-_MOST_ASKED:]:
        if place not in matching.placed_before and place not in matching.erased:
            shown[place] = {} if id_ == NEW_PERSON else {id_: ""}
    return {
        "questions": _questions(plan, shown, answers, fields) if shown else [],
        "asked_count": len(matching.asked),
        "doubt_count": len(doubts),
        "more_doubts": len(doubts) > _MOST_ASKED,
        "likely_count": len(likely),
        "passed_over": len(matching.erased),
    }


def _meanwhile_context(plan: Plan, matching: ById, fields: Lookup[str, Field]) -> dict[str, Any]:
    shown = sorted(matching.meanwhile, key=lambda each: each.confirmed)[:_MOST_ASKED]
    labels = listed(PersonLabel.objects.filter(victim__in=[each.person_id for each in shown]), len(shown))
    people, numbers = {each.label.victim_id: each for each in labels}, {each.row for each in shown}
    said = {
        row.number: [(fields[each.field].label, each.value.words()) for each in row.people[0].said]
        for row in (plan.reading.rows if shown else ())
        if row.number in numbers
    }
    return {
        "meanwhile": [(each, people[each.person_id], said[each.row]) for each in shown],
        "meanwhile_count": len(matching.meanwhile),
        "asked_count": len(matching.asked),
        "passed_over": len(matching.erased),
    }


def _questions(
    plan: Plan, shown: dict[Place, dict[str, str]], answers: dict[Place, str], fields: Lookup[str, Field]
) -> list[Question]:
    heads = heads_of({id_ for each in shown.values() for id_ in each})
    labels = listed(PersonLabel.objects.filter(victim__in=heads.values()), len(heads))
    people = {each.label.victim_id: each for each in labels}
    before = sketches_of(heads, plan.source) if plan.source else {}
    numbers = {number for number, _part in shown}
    rows = {row.number: row for row in plan.reading.rows if row.number in numbers}
    questions = []
    for (number, part), offered in sorted(shown.items()):
        person = rows[number].people[part]
        said = [each for each in person.said if each.field not in ("name", "ref", "note")]
        now = {(each.field, each.value.identity()) for each in said}
        candidates = [
            Candidate(
                id_,
                people[heads[id_]],
                old.ref.partition("\n")[0] if (old := plan.matching.earlier.get(id_)) else "",
                [
                    (str(fields[key].label), value.words(), (key, value.identity()) not in now)
                    for key, values in (before[id_].facts.items() if id_ in before else ())
                    for value in values
                    if not isinstance(value, Paragraph)
                ],
                why,
            )
            for id_, why in offered.items()
            if heads[id_] in people
        ]
        facts = [(str(fields[e.field].label), e.value.words()) for e in said if not isinstance(e.value, Paragraph)]
        name = " · ".join(each.text for each in person.names)
        questions.append(Question(number, part, name, person.ref, facts, candidates, answers.get((number, part), "")))
    return questions
