"""How alike two whole names are, and the words under which a name is indexed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .customs import PARTICLES, names_in_full
from .gibberish import is_odd
from .parts import MOST_WORDS, Pairing, Parts, main_places, pair_words, parts_of, split_compounds, written_words
from .phonetics import faint_likeness, sound_key
from .scripts import Writing, script_of

# Where a word stands in a person's names. A word may be both.
FIRST, LAST = 1, 2
# What follows these tells where someone was from, or what they were called.
_EPITHETS = frozenset({"of", "the"})
# What one word alone must earn, where there is reason to doubt it: in another script, and in its own.
_LEAST_WHEN_WARY, _LEAST_WHEN_ODD = 0.88, 0.76
_LEAST_WHEN_ALL_ODD, _LEAST_WITHOUT_VOWELS = 0.68, 0.76
# Beside a word that earns this much, one this alike is not held against a name, which then needs only so much in all.
_FIRM, FAINT, _LEAST_WHEN_FAINT = 0.7, 0.3, 0.42
# A comparison across scripts could add little to this.
_ENOUGH_IN_OWN_SCRIPT = 0.86


class Fit(NamedTuple):
    score: float
    # The name has all the letters that were asked for, however they are spaced.
    exact: bool
    # It is closer than chance would bring it.
    likely: bool


def credit(likeness: float) -> float:
    """What a pairing is worth. Half alike is what unrelated words often are."""
    return (likeness - 0.45) / 0.55


def faint_credit(likeness: float) -> float:
    return 0.3 * min(likeness, 0.55)


@lru_cache(maxsize=20_000)
def weight(word: str) -> float:
    if word in PARTICLES:
        return 0.2
    return 0.4 if len(word) == 1 and word < "\u0530" else 0.7 + 0.1 * min(5, len(sound_key(word)))


def _faint_pair(
    wanted: Parts, name: Parts, credits: dict[int, float], spare: list[int]
) -> tuple[int, int, float] | None:
    """The places of two words that are only faintly alike, and what that is worth, if the rest of the name agrees.

    A change of script can leave little of a word, above all of one with silent letters.
    """
    if wanted.script is name.script or not spare or len(wanted.main) < 2:
        return None
    doubtful = [place for place in wanted.main if place not in credits]
    if len(doubtful) != 1 or max(credits.values()) < _FIRM:
        return None
    place = doubtful[0]
    others = [each for each in spare if (each == name.main[0]) == (place == wanted.main[0])]
    alike, other = max(
        ((faint_likeness(wanted.words[place], name.words[each]), each) for each in others), default=(0, 0)
    )
    return (place, other, faint_credit(alike)) if alike >= FAINT else None


def _is_firm(wanted: Parts, credits: dict[int, float]) -> bool:
    """Every word has some partner, and one of several has a close one."""
    if len(wanted.main) < 2 or not credits.keys() >= set(wanted.main):
        return False
    if any(credits[place] < 0.5 and is_odd(wanted.words[place]) for place in wanted.main):
        return False
    return any(credits[place] >= _FIRM + 0.15 * is_odd(wanted.words[place]) for place in wanted.main)


def _least(
    wanted: Parts, name: Parts, pairings: list[Pairing], credits: dict[int, float], *, whole: bool, wary: bool
) -> float:
    """The share that a name must earn to be closer than chance would bring it."""
    # Two words that are somewhat alike seldom meet by chance. One word must be closer, the more so if it is short.
    heard = sum(len(sound_key(each.first.text)) for each in pairings)
    loose = wanted.script is not name.script and Writing.SYLLABLES in (wanted.script.writing, name.script.writing)
    several = sum(each.first.text not in PARTICLES for each in pairings) > 1
    least = (0.48 if loose else 0.58) if several else max(0.56, 0.78 - 0.04 * heard)
    if whole and len(wanted.main) > 1 and min(each.likeness for each in pairings) >= 0.85:
        least = min(least, 0.55)  # The whole of a shorter name.
    across = wanted.script is not name.script
    if len(wanted.words) == 1 and (wary or is_odd(wanted.words[0])):
        # Five consonants or more seldom agree by chance.
        least = max(least, (_LEAST_WHEN_WARY if across else _LEAST_WHEN_ODD) - 0.1 * (heard > 4))
    elif len(wanted.words) == 1 and across and name.script.writing is Writing.CONSONANTS and len(name.main) > 1:
        # Without their vowels, the many words of an archive's full names sound like almost anything.
        least = max(least, _LEAST_WITHOUT_VOWELS - 0.1 * (heard > 4))
    elif across and not wary and _is_firm(wanted, credits):
        least = min(least, _LEAST_WHEN_FAINT)
    elif len(wanted.main) > 1 and all(is_odd(wanted.words[place]) for place in wanted.main):
        least = max(least, _LEAST_WHEN_ALL_ODD)
    return least


def fit(wanted: Parts, name: Parts, *, wary: bool = False) -> Fit:
    """How well a name answers a search, from 0 to 1. Words that were not asked for count little against it."""
    if wanted.words and wanted.words == name.words:
        return Fit(1, True, True)
    if not (pairings := pair_words(wanted, name)):
        return Fit(0, False, False)
    credits = {place: credit(each.likeness) for each in pairings for place in range(each.first.start, each.first.end)}
    used = {place for each in pairings for place in range(each.second.start, each.second.end)}
    spare = [place for place in name.main if place not in used]
    if faint := _faint_pair(wanted, name, credits, spare):
        credits[faint[0]] = faint[2]
        spare.remove(faint[1])
    earned = possible = 0.0
    for place, word in enumerate(wanted.words):
        share = weight(word)
        if place not in credits and place not in wanted.main:
            share *= 0.1 if len(word) <= 2 else 0.6
        elif place not in credits and not _EPITHETS.isdisjoint(wanted.words[1:place]):
            share *= 0.2
        elif place not in credits and not spare:
            # The name is shorter than the search, and does not contradict it.
            share *= 0.2 if wanted.main[0] < place < wanted.main[-1] else 0.4
        earned += share * credits.get(place, 0)
        possible += share
    ends = (name.main[0], name.main[-1])
    loss = min(0.16, sum(0.08 if place in ends else 0.01 for place in spare))
    starts = [each.second.start for each in pairings if each.first.text not in PARTICLES]
    if turns := sum(one > other for one, other in pairwise(starts)):
        # The family name moved to the other end is the same name. Any other order may be a relative's.
        loss += 0.04 if turns == 1 and starts[-1] < starts[0] else 0.1
    exact = not faint and len(credits) == len(wanted.words) and all(each.likeness == 1 for each in pairings)
    least = _least(wanted, name, pairings, credits, whole=not spare, wary=wary)
    return Fit(earned / possible * (1 - loss), exact, earned / possible >= least)


def best_fit(wanted: Parts, names: Sequence[str]) -> Fit:
    """The fit of a person's best name, or of two together: a birth name is often recorded as a family name alone."""
    scripts = [script_of("".join(written_words(name))) for name in names]
    fits = [fit(wanted, parts_of(name)) for name, script in zip(names, scripts, strict=True) if script is wanted.script]
    # Almost any word sounds like something in another script. That says little if we can see it spelled in its own.
    wary = bool(fits)
    if not any(each.likely and each.score >= _ENOUGH_IN_OWN_SCRIPT for each in fits):
        others = (name for name, script in zip(names, scripts, strict=True) if script is not wanted.script)
        fits += [fit(wanted, parts_of(name), wary=wary) for name in others]
    for name, script in zip(names[1:], scripts[1:], strict=True):
        if script is scripts[0] and len(wanted.main) > 1:
            together = fit(wanted, parts_of(" ".join(dict.fromkeys(written_words(f"{names[0]} {name}")))))
            fits.append(together._replace(score=0.97 * together.score))
    score = max((each.score for each in fits if each.likely), default=0)
    return Fit(score, any(each.exact for each in fits), score > 0)


