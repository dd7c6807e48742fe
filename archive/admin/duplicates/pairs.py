"""How the desk shows a pair of people who may be the same: in a list, side by side, and on a person's record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from archive.admin.claims.sheet import lines_of
from archive.admin.people.lists import Listed, listed
from archive.admin.shared.counts import about_count
from archive.admin.shared.records import Record
from archive.curation.duplicates.pairs import open_pairs
from archive.importing.duplicates import doubles_in
from archive.importing.preview import Plan
from archive.matching.duplicates.scores import in_words
from archive.models import Claim, Merge, OwnField, Pair, PersonLabel, Source, User
from archive.values.facts import contradict
from archive.values.subjects import About

_SHOWN = 20


def strength(score: float) -> str:
    """A score in words. It is an estimate, and a percentage would look more exact than it is."""
    if score >= 0.99:
        return _("Very likely")
    return _("Likely") if score >= 0.8 else _("Possible") if score >= 0.2 else _("Unlikely")


@dataclass(frozen=True, slots=True)
class PairLine:
    pair: Pair
    people: list[Listed]

    @property
    def strength(self) -> str:
        return strength(self.pair.score)

    @property
    def reasons(self) -> list[str]:
        return in_words(self.pair.reasons.split())


def _people(ids: Sequence[str]) -> dict[str, Listed]:
    return {each.label.victim_id: each for each in listed(PersonLabel.objects.filter(victim__in=ids), len(ids))}


def pair_lines(pairs: Iterable[Pair]) -> list[PairLine]:
    pairs = list(pairs)
    people = _people([id_ for each in pairs for id_ in (each.a_id, each.b_id)])
    return [PairLine(each, [people[each.a_id], people[each.b_id]]) for each in pairs]


def side_by_side(records: Sequence[Record], user: User) -> dict[str, Any]:
    """What admin/duplicates/beside.html needs."""
    lines = [[line for line in lines_of(record, user) if line.stands] for record in records]
    rows = []
    for field in OwnField.registry().of(About.PERSON).values():
        first, second = ([line for line in side if line.statement.field == field] for side in lines)
        if first or second:
            differ = any(contradict(one.statement, other.statement) for one in first for other in second)
            rows.append({"field": field, "sides": [first, second], "differ": differ})
    people = _people([each.id for each in records])
    return {"two": [people[each.id] for each in records], "rows": rows}


def pairs_on_the_desk() -> dict[str, Any]:
    waiting = open_pairs().filter(decision="")
    return {"pair_count": about_count(waiting), "pairs": pair_lines(waiting[:3])}


def on_a_record(person_id: str, user: User) -> dict[str, Any]:
    """Whom this person may be the same as, and the records that were merged into theirs."""
    merges = list(Merge.objects.filter(head=person_id).select_related("merged_by").order_by("last_entry", "pk"))
    merged = []
    for merge in merges:
        claims = Claim.objects.filter(victim=merge.pk).order_by("id")
        sources = Source.all_visible_to(user).filter(id__in=claims.values("source")).order_by("title")
        name = claims.filter(field="name").exclude(value="").values_list("value", flat=True).first()
        merged.append({"merge": merge, "name": name or _("A person with no name recorded"), "sources": sources[:3]})
    # Asked in one query, SQLite would walk every pair that waits.
    theirs = list(Pair.objects.filter(Q(a=person_id) | Q(b=person_id)).values_list("id", flat=True))
    lines = pair_lines(open_pairs().filter(id__in=theirs)[:_SHOWN])
    others = [(line, next(each for each in line.people if each.label.victim_id != person_id)) for line in lines]
    return {"merged": merged, "maybe": others}


def in_a_preview(plan: Plan) -> dict[str, Any]:
    doubles = doubles_in(plan)
    # Rows that resemble someone in an earlier edition are asked about already.
    asked = {(each.row, each.person_id) for each in plan.matching.suggestions}
    found = [
        each
        for each in doubles.found
        if not (isinstance(each.other, str) and (each.row.row.number, each.other) in asked)
    ]
    people = _people([each.other for each in found[:_SHOWN] if isinstance(each.other, str)])
    shown = [
        {
            "row": each.row,
            "person" if isinstance(each.other, str) else "other_row": people.get(each.other)
            if isinstance(each.other, str)
            else each.other,
            "strength": strength(each.verdict.score),
            "reasons": in_words(each.verdict.reasons),
        }
        for each in found[:_SHOWN]
    ]
    sampled = doubles.checked and (doubles.checked < doubles.rows or plan.reading.is_sample)
    return {"doubles": {"count": len(found), "shown": shown, "checked": doubles.checked, "sampled": sampled}}
