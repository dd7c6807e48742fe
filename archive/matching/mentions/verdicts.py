"""Decide who is meant by each name in a record's texts, from its context or from a moderator's answer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from .bearers import Bearer, NameState, passage_key
from .spans import Fit, Form, Span, find_spans
from .text import SEX_OF_TITLE

_ALONE = (Form.SURNAME, Form.GIVEN)


class Passage(NamedTuple):
    """One piece of people's words, and where it stands."""

    text: str
    field: str = ""
    part: str = "value"  # Or quotation, locator, title, url, tag and so on.
    source: str = ""  # The source that it is from, or whose title or address it is.
    place: bool = False  # Many are called after someone, so only names that were taken down are looked for in it.


class Effect(StrEnum):
    SHOWN = "shown"
    MASKED = "masked"  # The name is replaced where it stands.
    DROPPED = "dropped"  # The gap would tell what name stood there, so the whole paragraph is left out.


class Ground(StrEnum):
    """Why it is taken to mean whom it does."""

    NONE = ""  # It is not decided.
    ANSWER = "answer"
    OWN = "own"
    SOURCE = "source"
    RELATIVE = "relative"
    ONLY = "only"
    NAMED = "named"  # In full, in the same record.
    EARLIER = "earlier"  # The text was public before the others were entered.
    ERASURE = "erasure"  # It may be someone who was erased. That is asked apart, since it reaches private texts too.


@dataclass(frozen=True, slots=True)
class Verdict:
    start: int
    end: int
    candidates: tuple[str, ...]
    meant: str  # Empty for someone else, or if it is not decided.
    ground: Ground
    effect: Effect
    sure: bool = False  # Enough to destroy the words on.
    discreet: bool = False  # The question is not who is meant, but whether it tells what their family has refused.

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


@dataclass(frozen=True, slots=True)
class Answer:
    start: int
    end: int
    meant: str  # Empty for someone else.
    ruled_out: frozenset[str]
    discreet: bool = False


@dataclass(frozen=True, slots=True)
class Context:
    """What is known of the record in which some texts stand."""

    owner: str = ""  # The person whose record it is, or for whom alone the source is cited.
    sex: str = ""
    ties: frozenset[str] = frozenset()  # The owner's.
    event: str = ""  # The event whose record it is.
    answers: Callable[[Passage], Sequence[Answer]] = lambda passage: ()
    # Whether the passage was public before this name was entered.
    predates: Callable[[Passage, Bearer], bool] = lambda passage, bearer: False
    may_stand: Callable[[Passage, Bearer], bool] = lambda passage, bearer: False


def judge(passages: Iterable[Passage], bearers: Sequence[Bearer], context: Context) -> dict[Passage, list[Verdict]]:
    """Every mention that may be of someone whose name is not to be shown."""
    among = {each: [one for one in bearers if not (each.place and one.state == NameState.DRAFT)] for each in passages}
    # What a contributor enters changes no text that is public already. It only raises the question.
    settled = {
        each: [one for one in some if one.vouched or not context.predates(each, one)] for each, some in among.items()
    }
    verdicts = _judge(settled, context)
    for passage, raised in _judge(among, context).items() if settled != among else ():
        known = verdicts.get(passage, [])
        for each in raised:
            same = [one for one in known if one.overlaps(each.start, each.end)]
            if each.effect is not Effect.SHOWN and all(one.effect is Effect.SHOWN for one in same):
                asked = replace(each, meant="", ground=Ground.NONE, effect=Effect.SHOWN, sure=False)
                known = [*(one for one in known if one not in same), each if each.ground is Ground.ANSWER else asked]
                verdicts[passage] = sorted(known, key=lambda one: one.start)
    return verdicts


def _judge(among: dict[Passage, list[Bearer]], context: Context) -> dict[Passage, list[Verdict]]:
    found = {each: find_spans(each.text, bearers) for each, bearers in among.items()}
    named = {each: dict(reversed([*_named(each, spans, context)])) for each, spans in found.items()}
    in_record = frozenset[str]().union(*named.values())
    verdicts: dict[Passage, list[Verdict]] = {}
    for passage, spans in found.items():
        reading = _Reading(
            passage, context, frozenset(named[passage]), named[passage], in_record, any(map(_is_a_strangers, spans))
        )
        for span in spans:
            if verdict := reading.verdict(span):
                verdicts.setdefault(passage, []).append(verdict)
    return verdicts


