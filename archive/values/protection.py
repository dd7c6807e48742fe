"""Find protected names in text, whatever their case, accents or punctuation, and withhold them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from .wording import fold

WITHHELD_NAME = "[name withheld]"

# Parts of surnames that are ordinary words, or belong to a great many people.
_PARTICLES = re.compile("abu|ben|bin|das|del|della|den|der|dos|ibn|las|los|mac|san|ten|ter|the|van|von")
# Letters with their accents. An apostrophe stays inside a word (O’Dell), unless a possessive s follows it.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0dff\u00ad\u200c\u200d])"
_WORD = re.compile(rf"{_LETTER}+(?:['’ʼ](?![sS]\b){_LETTER}+)*")
_BETWEEN_PARTS = re.compile(r"[\s.\-‐‑_]*")


def _joins_its_neighbours(word: str) -> bool:
    """Whether the script leaves out spaces, or writes particles onto a name, so that whole words cannot be matched."""
    scripts = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "ARABIC", "HEBREW")
    return unicodedata.name(word[0], "").startswith(scripts)


@dataclass(frozen=True, slots=True)
class Protection:
    """The spellings of some protected names, ready for matching. False if there are none."""

    spellings: tuple[tuple[str, ...], ...] = ()
    # The words that give someone away alone: every word after the first, or those before a comma.
    telling: frozenset[str] = frozenset()

    @classmethod
    def of(cls, spellings: Iterable[str]) -> "Protection":
        whole, telling = [], set()
        for spelling in spellings:
            family, comma, given = spelling.partition(",")
            if not (words := fold(f"{given} {family}").split()):
                continue
            whole.append(tuple(words))
            surnames = fold(family).split() if comma else words[1:] or words
            telling |= {word for word in surnames[:-1] if len(word) > 2 and not _PARTICLES.fullmatch(word)}
            telling |= {word for word in surnames[-1:] if len(word) > 1}
            telling |= {"".join(words), "".join(reversed(words))}
        return cls(tuple(whole), frozenset(telling))

    def __bool__(self) -> bool:
        return bool(self.spellings)

    def _tells(self, written: str) -> bool:
        # "d’Orvel" is tried whole and in its parts.
        forms = {fold(written).replace(" ", ""), *(fold(part) for part in re.split("['’ʼ]", written))}
        return any(
            form in self.telling
            or (form.endswith("s") and form[:-1] in self.telling and len(form) > 4)
            or any(name in form for name in self.telling if _joins_its_neighbours(name))
            for form in forms
        )

    def withhold(self, text: str, own_names: Sequence[str] = ()) -> str:
        """The text with each protected name replaced. `own_names` stay whole, though they share a surname with one."""
        if not self or not text:
            return text
        words = list(_WORD.finditer(text))
        folded = [fold(word[0]) for word in words]
        spared = self._spared(folded, own_names)
        parts = {word for spelling in self.spellings for word in spelling}

        def belongs(place: int, beside: int) -> bool:
            """Whether a neighbouring word, such as a given name or an initial, is part of the same name."""
            if not 0 <= place < len(words) or place in spared:
                return False
            gap = text[words[min(place, beside)].end() : words[max(place, beside)].start()]
            initial = place < beside and len(folded[place]) == 1 and gap.startswith(".")
            return bool(_BETWEEN_PARTS.fullmatch(gap)) and (folded[place] in parts or initial)

        pieces, done = [], 0
        for place, word in enumerate(words):
            if word.start() < done or place in spared or not self._tells(word[0]):
                continue
            first = last = place
            while belongs(first - 1, first) and words[first - 1].start() >= done:
                first -= 1
            while belongs(last + 1, last):
                last += 1
            pieces += [text[done : words[first].start()], WITHHELD_NAME]
            done = words[last].end()
        return "".join(pieces) + text[done:]

    def _spared(self, folded: list[str], own_names: Sequence[str]) -> set[int]:
        """The places of a person's own names, unless a protected name stands there in full."""
        own = {place for name in own_names for place in _places(folded, tuple(fold(name).split()))}
        return own - {place for spelling in self.spellings if len(spelling) > 1 for place in _places(folded, spelling)}

    def withhold_in_name(self, name: str) -> str:
        """A victim keeps their own name. Only another's, written into it in full, is withheld."""
        return name if tuple(fold(name).split()) in self.spellings else self.withhold(name, [name])

    def is_in_address(self, url: str) -> bool:
        letters = fold(unquote(url)).replace(" ", "")
        plain = re.sub(r"\d", " ", unquote(url))
        return self.withhold(plain) != plain or any(name in letters for name in self.telling if len(name) > 4)


def _places(words: list[str], wanted: tuple[str, ...]) -> list[int]:
    size = len(wanted)
    starts = (start for start in range(len(words) - size + 1) if tuple(words[start : start + size]) == wanted)
    return [start + step for start in starts for step in range(size)]
