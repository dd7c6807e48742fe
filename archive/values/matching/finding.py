"""Find the people whose names are like a given one, in an index of words.

Three steps, each dearer and narrower than the last: the words that are like those asked for, the people who have most
of them, and then those people's whole names.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple, Protocol

from .customs import CUSTOMARY_SPELLINGS, PARTICLES, other_forms
from .names import FIRST, LAST, best_fit, credit, weight
from .parts import Parts, Span, parts_of
from .scripts import ARABIC, CYRILLIC, GREEK, HEBREW, LATIN
from .sounds import keys_one_step_from, possible_keys, rough_likeness, spoken, word_likeness

# How many words are heard out for each word asked for, and how many of those are followed up.
_HEARD, _FOLLOWED = 120, 40
# How many people are weighed by their words, unless even the rarest word has more, and how many by their whole names.
_WEIGHED, _COMPARED = 2500, 60
_LEAST_WORD = 0.66
# A name this far behind the best is noise beside it.
_BEHIND, _BEHIND_IN_WORDS = 0.25, 0.72

_LETTERS = {
    LATIN: "abcdefghijklmnopqrstuvwxyz",
    CYRILLIC: "абвгдежзиіклмнопрстуфхцчшщъыьэюяє",
    GREEK: "αβγδεζηθικλμνξοπρστυφχψω",
    ARABIC: "ابتثجحخدذرزسشصضطظعغفقكلمنهويپچژگ",
    HEBREW: "אבגדהוזחטיכלמנסעפצקרשת",
}


class Index(Protocol):
    def words(self, keys: Collection[str], spellings: Collection[str]) -> Iterable[str]:
        """The words that have one of these sound keys or spellings."""

    def counts(self, words: Collection[str]) -> Mapping[str, int]:
        """How many people have each."""

    def holders(self, seeds: Collection[str], words: Collection[str]) -> Iterable[tuple[str, str, int]]:
        """For each person who has one of the seeds, a row for each of the words that they have, with its place."""

    def names(self, people: Collection[str]) -> Mapping[str, Sequence[str]]: ...


class Hit(NamedTuple):
    person: str
    score: float
    exact: bool


@dataclass(frozen=True, slots=True)
class _Lead:
    """The index's words that are like one span of the search, with how alike each is."""

    span: Span
    words: dict[str, float]


def slips(word: str) -> set[str]:
    """Every spelling with one letter wrong, added, missing or swapped."""
    if not 3 <= len(word) <= 20:
        return set()
    letters = ("", *_LETTERS.get(spoken(word).script, ""))
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    return {start + rest[1:2] + rest[:1] + rest[2:] for start, rest in cuts} | {
        start + letter + rest[skip:] for start, rest in cuts for letter in letters for skip in (0, 1)
    }


def _pieces(word: str) -> set[str]:
    """The words that this one may be made of, if it was written without spaces."""
    least = 3 if word < "\u3040" else 2
    if len(word) < 2 * least:
        return set()
    return {word[start:end] for start in range(len(word)) for end in range(start + least, len(word) + 1)} - {word}


def _lead(index: Index, span: Span, most: int, *, thorough: bool) -> _Lead:
    word, single = span.text, span.end - span.start == 1
    keys = set(possible_keys(word)[: None if single else 6])
    spellings = {word.replace(" ", "")}
    if single:
        if len(key := spoken(word).key) >= (3 if thorough else 5):
            keys |= keys_one_step_from(key)
        keys.add("L" + key)  # With an article.
        spellings |= slips(word) | other_forms(word) | set(CUSTOMARY_SPELLINGS.get(word, ()))
        spellings |= {each for each, latin in CUSTOMARY_SPELLINGS.items() if word in latin}
    found, heard = set(index.words(keys, spellings)), spoken(word)
    chosen = nlargest(most, sorted(found), key=lambda each: rough_likeness(heard, spoken(each)))
    alike = {each: word_likeness(word, each) for each in {*chosen, *(found & spellings)}}
    best = nlargest(_FOLLOWED, sorted(alike), key=alike.__getitem__)
    words = {each: alike[each] for each in best if alike[each] >= (_LEAST_WORD if single else 0.82)}
    if single and thorough and len(word) >= 8:
        # Another script may write it as two words.
        for half in (each for cut in range(4, len(word) - 3) for each in (word[:cut], word[cut:])):
            words |= {
                each: _LEAST_WORD
                for each in index.words([spoken(half).key], ())
                if each not in words and word_likeness(half, each) >= 0.88
            }
    return _Lead(span, words)


