"""Settling: fold what the sources say of one field into facts, and find where they conflict."""

import dataclasses
import datetime
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter

from .fields import Field
from .types.base import Absent, Value


class ClaimState(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    DISPUTED = "disputed"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"


REVIEWED = (ClaimState.ACCEPTED, ClaimState.DISPUTED)
OPEN = (ClaimState.PROPOSED, *REVIEWED)


@dataclass(frozen=True, slots=True)
class Citation:
    """Where a source says something."""

    source_id: str
    locator: str = ""
    quotation: str = ""
    attributed_to: str = ""
    inferred: bool = False


@dataclass(slots=True)
class Statement:
    """A claim in memory, with its value typed."""

    id: int
    field: Field
    value: Value
    citation: Citation
    state: str = ClaimState.PROPOSED
    position: int = 0  # Its place among the field's values. A correction takes the place of what it corrects.
    shown: bool | None = None  # A reviewer's exception to the field's privacy.
    corrects: int | None = None
    entered_by: int | None = None
    reviewed_by: int | None = None
    reviewed_on: datetime.date | None = None
    quotation_private: bool = False
    retracted: bool = False  # Of its source.

    @property
    def stands(self) -> bool:
        return self.state in OPEN and not self.retracted

    @property
    def topic(self) -> Hashable:
        return self.field.key, self.value.topic() if self.field.many else None


@dataclass(slots=True)
class Fact:
    """One value, with every statement that supports it. Those that say exactly this come first."""

    value: Value
    disputed: bool
    statements: tuple[Statement, ...]
    field: Field = dataclasses.field(init=False)

    def __post_init__(self) -> None:
        self.field = self.statements[0].field


def contradict(first: Statement, second: Statement) -> bool:
    """Whether the two cannot both be true. That one source did not know something contradicts no other."""
    if first.topic != second.topic or isinstance(first.value, Absent) or isinstance(second.value, Absent):
        return False
    return not first.value.agrees_with(second.value)


def confirms(statement: Statement, other: Statement) -> bool:
    """Whether the first says all that the other does. "March 1977" confirms "1977", and not the other way round."""
    value, said = statement.value, other.value
    if statement.topic != other.topic or isinstance(value, Absent) or isinstance(said, Absent):
        return False
    return value.identity() == said.identity() or (value.agrees_with(said) and value.vagueness() < said.vagueness())


def corrected_by(statement: Statement, known: Mapping[int, Statement]) -> list[Statement]:
    """The open statements that this one is to replace: what it corrects, what that was to correct, and so on."""
    chain = []
    while statement.corrects and statement.corrects in known:
        statement = known[statement.corrects]
        chain.append(statement)
    return [each for each in chain if each.state in OPEN]


def _is_waiting_correction(statement: Statement) -> bool:
    return bool(statement.corrects) and statement.state == ClaimState.PROPOSED


def spread_privacy(statements: Sequence[Statement]) -> None:
    """What a reviewer kept private stays so when another source says it, or it is corrected. Pass every claim."""
    if not (hidden := [each for each in statements if each.shown is False]):
        return
    # A correction that waits has only inherited its exception, and must not pass that on to what is reviewed.
    private = {each.topic for each in hidden if not _is_waiting_correction(each)}
    private -= {each.topic for each in statements if each.shown and each.stands and not _is_waiting_correction(each)}
    ids = set()
    for statement in sorted(statements, key=lambda each: each.id):
        if statement.shown is None and (statement.topic in private or statement.corrects in ids):
            statement.shown = False
        if statement.shown is False:
            ids.add(statement.id)


def _by_topic(statements: Iterable[Statement]) -> Iterable[list[Statement]]:
    topics: dict[Hashable, list[Statement]] = {}
    for statement in statements:
        topics.setdefault(statement.topic, []).append(statement)
    return topics.values()


def conflicts(statements: Iterable[Statement]) -> list[Statement]:
    """The open statements whose contradiction no reviewer has dealt with yet."""
    standing = [each for each in statements if each.state in OPEN]
    # Nearly always, each field has one statement.
    if len({each.field.key for each in standing}) == len(standing):
        return []
    return [
        statement
        for group in _by_topic(standing)
        if len(group) > 1
        for statement in group
        if any(
            contradict(statement, other) and not statement.state == other.state == ClaimState.DISPUTED
            for other in group
        )
    ]


@dataclass(slots=True)
class Acceptance:
    """What accepting some statements together comes to."""

    accepted: list[Statement] = field(default_factory=list)
    joining: list[Statement] = field(default_factory=list)  # They agree with every side of a dispute, and settle none.
    replaced: dict[int, list[Statement]] = field(default_factory=dict)  # By the id of the correction.
    to_choose: list[Statement] = field(default_factory=list)  # They contradict, or correct, something that stands.
    corrected: list[Statement] = field(default_factory=list)  # A correction of each waits, and is decided in its place.

    def moves(self) -> Iterator[tuple[Statement, ClaimState]]:
        yield from ((each, ClaimState.SUPERSEDED) for old in self.replaced.values() for each in old)
        yield from ((each, ClaimState.ACCEPTED) for each in self.accepted)
        yield from ((each, ClaimState.DISPUTED) for each in self.joining)


def acceptance(picked: Sequence[Statement], every: Sequence[Statement], known: Mapping[int, Statement]) -> Acceptance:
    """`every` are the record's statements that stand. What was corrected before its review gives way unasked."""
    chains = {each.id: corrected_by(each, known) for each in every if each.corrects and _is_waiting_correction(each)}
    corrected = [old for chain in chains.values() for old in chain if old.state == ClaimState.PROPOSED]
    outdated = {each.id for each in corrected}
    contested = {each.id for each in conflicts([each for each in every if each.id not in outdated])}
    # Two corrections of one thing are a conflict, whatever they say.
    latest = {id_: chain for id_, chain in chains.items() if chain and id_ not in outdated}
    ends = [chain[-1].id for chain in latest.values()]
    contested.update(id_ for id_, chain in latest.items() if ends.count(chain[-1].id) > 1)
    disputed = {each.topic for each in every if each.state == ClaimState.DISPUTED}
    result = Acceptance()
    for statement in picked:
        chain = chains.get(statement.id, ())
        if statement.id in outdated:
            result.corrected.append(statement)
        elif statement.id in contested or any(each.stands and each.state in REVIEWED for each in chain):
            result.to_choose.append(statement)
        else:
            if chain:
                # One whose source is retracted must not come back if that stands again.
                result.replaced[statement.id] = list(chain)
            (result.joining if disputed and statement.topic in disputed else result.accepted).append(statement)
    return result


def settle(statements: Iterable[Statement]) -> list[Fact]:
    """The facts that the reviewed statements amount to, in the order in which they were entered."""
    reviewed = sorted([each for each in statements if each.state in REVIEWED], key=attrgetter("position"))
    facts = [fact for group in _by_topic(reviewed) for fact in _settle_topic(group)]
    known = {fact.field.key for fact in facts if not isinstance(fact.value, Absent)}
    return [fact for fact in facts if not isinstance(fact.value, Absent) or fact.field.key not in known]


def _settle_topic(group: Sequence[Statement]) -> list[Fact]:
    if len(group) == 1:
        return [Fact(group[0].value, group[0].state == ClaimState.DISPUTED, (group[0],))]
    group = [each for each in group if not isinstance(each.value, Absent)] or group
    # Review never leaves accepted statements in contradiction, but a source that stands again after
    # a retraction can. Then nobody has chosen between them, and they are shown as disputed.
    disputed = any(each.state == ClaimState.DISPUTED for each in group) or bool(conflicts(group))
    ranked = sorted(group, key=lambda each: each.value.vagueness())
    equal: dict[Hashable, list[Statement]] = {}
    for statement in ranked:
        equal.setdefault(statement.value.identity(), []).append(statement)
    if disputed:
        return [Fact(same[0].value, True, tuple(same)) for same in equal.values()]
    return [Fact(ranked[0].value, False, tuple(each for same in equal.values() for each in same))]
