"""Find the runs of a text's words that may be someone's name, each with everyone whom it fits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from ..spotting import is_distinctive
from .bearers import Bearer, NameState
from .words import ANCHOR_LIMIT, keys_of, words_in

# These lists are model-made. A word that is missing is taken for part of a name, so less is shown.
_TITLES = {
    "female": "mrs ms miss madam madame mme mlle sra srta senora senorita dona frau signora lady aunt sister",
    "male": "mr sir lord monsieur sr senor don herr signor uncle brother father",
    "": "dr dra doctor prof professor rev sgt sergeant capt captain lt col colonel general judge officer",
}
SEX_OF_TITLE = {title: sex for sex, titles in _TITLES.items() for title in titles.split()}
_OPENERS = re.compile(
    "a|an|the|i|and|but|or|if|as|at|by|for|from|in|of|on|to|with|when|then|later|after|before|that|dear|remembering"
    "|her|his|their|our|my|el|la|los|las|y|con|en|por|para|cuando|le|les|et|der|die|und"
)
_PARTICLES = re.compile("de|la|le|da|di|du|del|dos|los|van|von|der|den|al|el|bin|ibn|ben|بن|ابن|بنت|בן|בת")
_INSIDE_A_NAME = re.compile(r"[^\S\n]*\n?[\-‐‑_\"“”‘’«»()·・]*[^\S\n]*[\"“‘«(]?|[.+]")
_BESIDE = (" ", "-", "\u00a0")
_MOST_BETWEEN = 3
_LONGEST_PIECE = 40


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


class _Text:
    def __init__(self, text: str) -> None:
        self.text, self.words = text, words_in(text)

    def after(self, place: int) -> str:
        end = self.words[place].end
        return self.words[place + 1].gap if place + 1 < len(self.words) else self.text[end:]

    def is_initial(self, place: int) -> bool:
        word = self.words[place]
        return len(word.key) == 1 and word.capital and (self.after(place)[:1] == "." or word.key not in "ai")

    def is_quoted(self, place: int) -> bool:
        return self.words[place].gap[-1:] + self.after(place)[:1] in ("“”", '""', "()", "‘’", "«»", "''")

    def runs_on(self, place: int) -> bool:
        """Whether this word and the next can be of one name. A full stop parts them, unless it is an initial's."""
        gap = self.after(place)
        gap = gap.removeprefix(".") if self.is_initial(place) else gap
        return bool(_INSIDE_A_NAME.fullmatch(gap.replace("'", "’")))

    def seems_a_name(self, place: int) -> bool:
        word = self.words[place]
        plain = word.key in SEX_OF_TITLE or (_OPENERS.fullmatch(word.key) and not self.after(place).startswith("."))
        return word.capital and not word.in_address and not plain

    def name_before(self, place: int) -> int:
        """Where the words begin that stand before this one as if they were of the same name."""
        first = place
        while first and place - first < _MOST_BETWEEN and self.runs_on(first - 1) and self.seems_a_name(first - 1):
            first -= 1
        return first

    def name_after(self, place: int) -> int:
        """Where the name ends, if it goes on with another surname: "Juan Carlos de la Oster"."""
        for at in range(place + 1, min(place + 4, len(self.words))):
            word = self.words[at]
            if word.gap not in _BESIDE or word.key.isdigit():
                break
            if is_distinctive(word.key):
                return at if self.seems_a_name(at) else place
            if not _PARTICLES.fullmatch(word.key):
                break
        return place

    def pieces(self, known: Iterable[str]) -> Iterator[tuple[int, int, str]]:
        """Each run of words that spells one of these, written apart or together."""
        wanted = set(known)
        beginnings = {each[:length] for each in wanted for length in range(1, min(len(each), _LONGEST_PIECE))}
        for first, word in enumerate(self.words):
            keys = keys_of(word)
            yield from ((first, first, key) for key in keys if key in wanted)
            if word.in_address and len(word.key) >= ANCHOR_LIMIT and wanted.isdisjoint(keys):
                yield from ((first, first, key) for key in sorted(wanted) if len(key) > 4 and key in word.key)
            for letters in keys:
                last = first
                while letters in beginnings and last + 1 < len(self.words) and self.runs_on(last):
                    last += 1
                    if word.lower and not word.unspaced and is_distinctive(word.key):
                        break
                    yield from ((first, last, letters + k) for k in keys_of(self.words[last]) if letters + k in wanted)
                    letters += self.words[last].key


