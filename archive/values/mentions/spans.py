"""Find the runs of a text's words that may be someone's name, each with everyone whom it fits."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from .bearers import Bearer, NameState
from .text import MOST_BETWEEN, PARTICLES, SEX_OF_TITLE, Text

_AND = frozenset({"and", "y", "e", "et", "und", "и", "та"})
_OPENING, _CLOSING = frozenset("“\"(‘«'"), frozenset("”\")’»'")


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
    if len(others) > MOST_BETWEEN or not all(map(text.runs_on, range(before.last, after.first))):
        return None
    words = text.words
    if others and words[others[0]].gap[-1:] in _OPENING and words[after.first].gap[:1] in _CLOSING:
        return False, False  # A nickname.
    unknown = [at for at in others if not (text.is_initial(at) or PARTICLES.fullmatch(words[at].key))]
    # A script without capitals cannot show which words are names, and drafts are too many to doubt every word for.
    any_word = bearer.hidden and bearer.state != NameState.DRAFT and len(unknown) < 3
    possible = (text.seems_a_name(at) or words[at].in_address or (any_word and words[at].uncased) for at in unknown)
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
    if by_initial := 0 not in places and text.initial_of(first - 1, shape.parts[0]) and text.runs_on(first - 1):
        first -= 1
    elif 0 not in places and text.after(last) == ", " and text.initial_of(last + 1, shape.parts[0]):
        by_initial, last = True, last + 1
        last += text.after(last) in (". ", ".") and text.initial_of(last + 1, "")
    ends = {0, len(shape.parts) - 1} <= set(places)
    if not ends and (shape.surnames.isdisjoint(places) or len(places) + bool(by_initial) < 2):
        return None
    longer = text.name_after(last)
    preceded = text.name_before(first) < first and words[first - 1].gap.strip() not in (".", "!", "?") and first > 1
    if comma and (text.after(last) in ("’", "'") or (preceded and longer > last)):
        return None  # "Orvel, Nessa’s son", or the end of one name and the start of the next.
    form = Form.NAME if len(shape.parts) - 1 in places else Form.BEGINNING
    if (form is Form.BEGINNING or shape.is_one_word) and not bearer.protected:
        if longer > last or words[first].lower:
            return None
        ends = False
    # In a sentence, a comma may as well part two clauses.
    plain = not unknown and not (comma and first and words[first].gap == " ")
    exact = plain and longer == last
    firm = ends and exact and not preceded and not (comma and text.name_before(first) < first)
    in_order = all(a < b for a, b in pairwise(places))
    return Span(first, longer, [Fit(bearer, form, exact, firm)], in_order, range(first, last + 1 if plain else first))


def _coupled(text: Text, bearer: Bearer, hits: Sequence[_Hit]) -> Span | None:
    """ "Viktor and Ana Orvel" gives the whole of his name too."""
    given, words = hits[0], text.words
    other = given.last + (1 if text.after(given.last) == " & " else 2)
    if given.places != (0,) or other >= len(words):
        return None
    if not ((other == given.last + 1 or words[other - 1].key in _AND) and text.seems_a_name(other)):
        return None
    ends = (hit for hit in hits if not bearer.shape.surnames.isdisjoint(hit.places))
    surname = next((hit for hit in ends if text.name_before(hit.first) <= other < hit.first), None)
    return Span(given.first, surname.last, [Fit(bearer, Form.NAME, exact=False)]) if surname else None


def _alone(text: Text, bearer: Bearer, hit: _Hit) -> Span | None:
    word, shape = text.words[hit.first], bearer.shape
    if len(shape.parts) < 2 or (word.lower and not bearer.protected):
        return None
    if not shape.surnames.isdisjoint(hit.places):
        return Span(hit.first, hit.last, [Fit(bearer, Form.SURNAME)])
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
            if taken or bridges or (one_word and not any(fit.bearer.protected for fit in span.fits)):
                continue
            every = (*met, span)
            fits = [replace(fit, exact=False, firm=False) for each in every for fit in each.fits]
            tangled = not one_word or any(each.tangled for each in met)
            first, last = min(each.first for each in every), max(each.last for each in every)
            span = Span(first, last, fits, own=max((each.own for each in every), key=len), tangled=tangled)
        holding.update(dict.fromkeys(range(span.first, span.last + 1), span))
    return sorted({id(each): each for each in holding.values()}.values(), key=lambda each: each.first)


def find_spans(written: str, bearers: Sequence[Bearer]) -> list[Span]:
    """In the order of the text. They do not overlap, but for those in one address that has escapes."""
    text, found = Text(written), list[Span | None]()
    for bearer, hits in _hits(text, bearers).items():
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
        if span.first and (before := text.words[span.first - 1].key) in SEX_OF_TITLE:
            span.title = before
    return spans