def name_likeness(first: str, second: str) -> float:
    """How alike two names are, from 0 to 1, in any scripts and either way round.

    Only the same words in the same order give 1. From about 0.8 they may well be spellings of one name, or the names of
    close relatives; below 0.6 they are unlike.
    """
    one, other = parts_of(min(first, second)), parts_of(max(first, second))
    return (fit(one, other).score + fit(other, one).score) / 2


def name_keys(name: str) -> frozenset[str]:
    """Keys that other spellings of the name are likely to share, in any order, spacing or script.

    A key that starts "=" is the name's own letters. One that starts "~" is how the whole name, or its first and last
    words, sound: many other names share those, so confirm with `name_likeness` where both names are at hand.
    """
    parts = parts_of(name)
    if not parts.words:
        return frozenset()
    main = [parts.words[place] for place in parts.main]
    keys = {"=" + "".join(parts.words), "=" + "".join(sorted(main))}
    for words in (main, main[:1] + main[1:][-1:]):
        keys.add("~" + " ".join(sorted(map(sound_key, words))))
    return frozenset(keys)


def standings(names: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The words by which a person with these names is found.

    Each comes with where it stands, and with the number of main words in the shortest name that has it.
    """
    found: dict[str, tuple[int, int]] = {}
    for name in names:
        written = written_words(name)
        words = split_compounds(written)
        if "'" in name or "’" in name:
            # "D'Arcy" is found as "darcy" and as "d arcy".
            written += written_words(name.replace("'", " ").replace("’", " "))
        places = dict.fromkeys((*written, *words, *names_in_full(name, written)), 0)
        if main := main_places(words):
            places[words[main[0]]] |= FIRST
            places[words[main[-1]]] |= LAST
        size = min(len(main), MOST_WORDS)
        for word, place in places.items():
            before = found.get(word)
            found[word] = (place | before[0], min(size, before[1])) if before else (place, size)
    return found


def index_words(names: Iterable[str]) -> dict[str, int]:
    """The same words, each with where it stands."""
    return {word: place for word, (place, _size) in standings(names).items()}


def spelling_that_fits(query: str, shown: str, names: Sequence[str]) -> str:
    """Which of a person's names a search found them by. It is the one that is `shown`, unless another fits better."""
    if len(names) < 2 or not (wanted := parts_of(query)).words:
        return shown

    def begun(name: str) -> int:
        own = standings([name])
        return sum(any(each.startswith(word) for each in own) for word in wanted.words)

    counts = {name: begun(name) for name in dict.fromkeys((shown, *names))}
    best = [name for name, count in counts.items() if count == max(counts.values())]
    if len(best) == 1 or counts[best[0]] == len(wanted.words):
        return best[0]
    return max(best, key=lambda name: fit(wanted, parts_of(name)).score)
