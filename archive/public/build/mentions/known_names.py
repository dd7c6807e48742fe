"""Keep the index of people's names, and say which public records a change in it bears on."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from archive.db.bulk import delete, insert, select, time_of
from archive.matching.mentions.bearers import Bearer, NameState, passage_key
from archive.matching.mentions.kin import is_a_description
from archive.matching.mentions.shapes import shape_of
from archive.matching.mentions.words import anchor_of, is_unspaced
from archive.models import Claim, KnownName, Role, State, User
from archive.values.facts import REVIEWED, ClaimState, Statement
from archive.values.names.occurrences import squeeze
from archive.values.types.names import Name
from archive.values.wishes import TOLD_BY_QUOTATIONS, Matter

from .taken_down import file_names

if TYPE_CHECKING:
    from archive.public.build.record_data import PersonData

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)

# Each spelling, with the claim that vouches for it best.
Names = dict[str, Statement]


class NameRow(NamedTuple):
    victim: str
    spelling: str
    state: str
    anchor: str
    other_anchors: str
    ties: str
    entered: int
    vouched: bool
    unquoted: bool
    discreet: bool

    def bearer(self) -> Bearer:
        ties = frozenset(self.ties.split())
        return Bearer(
            self.victim, self.spelling, self.state, ties, self.entered, bool(self.vouched), bool(self.discreet)
        )


def name_rows(**conditions: object) -> Iterator[NameRow]:
    """The conditions are as for `select`."""
    return map(NameRow._make, select(KnownName, *NameRow._fields, **conditions))


def microseconds(time: datetime.datetime) -> int:
    return (time - _EPOCH) // datetime.timedelta(microseconds=1)


def ties_of(statements: Iterable[Statement]) -> set[str]:
    ties = set()
    for each in statements:
        ties.add(each.citation.source_id)
        if each.citation.quotation:
            ties.add(passage_key(each.citation.source_id, each.citation.quotation))
        if each.field.kind.REFERS_TO in ("event", "person", "cohort"):
            ties.add(each.value.store().text)
    return ties


def _is_common(name: str) -> bool:
    return shape_of(name).is_one_word and not is_unspaced(name)


def names_of(person: "PersonData") -> Names:
    """A name that was rejected is not theirs."""
    names: dict[str, Statement] = {}
    claims = [each for each in (*person.statements, *person.set_aside) if each.field.key == "name"]
    for each in sorted(
        claims, key=lambda each: (each.state not in REVIEWED, each.state == ClaimState.PROPOSED, each.id)
    ):
        if isinstance(each.value, Name) and each.state != ClaimState.REJECTED and not is_a_description(each.value.text):
            names.setdefault(each.value.text, each)
    # One word, such as a nickname, is too common to look for, unless it is all that they are known by.
    return {text: each for text, each in names.items() if " " in text or not _is_common(text)} or names


def states_when_shown(names: Names, shown: Collection[str]) -> dict[str, NameState]:
    """What each of their names is, given those that their page shows."""
    states = {}
    for text, claim in names.items():
        if text in shown or squeeze(text) in map(squeeze, shown):
            states[text] = NameState.SHOWN
        elif claim.state != ClaimState.PROPOSED:
            private = (claim.stands or claim.shown is False) and not _is_common(text)
            states[text] = NameState.PRIVATE if private else NameState.UNLISTED
    return states


def _keys(name: str, state: NameState) -> list[tuple[str, frozenset[str]]]:
    shape = shape_of(name)
    keys = shape.index_keys(by_surname=state == NameState.TAKEN_DOWN)
    # In their own sources, the surname alone gives a private name away.
    return [*keys, (anchor_of(shape.parts[-1]), frozenset())] if state == NameState.PRIVATE else keys


def rows_of(people: Sequence[tuple["PersonData", Names, dict[str, NameState]]]) -> set[NameRow]:
    """`people` has each with their names, and the state of each of those."""
    waiting = {
        each.entered_by or 0
        for person, _names, _states in people
        for each in person.statements
        if each.state == ClaimState.PROPOSED and person.state != State.PUBLISHED
    }
    asked = [
        claim.id
        for person, names, states in people
        for text, claim in names.items()
        if states.get(text) == NameState.DRAFT or (text in states and claim.state == ClaimState.PROPOSED)
    ]
    entered = dict(select(Claim, "id", "entered_at", id=asked))
    since_when = {time: microseconds(time_of(time)) for time in set(entered.values())}
    trusted = {id_ for id_, role in select(User, "id", "role", id=waiting) if role != Role.CONTRIBUTOR}
    rows = set()
    for person, names, states in people:
        own = trusted if person.state != State.PUBLISHED else ()
        counted = [each for each in person.statements if each.state in REVIEWED or each.entered_by in own]
        tied = ties_of(counted)
        refusals = not person.refused.isdisjoint(TOLD_BY_QUOTATIONS), Matter.CIRCUMSTANCES in person.refused
        for text, state in states.items():
            claim = names[text]
            since = since_when[entered[claim.id]] if claim.id in entered else 0
            vouched = claim.state != ClaimState.PROPOSED or claim.entered_by in own
            ties = " ".join(sorted(tied if vouched else tied | ties_of([claim])))
            for anchor, others in _keys(text, state):
                keys = anchor, " ".join(sorted(others))
                rows.add(NameRow(person.id, text, state.value, *keys, ties, since, vouched, *refusals))
        if not states and refusals[0]:
            ties = " ".join(sorted(tied))
            rows.add(NameRow(person.id, "", NameState.UNLISTED.value, "", "", ties, 0, True, *refusals))
    return rows


def replace_rows(ids: Collection[str], rows: set[NameRow]) -> tuple[set[NameRow], set[NameRow]]:
    """Returns the rows that have gone, and those that have come."""
    before = set(name_rows(victim=ids))
    gone, come = before - rows, rows - before
    by_person = defaultdict(list)
    for row in rows:
        by_person[row.victim].append(row)
    changed = {row.victim for row in gone | come}
    delete(KnownName, victim=changed & {row.victim for row in before})
    insert(KnownName, NameRow._fields, [row for id_ in sorted(changed) for row in sorted(by_person[id_])])
    was_down, down = (
        {(row.victim, row.spelling) for row in some if row.state == NameState.TAKEN_DOWN and row.victim in changed}
        for some in (before, rows)
    )
    file_names({id_ for id_, _spelling in was_down}, down)
    return gone, come
