"""Find the runs of a text's words that may be someone's name, each with everyone whom it fits."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from .bearers import Bearer, NameState
from .kin import KIN
from .text import MOST_BETWEEN, PARTICLES, QUOTES, SEX_OF_TITLE, Text

_AND = frozenset({"and", "y", "e", "et", "und", "и", "та"})
_MOST_COUPLED = 6


class Form(Enum):
    NAME = auto()  # Two of its words or more, or the only one that it has.
    BEGINNING = auto()  # The first words, without the last: "Juan Carlos".
    SURNAME = auto()
    GIVEN = auto()


@dataclass(frozen=True, slots=True)
class Fit:
    bearer: Bearer
    form: Form
    exact: bool = True  # It accounts for every word of the run.
    firm: bool = False  # It has the first word and the last, and is not part of a longer name.
    literal: bool = False  # It is also in their order and their spelling, with nothing that tells of someone else.


@dataclass(slots=True)
class Span:
    first: int  # Places among the words.
    last: int
    fits: list[Fit]
    in_order: bool = True
    own: range = range(0)  # The words that are surely of a name that it fits.
    tangled: bool = False  # Several names overlap in it.
    start: int = 0  # Places in the text.
    end: int = 0
    title: str = ""  # The word before it, if that is one such as "Mrs".
    joined: bool = False  # It is one word, beside another that seems part of the same name.
    in_address: bool = False
    after_kin: bool = False  # As in "his son, Juan Perez".
    keys: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Hit:
    first: int
    last: int
    places: tuple[int, ...]  # Among the name's parts.


def _hits(text: Text, bearers: Sequence[Bearer]) -> dict[Bearer, list[_Hit]]:
    having = defaultdict(list)
    for bearer in bearers:
        for key, places in bearer.shape.pieces.items():
            having[key].append((bearer, places))
    found: dict[Bearer, list[_Hit]] = defaultdict(list)
    for first, last, key in text.pieces(having):
        for bearer, places in having[key]:
            if first == last or len(places) == 1:
                found[bearer].append(_Hit(first, last, places))
    return found


def _between(text: Text, bearer: Bearer, before: _Hit, after: _Hit) -> tuple[bool, bool] | None:
    """Whether the two are of one name: if so, whether an unknown word parts them, and whether a comma does."""
    others = range(before.last + 1, after.first)
    onward = after.places[0] > before.places[-1]
    if not others and not onward and text.after(before.last).strip() == ",":
        return False, True
    words = text.words
    if len(others) > MOST_BETWEEN:
        return None
    if others and all(not set(QUOTES).isdisjoint(words[at].gap) for at in (others[0], after.first)):
        inside = all(map(text.runs_on, others[:-1])) and not {".", ";"} & {
            *words[others[0]].gap,
            *words[after.first].gap,
        }
        return (False, False) if inside and onward else None  # A nickname.
    if not all(map(text.runs_on, range(before.last, after.first))):
        return None
    unknown = [at for at in others if not (text.is_initial(at) or PARTICLES.fullmatch(words[at].key))]
    # A script without capitals cannot show which words are names, and drafts are too many to doubt every word for.
    any_word = bearer.hidden and bearer.state != NameState.DRAFT and len(unknown) < 3
    hasty = any_word and words[before.last].lower and words[after.first].lower
    possible = (
        text.seems_a_name(at) or words[at].in_address or (any_word and words[at].uncased) or hasty for at in unknown
    )
    if unknown and not (onward and all(possible)):
        return None
    return bool(unknown), False


def _chain(text: Text, bearer: Bearer, hits: Sequence[_Hit]) -> Span | None:
    """The name that begins with the first of these hits."""
    shape, words, end = bearer.shape, text.words, hits[0]
    places, unknown, comma = list(end.places), False, False
    for hit in hits[1:]:
        if hit.first > end.last + MOST_BETWEEN + 1:
            break
        if hit.places[0] in places:
            again = [at for at, part in enumerate(shape.parts) if part == shape.parts[hit.places[0]]]
            hit = replace(hit, places=tuple(at for at in again if at not in places)[:1])
        if hit.first > end.last and hit.places and (parted := _between(text, bearer, end, hit)):
            if parted[0] and len(shape.parts) - 1 in places:
                break
            places, end = [*places, *hit.places], hit
            unknown, comma = unknown or parted[0], comma or parted[1]
    first, last = hits[0].first, end.last
    by_initial = False
    if with_initials := _with_initials(text, bearer, first, last, places):
        by_initial, (first, last) = True, with_initials
    ends = {0, len(shape.parts) - 1} <= set(places)
    if not (ends or by_initial) and (shape.surnames.isdisjoint(places) or len(places) < 2):
        return None
    longer = text.name_after(last)
    preceded = text.name_before(first) < first and words[first - 1].gap.strip() not in (".", "!", "?") and first > 1
    if comma and (text.after(last) in ("’", "'") or (preceded and longer > last)):
        return None  # "Orvel, Nessa’s son", or the end of one name and the start of the next.
    form = Form.NAME if by_initial or len(shape.parts) - 1 in places else Form.BEGINNING
    if (form is Form.BEGINNING or shape.is_one_word) and not bearer.protected:
        if (longer > last and (shape.is_one_word or not text.is_headline)) or words[first].lower:
            return None
        ends = False
    # In a sentence, a comma may as well part two clauses.
    plain = not unknown and not (comma and first and words[first].gap == " ")
    exact = plain and longer == last
    firm = ends and exact and not preceded and not (comma and text.name_before(first) < first)
    in_order = all(a < b for a, b in pairwise(places))
    literal = firm and (in_order or comma) and _is_spelled_so(text, bearer, first, last)
    fit = Fit(bearer, form, exact, firm and not words[first].lower, literal)
    return Span(first, longer, [fit], in_order, range(first, last + 1 if plain else first))


def _with_initials(text: Text, bearer: Bearer, first: int, last: int, places: Sequence[int]) -> tuple[int, int] | None:
    """The whole of "I. M. Valderrey", "Valderrey, I. M." or "Ines V."."""
    shape = bearer.shape
    if places == [0]:
        short = len(shape.parts) > 1 and text.after(last) == " " and text.initial_of(last + 1, shape.parts[-1])
        alone = short and text.after(last + 1)[:1] == "." and text.name_after(last + 1) == last + 1
        return (first, last + 1) if alone and bearer.state != NameState.DRAFT else None
    if 0 in places or shape.surnames.isdisjoint(places):
        return None
    start = first
    while first - start < 3 and text.initial_of(start - 1, "") and text.runs_on(start - 1):
        start -= 1
    if start < first and text.initial_of(start, shape.parts[0]):
        return start, last
    after = text.after(last) in (" ", ", ") and text.initial_of(last + 1, shape.parts[0])
    if after and text.after(last + 1)[:1] == ".":
        return first, last + 1 + (text.after(last + 1) in (". ", ".") and text.initial_of(last + 2, ""))
    return None


def _is_spelled_so(text: Text, bearer: Bearer, first: int, last: int) -> bool:
    """Not "Francis Owens" for Francis Owen, nor "Juan M. Perez" for Juan Alberto Perez."""
    run, theirs = text.words[first : last + 1], bearer.shape.words
    if run[0].lower or text.may_go_on(first, last):
        return False
    letters = "".join(word.key for word in run)
    initials = (word.key for at, word in enumerate(run, first) if text.is_initial(at))
    spelled = {theirs[0], theirs[-1]} <= {word.key for word in run} or letters == "".join(theirs)
    return spelled and all(any(each.startswith(letter) for each in theirs) for letter in initials)


def _coupled(text: Text, bearer: Bearer, hits: Sequence[_Hit]) -> Span | None:
    """In "Viktor and Ana Orvel", the whole of his name is given too."""
    given, words = hits[0], text.words
    surname = next((hit for hit in hits[1:] if not bearer.shape.surnames.isdisjoint(hit.places)), None)
    if given.places != (0,) or not surname or text.name_after(given.last) > given.last or words[given.first].lower:
        return None
    between, other = range(given.last + 1, surname.first), text.name_before(surname.first)
    if other not in between or other - given.last > (_MOST_COUPLED if bearer.hidden else 2):
        return None
    gaps = {words[at].gap for at in range(given.last + 1, other + 1)}
    coupled = " & " in gaps or any(words[at].key in _AND for at in between)
    if not (coupled and gaps <= {" ", ", ", " & "}):
        return None
    return Span(given.first, surname.last, [Fit(bearer, Form.NAME, exact=False)])


def _alone(text: Text, bearer: Bearer, hit: _Hit) -> Span | None:
    word, shape = text.words[hit.first], bearer.shape
    # Where names have capitals, "young" is not Viktor Young, unless it is part of a file's name or the like.
    is_a_word = word.lower and (not bearer.protected or (text.has_capitals and word.gap[-1:] not in "-_"))
    if len(shape.parts) < 2 or is_a_word:
        return None
    if not shape.surnames.isdisjoint(hit.places):
        form = Form.SURNAME if any(map(shape.stands_alone, hit.places)) else Form.GIVEN
        return Span(hit.first, hit.last, [Fit(bearer, form)])
    given = hit.places == (0,) and len(shape.parts[0]) > 1 and not word.lower and not word.in_address
    return Span(hit.first, hit.last, [Fit(bearer, Form.GIVEN)]) if given else None


def _settle_overlaps(spans: Iterable[Span]) -> list[Span]:
    """A longer name that fits exactly takes the words of a shorter. Otherwise they are one run, and it is in doubt."""
    by_place: dict[tuple[int, int], Span] = {}
    for span in spans:
        same = by_place.setdefault((span.first, span.last), replace(span, fits=[]))
        same.fits += span.fits
        same.in_order |= span.in_order
        same.own = max(same.own, span.own, key=len)

    def rank(span: Span) -> tuple[bool, bool, int, int]:
        return span.first == span.last, not span.in_order, span.first - span.last, span.first

    holding: dict[int, Span] = {}
    for span in sorted(by_place.values(), key=rank):
        if any(fit.exact for fit in span.fits):
            span.fits = [fit for fit in span.fits if fit.exact]
        met = list({id(holding[at]): holding[at] for at in range(span.first, span.last + 1) if at in holding}.values())
        if not all(each.first in span.own and each.last in span.own for each in met):
            one_word = all(fit.form in (Form.SURNAME, Form.GIVEN) for fit in span.fits)
            taken = span.first in met[0].own and span.last in met[0].own
            # "Ana Orvel, Viktor Quell" holds no "Orvel, Viktor".
            bridges = not span.in_order and any(fit.form is Form.NAME for fit in met[0].fits)
            # One word matters inside a longer run only if it is a protected name's that the run does not fit.
            protected = {fit.bearer for fit in span.fits if fit.bearer.protected}
            covered = not protected or not protected.isdisjoint(fit.bearer for fit in met[0].fits)
            if taken or bridges or (one_word and covered):
                continue
            every = (*met, span)
            fits = [replace(fit, exact=False, firm=False, literal=False) for each in every for fit in each.fits]
            tangled = not one_word or any(each.tangled for each in met)
            first, last = min(each.first for each in every), max(each.last for each in every)
            span = Span(first, last, fits, own=max((each.own for each in every), key=len), tangled=tangled)
        holding.update(dict.fromkeys(range(span.first, span.last + 1), span))
    return sorted({id(each): each for each in holding.values()}.values(), key=lambda each: each.first)


def find_spans(written: str, bearers: Sequence[Bearer]) -> list[Span]:
    """In the order of the text. They do not overlap, but for those in one address that has escapes."""
    text, found = Text(written), list[Span | None]()
    # Namesakes are looked for once, as the first of them.
    alike = defaultdict(list)
    for bearer in bearers:
        alike[bearer.spelling, bearer.state].append(bearer)
    for bearer, hits in _hits(text, [each[0] for each in alike.values()]).items():
        taken = -1
        for at, hit in enumerate(hits):
            chain = _chain(text, bearer, hits[at : at + 16]) if hit.first > taken or hit is hits[0] else None
            taken = chain.last if chain and chain.in_order else taken
            found += [chain, _coupled(text, bearer, hits[at : at + 3]), _alone(text, bearer, hit)]
    spans, free = _settle_overlaps(filter(None, found)), 0
    for span in spans:
        span.keys = [word.key for word in text.words[span.first : span.last + 1]]
        if all(fit.form in (Form.SURNAME, Form.GIVEN) for fit in span.fits):
            first, last = text.name_before(span.first), text.name_after(span.last)
            span.joined = last > span.last or (first < span.first and any(f.form is Form.SURNAME for f in span.fits))
            if any(fit.bearer.protected and fit.form is Form.SURNAME for fit in span.fits):
                span.first, span.last = max(first, min(free, span.first)), last
        if any(fit.form is not Form.GIVEN and (fit.form is not Form.SURNAME or span.joined) for fit in span.fits):
            free = span.last + 1
        span.start, span.end = text.words[span.first].start, text.words[span.last].end
        span.fits = [
            Fit(each, fit.form, fit.exact, fit.firm, fit.literal)
            for fit in span.fits
            for each in alike[fit.bearer.spelling, fit.bearer.state]
        ]
        span.in_address = text.words[span.first].in_address
        span.after_kin = any(KIN.fullmatch(word.key) for word in text.words[max(span.first - 1, 0) : span.first])
        if span.first and (before := text.words[span.first - 1].key) in SEX_OF_TITLE:
            span.title = before
    return spans