def _hits(text: _Text, bearers: Sequence[Bearer]) -> dict[Bearer, list[_Hit]]:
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


def _between(text: _Text, bearer: Bearer, before: _Hit, after: _Hit) -> tuple[bool, bool] | None:
    """Whether the two are of one name: if so, whether an unknown word parts them, and whether a comma does."""
    others = range(before.last + 1, after.first)
    onward = after.places[0] > before.places[-1]
    if not others and not onward and text.after(before.last).strip() == ",":
        return False, True
    if len(others) > _MOST_BETWEEN or not all(map(text.runs_on, range(before.last, after.first))):
        return None
    words = text.words
    unknown = [
        at for at in others if not (text.is_initial(at) or text.is_quoted(at) or _PARTICLES.fullmatch(words[at].key))
    ]
    # A script without capitals cannot show which words are names, and drafts are too many to doubt every word for.
    any_word = bearer.hidden and bearer.state != NameState.DRAFT and len(unknown) < _MOST_BETWEEN
    possible = (text.seems_a_name(at) or words[at].in_address or (any_word and words[at].uncased) for at in unknown)
    if unknown and not (onward and all(possible)):
        return None
    return bool(unknown), False


def _chain(text: _Text, bearer: Bearer, hits: Sequence[_Hit]) -> Span | None:
    """The name that begins with the first of these hits."""
    shape, words, end = bearer.shape, text.words, hits[0]
    places, unknown, comma = list(end.places), False, False
    for hit in hits[1:]:
        if hit.first > end.last + _MOST_BETWEEN + 1:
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
    by_initial = first and text.is_initial(first - 1) and text.runs_on(first - 1) and 0 not in places
    if by_initial := by_initial and shape.parts[0].startswith(words[first - 1].key):
        first -= 1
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
    exact = not unknown and longer == last and not (comma and first and words[first].gap == " ")
    firm = ends and exact and not preceded and not (comma and text.name_before(first) < first)
    return Span(first, longer, [Fit(bearer, form, exact, firm)], all(a < b for a, b in pairwise(places)))


def _alone(text: _Text, bearer: Bearer, hit: _Hit) -> Span | None:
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
    holding: dict[int, Span] = {}
    for span in sorted(by_place.values(), key=lambda each: (each.first - each.last, not each.in_order, each.first)):
        if any(fit.exact for fit in span.fits):
            span.fits = [fit for fit in span.fits if fit.exact]
        met = list({id(holding[at]): holding[at] for at in range(span.first, span.last + 1) if at in holding}.values())
        if met:
            inside = met[0].first <= span.first and span.last <= met[0].last
            alone = span.first == span.last and not any(fit.bearer.protected for fit in span.fits)
            if alone or (any(fit.exact for fit in met[0].fits) if inside else not span.in_order):
                continue
            fits = [replace(fit, exact=False, firm=False) for each in (*met, span) for fit in each.fits]
            span = Span(min(each.first for each in (*met, span)), max(each.last for each in (*met, span)), fits)
        holding.update(dict.fromkeys(range(span.first, span.last + 1), span))
    return sorted({id(each): each for each in holding.values()}.values(), key=lambda each: each.first)


def find_spans(written: str, bearers: Sequence[Bearer]) -> list[Span]:
    """In the order of the text. They do not overlap, but for those in one address that has escapes."""
    text, found = _Text(written), list[Span | None]()
    for bearer, hits in _hits(text, bearers).items():
        taken = -1
        for at, hit in enumerate(hits):
            chain = _chain(text, bearer, hits[at : at + 16]) if hit.first > taken or hit is hits[0] else None
            taken = chain.last if chain and chain.in_order else taken
            found += [chain, _alone(text, bearer, hit)]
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