def _named(passage: Passage, spans: Iterable[Span], context: Context) -> Iterator[tuple[str, int]]:
    """Whoever is, or may be, named in full, and where. One word elsewhere in the record can then stand for them."""
    reading = _Reading(passage, context)
    for span in spans:
        if ids := [fit.bearer.id for fit in span.fits if fit.form is Form.NAME]:
            verdict = reading.verdict(span)
            yield from ((id_, span.start) for id_ in ([verdict.meant] if verdict and verdict.ground else ids))


def _is_a_strangers(span: Span) -> bool:
    """A given name that we know, with a surname that we do not."""
    return span.joined and any(fit.form is Form.GIVEN for fit in span.fits)


@dataclass(frozen=True, slots=True)
class _Reading:
    passage: Passage
    context: Context
    named_here: frozenset[str] = frozenset()
    first_named: Mapping[str, int] = field(default_factory=dict)
    named_in_record: frozenset[str] = frozenset()
    has_strangers: bool = False

    def verdict(self, span: Span) -> Verdict | None:
        fits = [fit for fit in span.fits if self._counts(fit, span)]
        open_to_all = {fit.bearer.id for fit in fits if not self._is_hidden(fit.bearer)}
        if not (hidden := {fit.bearer.id for fit in fits} - open_to_all):
            return None
        answer = self._answer(span, hidden | open_to_all, hidden)
        meant, ground = (answer.meant, Ground.ANSWER) if answer else self._by_context(span, fits, hidden)
        candidates = tuple(sorted(hidden | open_to_all))
        if ground:
            effect = Effect.MASKED if meant in hidden else Effect.SHOWN
        else:
            effect = Effect.DROPPED if open_to_all or self._is_the_owners_too(span) else Effect.MASKED
        return Verdict(span.start, span.end, candidates, meant, ground, effect, self._is_sure(fits, meant, ground))

    def _is_hidden(self, bearer: Bearer) -> bool:
        return bearer.hidden and not self.context.may_stand(self.passage, bearer)

    def _is_the_owners_too(self, span: Span) -> bool:
        return any(fit.bearer.id == self.context.owner for fit in span.fits)

    def _is_close(self, bearer: Bearer) -> bool:
        """Whether they are the owner, a relative, or someone for whom these very words are cited."""
        context = self.context
        related = bearer.id in context.ties or context.owner in bearer.ties
        return bearer.id == context.owner or related or self._is_quoted_for(bearer)

    def _counts(self, fit: Fit, span: Span) -> bool:
        """One word, or the beginning of a name, fits too many people to count without some reason."""
        bearer, passage = fit.bearer, self.passage
        if fit.form is Form.SURNAME:
            if bearer.protected or not bearer.hidden:
                return True
            if bearer.state == NameState.PRIVATE:
                return bearer.id == self.context.owner and not span.joined
            # With a title, or in the plural, it is as much their family's.
            plain = not (span.title or span.joined) and span.keys[0] in bearer.shape.parts
            return plain and bearer.id in self.named_here
        if fit.form is Form.GIVEN:
            if span.joined or passage.place or bearer.state == NameState.PRIVATE:
                return False
            if bearer.id in self.named_in_record:
                return True
            in_event = self.context.event in bearer.ties or (passage.part == "title" and passage.source in bearer.ties)
            return not bearer.protected and bearer.state != NameState.DRAFT and (self._is_close(bearer) or in_event)
        if bearer.protected or not bearer.hidden or fit.firm:
            return True
        if bearer.state == NameState.DRAFT and (fit.form is Form.BEGINNING or bearer.shape.is_one_word):
            # Where no capitals mark names off, two given names in a row would fit some draft in any long list.
            return passage.source in bearer.ties or (fit.form is Form.BEGINNING and span.keys[0].isascii())
        return not (passage.place and bearer.shape.is_one_word)

    def _answer(self, span: Span, ids: set[str], hidden: set[str]) -> Answer | None:
        """That it means someone else holds only against those whom the moderator saw."""
        for answer in self.context.answers(self.passage):
            here = answer.start < span.end and span.start < answer.end and not answer.discreet
            if here and (answer.meant in ids if answer.meant else hidden <= answer.ruled_out):
                return answer
        return None

    def _by_context(self, span: Span, fits: list[Fit], hidden: set[str]) -> tuple[str, Ground]:
        undecided = "", Ground.NONE
        owner = self.context.owner
        if span.tangled and len({fit.bearer.id for fit in fits}) > 1:
            return undecided
        if any(fit.bearer.protected and fit.bearer.id in hidden for fit in fits):
            return self._against_protected(span, fits, hidden)
        if any(fit.bearer.id == owner for fit in fits):
            rivals = (fit for fit in fits if fit.bearer.id in hidden - {owner})
            return undecided if any(self._rivals_the_owner(span, fit) for fit in rivals) else (owner, Ground.OWN)
        if fits[0].form in _ALONE:
            return self._one_word(fits)
        if not any(fit.firm or (fit.exact and not fit.bearer.hidden) for fit in fits):
            return undecided
        if len({fit.bearer.id for fit in fits}) == 1:
            return fits[0].bearer.id, Ground.ONLY
        reasons: dict[Ground, Callable[[Bearer], bool]] = {
            Ground.RELATIVE: self._is_close,
            Ground.SOURCE: lambda bearer: self.passage.source in bearer.ties,
            Ground.EARLIER: lambda bearer: not self._came_later(bearer),
        }
        bearers = [fit.bearer for fit in fits]
        for ground, holds in reasons.items():
            bearers = list(filter(holds, bearers)) or bearers
            if len({each.id for each in bearers}) == 1:
                return bearers[0].id, ground
        return undecided

    def _rivals_the_owner(self, span: Span, fit: Fit) -> bool:
        bearer, passage = fit.bearer, self.passage
        if fit.form in _ALONE and self.first_named.get(bearer.id, span.end) < span.start:
            return True
        # The source is not the owner's alone, though it is cited in public for nobody else.
        shares_the_source = passage.part in ("title", "url") and passage.source in bearer.ties
        return shares_the_source or self._is_quoted_for(bearer) or (span.after_kin and fit.form not in _ALONE)

    def _came_later(self, bearer: Bearer) -> bool:
        """A draft from another source, such as a second list of the same people."""
        is_other_draft = bearer.state == NameState.DRAFT and self.passage.source not in bearer.ties
        return is_other_draft and self.context.predates(self.passage, bearer)

    def _is_quoted_for(self, bearer: Bearer) -> bool:
        return self.passage.part == "quotation" and passage_key(self.passage.source, self.passage.text) in bearer.ties

    def _one_word(self, fits: list[Fit]) -> tuple[str, Ground]:
        for ground, ids in (
            (Ground.NAMED, {fit.bearer.id for fit in fits} & self.named_here),
            (Ground.NAMED, {fit.bearer.id for fit in fits} & self.named_in_record),
            (Ground.RELATIVE, {fit.bearer.id for fit in fits if self._is_close(fit.bearer)}),
        ):
            if ids:
                return (min(ids), ground) if len(ids) == 1 and not self.has_strangers else ("", Ground.NONE)
        return "", Ground.NONE

    def _against_protected(self, span: Span, fits: list[Fit], hidden: set[str]) -> tuple[str, Ground]:
        protected = [fit for fit in fits if fit.bearer.protected and fit.bearer.id in hidden]
        others = {fit.bearer.id for fit in fits if fit not in protected}
        in_full = any(fit.form not in _ALONE for fit in protected)
        named = {fit.bearer.id for fit in protected} & self.named_in_record
        first = min(named or {fit.bearer.id for fit in protected})
        if span.joined:
            return "", Ground.NONE
        if not others:
            return first, Ground.ONLY
        if in_full:
            return "", Ground.NONE
        if any(fit.bearer.id == self.context.owner and self._is_own_surname(span, fit, bool(named)) for fit in fits):
            return self.context.owner, Ground.OWN
        alone_here = self.context.owner not in others and others.isdisjoint(self.named_in_record)
        if alone_here and named & self.named_here and not span.title:
            return first, Ground.NAMED
        attributed = {fit.bearer.id for fit in fits if fit.bearer.protected} & others & self.named_here
        return (min(attributed), Ground.NAMED) if attributed and not named else ("", Ground.NONE)

    def _is_own_surname(self, span: Span, fit: Fit, protected_is_named: bool) -> bool:
        """Whether a word that a victim shares with a protected name is hers, in her own record."""
        if fit.form not in _ALONE:
            return True
        if sex := SEX_OF_TITLE.get(span.title):
            # Where her sex is not recorded, "Mr" is left to a moderator.
            return sex == (self.context.sex or "female")
        passage = self.passage
        own_words = span.in_address or (passage.part == "value" and passage.field != "cause")
        return not protected_is_named and (own_words or fit.bearer.id in self.named_here)

    def _is_sure(self, fits: list[Fit], meant: str, ground: Ground) -> bool:
        if ground is Ground.ONLY:
            return any(fit.literal for fit in fits)
        if ground is Ground.NAMED:
            return meant in self.named_here and all((fit.bearer.id, fit.form) == (meant, Form.GIVEN) for fit in fits)
        return ground in (Ground.ANSWER, Ground.OWN)