def _unjoined(index: Index, wanted: Parts) -> list[str]:
    """The search with a word that the index lacks cut into the fewest words that it has, where that can be done."""
    pieces = {piece for word in wanted.words for piece in _pieces(word)}
    known = set(index.words((), {*pieces, *wanted.words})) | PARTICLES if pieces else set(wanted.words)
    words = []
    for word in wanted.words:
        ways: dict[int, list[str]] = {0: []}
        for end in range(1, len(word) + 1):
            if found := [[*way, word[start:end]] for start, way in ways.items() if word[start:end] in known]:
                ways[end] = min(found, key=len)
        words += ways.get(len(word), [word])
    return words


def _seeds(leads: Sequence[_Lead], counts: Mapping[str, int]) -> set[str]:
    """The words whose holders are weighed: the rarest and closest first, for they say most."""
    close = [{word for word, alike in each.words.items() if alike >= max(each.words.values()) - 0.08} for each in leads]
    singles = [words for words, each in zip(close, leads, strict=True) if each.span.end - each.span.start == 1]
    seeds = set(min(singles or close, key=lambda words: sum(counts[word] for word in words)))
    room = _WEIGHED
    costs = {word: (counts[word] + 3) / credit(alike) ** 6 for each in leads for word, alike in each.words.items()}
    for word in sorted(costs.keys() - seeds, key=lambda each: (costs[each], each)):
        if counts[word] <= room:
            seeds.add(word)
            room -= counts[word]
    return seeds


def _likeliest(index: Index, wanted: Parts, *, thorough: bool) -> list[str]:
    spans = [each for each in wanted.singles if each.start in wanted.main and weight(each.text) != 0.4]
    # A long name has other words to be found by, so each needs less of a hearing.
    most = 3 * _HEARD if thorough else _HEARD if len(wanted.main) <= 3 else _HEARD // 3
    leads = [_lead(index, span, most, thorough=thorough) for span in (*spans, *wanted.joined)]
    counts = defaultdict(int, index.counts({word for each in leads for word in each.words}))
    if not (leads := [each for each in leads if each.words]):
        return []
    # For each word of the index: the places in the search that it answers, what that is worth, and at which end.
    answers = defaultdict(list)
    for lead in leads:
        for place in range(lead.span.start, lead.span.end):
            end = FIRST * (place == wanted.main[0]) | LAST * (place == wanted.main[-1])
            for word, alike in lead.words.items():
                rarity = 1 + 0.4 / (1 + counts[word]) ** 0.3
                answers[word].append((place, weight(wanted.words[place]) * credit(alike) * rarity, end))
    worth: defaultdict[str, list[float]] = defaultdict(lambda: [0.0] * len(wanted.words))
    asked, spelled = {each.text for each in spans}, Counter[str]()
    for person, word, stands in index.holders(_seeds(leads, counts), answers):
        earned = worth[person]
        spelled[person] += word in asked
        for place, value, end in answers[word]:
            earned[place] = max(earned[place], value if stands & end or stands == end else 0.85 * value)
    chosen = []
    # However many have the very words, those who spell them otherwise get their turn.
    for same in (True, False):
        among = (each for each in worth.items() if (spelled[each[0]] == len(asked)) == same)
        best = nlargest(_COMPARED, ((sum(earned), person) for person, earned in among))
        least = 0 if thorough or not best else _BEHIND_IN_WORDS * best[0][0]
        chosen += [person for place, (total, person) in enumerate(best) if place < 20 or total >= least]
    return chosen


def find(index: Index, query: str, *, behind: float = _BEHIND) -> list[Hit]:
    """The people with a name like this one, best first."""
    wanted = parts_of(query)
    if not any(map(str.isalpha, "".join(wanted.words))):
        return []
    hits: dict[str, Hit] = {}

    def look(parts: Parts, *, thorough: bool) -> None:
        fresh = [person for person in _likeliest(index, parts, thorough=thorough) if person not in hits]
        hits.update({person: Hit(person, *best_fit(wanted, names)[:2]) for person, names in index.names(fresh).items()})

    def best() -> float:
        return max((each.score for each in hits.values()), default=0)

    look(wanted, thorough=False)
    if best() < 0.9 and (words := _unjoined(index, wanted)) != list(wanted.words):
        look(parts_of(" ".join(words)), thorough=False)
    if best() < 0.78:
        look(wanted, thorough=True)
    least = max(0.01, best() - behind)
    return sorted(
        (each for each in hits.values() if each.exact or each.score >= least),
        key=lambda each: (not each.exact, -each.score, each.person),
    )
