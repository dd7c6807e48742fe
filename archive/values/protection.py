"""Find names that must not be shown in text, whatever their case, accents or punctuation, and withhold them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from urllib.parse import unquote

from .wording import fold

WITHHELD_NAME = "[name withheld]"

# Parts of surnames that are ordinary words, or belong to a great many people.
_PARTICLES = re.compile("abu|ben|bin|das|del|della|den|der|dos|ibn|las|los|mac|san|ten|ter|the|van|von")
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0xFE30)) if unicodedata.category(mark)[0] == "M")
# Letters with their accents. An apostrophe stays inside a word (O’Dell), unless a possessive s follows it.
_LETTER = rf"(?:[^\W\d_]|[{_MARKS}\u00ad\u200c\u200d])"
_WORD = re.compile(rf"{_LETTER}+(?:['’ʼ](?![sS]\b){_LETTER}+)*|\d+")
_BETWEEN_PARTS = re.compile(r"[\s.\-‐‑_]*")
# These leave out spaces, or write particles onto a name, so that whole words cannot be matched.
_JOINING = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "ARABIC", "HEBREW")
# These change a name's ending with its place in the sentence.
_INFLECTING = ("CYRILLIC", "GREEK")


def squeeze(text: str) -> str:
    """The text folded, with no spaces: the form in which names are looked for."""
    return fold(text).replace(" ", "")


_squeeze_word = lru_cache(maxsize=8192)(squeeze)


def _is_in(scripts: tuple[str, ...], word: str) -> bool:
    return not word.isascii() and unicodedata.name(word[0], "").startswith(scripts)


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 4 and _is_in(_INFLECTING, word) else word


def _words_in_order(spelling: str) -> list[str]:
    family, _comma, given = spelling.partition(",")
    return fold(f"{given} {family}").split()


def _is_distinctive(word: str) -> bool:
    return len(word) > 2 and not _PARTICLES.fullmatch(word) and not word.isdigit()


def whole_forms(spelling: str) -> set[str]:
    """A name in full, also with its last word first."""
    words = _words_in_order(spelling)
    return {"".join(each) for each in (words, words[-1:] + words[:-1], words[::-1]) if len("".join(each)) > 1}


def short_forms(spelling: str) -> set[str]:
    """A name in full, and its first word with any one of the others."""
    words = _words_in_order(spelling)
    pairs = (whole_forms(f"{words[0]} {word}") for word in words[1:] if _is_distinctive(word))
    return whole_forms(spelling).union(*pairs)


def _telling_words(spelling: str) -> set[str]:
    """The words that give someone away alone: every word after the first, or those before a comma."""
    family, comma, _given = spelling.partition(",")
    words = fold(family).split()
    surnames = words if comma else words[1:] or words
    return {
        *filter(_is_distinctive, surnames),
        *(word for word in surnames[-1:] if len(word) > 1 and not word.isdigit()),
    }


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
            joining, begin = _is_in(_JOINING, word), ends[first] - len(word)
            for start in range(begin, ends[first] if joining else begin + bool(word)):
                for form in self._at(letters, start):
                    last = next(place for place in range(first, len(words)) if ends[place] >= start + len(form))
                    if joining or letters[start + len(form) : ends[last]] in ("", "s" * (len(form) > 4)):
                        yield range(first, last + 1)


@dataclass(frozen=True, slots=True)
class Protection:
    """The names that some text must not show, ready for matching. False if there are none."""

    protected: Phrases = Phrases()  # noqa: RUF009
    parts: frozenset[str] = frozenset()  # Every word of the protected names.
    telling: frozenset[str] = frozenset()
    # Of people who are out of view. Their surname alone is left, for it is their family's too.
    kept_back: Phrases = Phrases()  # noqa: RUF009
    # Of people remembered here, who keep their names though they share words with the others.
    spared: Phrases = Phrases()  # noqa: RUF009

    @classmethod
    def of(cls, spellings: Iterable[str], kept_back: Phrases = Phrases(), spared: Phrases = Phrases()) -> "Protection":  # noqa: B008
        spellings = list(spellings)
        return cls(
            Phrases(form for each in spellings for form in whole_forms(each)),
            frozenset(word for each in spellings for word in fold(each).split()),
            frozenset(word for each in spellings for word in _telling_words(each)),
            kept_back,
            spared,
        )

    def __bool__(self) -> bool:
        return bool(self.protected.forms or self.kept_back.forms)

    def traces(self) -> set[str]:
        """Any text that this would change holds one of these, once it is squeezed."""
        return {*self.protected.forms, *self.kept_back.forms, *map(_stem, self.telling)}

    def protects(self, name: str) -> bool:
        """Whether this is one of the protected names, in full."""
        return not self.protected.forms.isdisjoint(whole_forms(name))

    def shares_a_surname(self, name: str) -> bool:
        return any(map(self._tells, _WORD.findall(name)))

    def _tells(self, written: str) -> bool:
        if not self.telling:
            return False
        # "d’Orvel" is tried whole and in its parts.
        forms = {_squeeze_word(written), *map(_squeeze_word, re.split("['’ʼ]", written))}
        return any(
            form == name
            or (form == f"{name}s" and len(form) > 4)
            or (name in form and _is_in(_JOINING, name))
            or (form.startswith(_stem(name)) and _is_in(_INFLECTING, name) and 3 < len(name) >= len(form) - 3)
            for form in forms
            for name in self.telling
        )

    def withhold(self, text: str, own_names: Sequence[str] = ()) -> str:
        """The text with each such name replaced. `own_names` stay whole, unless one is protected in full."""
        if not self or not text:
            return text
        words = list(_WORD.finditer(text))
        keys = [_squeeze_word(word[0]) for word in words]
        own = Phrases(form for name in own_names for form in whole_forms(name))
        spared = {place for names in (own, self.spared) for run in names.among(keys) for place in run}
        runs = [run for run in self.protected.among(keys) if len(run) > 1 or keys[run[0]] not in self.telling]
        spared.difference_update(*runs)
        runs += [run for run in self.kept_back.among(keys) if not spared.issuperset(run)]
        runs += [range(at, at + 1) for at, word in enumerate(words) if at not in spared and self._tells(word[0])]

        def belongs(place: int, beside: int) -> bool:
            """Whether a neighbouring word, such as a given name or an initial, is part of the same name."""
            if not 0 <= place < len(words) or place in spared:
                return False
            gap = text[words[min(place, beside)].end() : words[max(place, beside)].start()]
            initial = place < beside and len(keys[place]) == 1 and keys[place].isalpha() and gap.startswith(".")
            return bool(_BETWEEN_PARTS.fullmatch(gap)) and (keys[place] in self.parts or initial)

        pieces, done = [], 0
        for run in sorted(runs, key=lambda each: each.start):
            first, last = run[0], run[-1]
            while belongs(first - 1, first) and words[first - 1].start() >= done:
                first -= 1
            while belongs(last + 1, last):
                last += 1
            if words[first].start() >= done:
                pieces += [text[done : words[first].start()], WITHHELD_NAME]
            done = max(done, words[last].end())
        return "".join(pieces) + text[done:]

    def is_in_address(self, url: str) -> bool:
        plain = unquote(url)
        letters = squeeze(plain)
        return (
            self.withhold(plain) != plain
            or any(name in letters for name in self.telling if len(name) > 4)
            or self.protected.inside(letters, 5)
            or self.kept_back.inside(letters, 8)
        )
