"""The forms in which a name may stand in a text, and finding any number of them in one pass."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from archive.values.words.text import fold

# Parts of surnames that are ordinary words, or belong to a great many people.
_PARTICLES = re.compile("abu|ben|bin|das|del|della|den|der|dos|ibn|las|los|mac|san|ten|ter|the|van|von")
# These leave out spaces, or write particles onto a name, so that whole words cannot be matched.
JOINING = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "ARABIC", "HEBREW")


def squeeze(text: str) -> str:
    """The text folded, with no spaces: the form in which names are looked for."""
    return fold(text).replace(" ", "")


def is_in(scripts: tuple[str, ...], word: str) -> bool:
    return not word.isascii() and unicodedata.name(word[0], "").startswith(scripts)


def is_distinctive(word: str) -> bool:
    return len(word) > 2 and not _PARTICLES.fullmatch(word) and not word.isdigit()


def _words_in_order(spelling: str) -> list[str]:
    family, _comma, given = spelling.partition(",")
    return fold(f"{given} {family}").split()


def whole_forms(spelling: str) -> set[str]:
    """A name in full, also with its last word first."""
    words = _words_in_order(spelling)
    return {"".join(each) for each in (words, words[-1:] + words[:-1], words[::-1]) if len("".join(each)) > 1}


def in_order(spelling: str) -> str:
    return "".join(_words_in_order(spelling))


def ends_forms(spelling: str) -> set[str]:
    """Its first and last words alone."""
    words = _words_in_order(spelling)
    return whole_forms(f"{words[0]} {words[-1]}") if len(words) > 1 and is_distinctive(words[-1]) else set()


class Phrases:
    """Squeezed names, any number of which are looked for in one pass."""

    def __init__(self, forms: Iterable[str] = ()) -> None:
        self.forms = frozenset(forms)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for form in self.forms:
            self._by_start[form[:2]].append(form)

    def _at(self, letters: str, start: int) -> list[str]:
        return [form for form in self._by_start.get(letters[start : start + 2], ()) if letters.startswith(form, start)]

    def inside(self, letters: str, shortest: int = 0) -> bool:
        return any(len(form) >= shortest for start in range(len(letters)) for form in self._at(letters, start))

    def among(self, words: Sequence[str]) -> Iterator[range]:
        """The places of each run of these squeezed words that spells a name."""
        if not self.forms:
            return
        letters, ends = "".join(words), list(accumulate(map(len, words)))
        for first, word in enumerate(words):
            joining, begin = is_in(JOINING, word), ends[first] - len(word)
            for start in range(begin, ends[first] if joining else begin + bool(word)):
                for form in self._at(letters, start):
                    last = next(place for place in range(first, len(words)) if ends[place] >= start + len(form))
                    if joining or letters[start + len(form) : ends[last]] in ("", "s" * (len(form) > 4)):
                        yield range(first, last + 1)
