"""Find names that must not be shown in text, whatever their case, accents or punctuation, and withhold them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

from .spotting import JOINING, Phrases, is_distinctive, is_in, squeeze, sure_forms, unsure_forms, whole_forms
from .wording import fold

WITHHELD_NAME = "[name withheld]"

_MARKS = "".join(mark for mark in map(chr, range(0x300, 0xFE30)) if unicodedata.category(mark)[0] == "M")
# Letters with their accents. An apostrophe stays inside a word (O’Dell), unless a possessive s follows it.
_LETTER = rf"(?:[^\W\d_]|[{_MARKS}\u00ad\u200c\u200d])"
_WORD = re.compile(rf"{_LETTER}+(?:['’ʼ](?![sS]\b){_LETTER}+)*|\d+")
_BETWEEN_PARTS = re.compile(r"[\s.\-‐‑_]*")
_INSIDE_A_NAME = re.compile(r"[\s\-‐‑\"“”()]*")
# An address, a hashtag, or words run together like a file's name.
_RUN_TOGETHER = re.compile(r"(?<!\S)(?=\S*?(?:://|www\.|%[0-9A-Fa-f]{2}|[#@]\w|[a-z][A-Z][a-z]+[A-Z]))\S+")
# These change a name's ending with its place in the sentence.
_INFLECTING = ("CYRILLIC", "GREEK")

_squeeze_word = lru_cache(maxsize=8192)(squeeze)


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 4 and is_in(_INFLECTING, word) else word


def _telling_words(spelling: str) -> set[str]:
    """The words that give someone away alone: every word after the first, or those before a comma."""
    family, comma, _given = spelling.partition(",")
    words = fold(family).split()
    surnames = words if comma else words[1:] or words
    return {
        *filter(is_distinctive, surnames),
        *(word for word in surnames[-1:] if len(word) > 1 and not word.isdigit()),
    }


class _Text:
    """A text and its words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = list(_WORD.finditer(text))
        self.keys = [_squeeze_word(word[0]) for word in self.words]

    def gap_after(self, place: int) -> str:
        return self.text[
            self.words[place].end() : self.words[place + 1].start() if place + 1 < len(self.words) else None
        ]

    def is_initial(self, place: int) -> bool:
        return len(self.keys[place]) == 1 and self.keys[place].isalpha() and self.gap_after(place).startswith(".")

    def written_as_names(self, names: Phrases) -> Iterator[range]:
        """Only where nothing parts the words: "Orvel, Nessa's son" does not name Nessa Orvel."""
        for run in names.among(self.keys):
            gaps = (self.gap_after(at).removeprefix("." * (len(self.keys[at]) < 3)) for at in run[:-1])
            if all(map(_INSIDE_A_NAME.fullmatch, gaps)):
                yield run

    def with_insertions(self, names: Phrases) -> Iterator[range]:
        """Also with an initial, or a nickname in quotes or brackets, between the words."""
        yield from names.among(self.keys)
        plain = [
            at
            for at, word in enumerate(self.words)
            if not (
                self.is_initial(at)
                or self.text[word.start() - 1 : word.start()] + self.gap_after(at)[:1] in ("“”", '""', "()", "‘’", "«»")
            )
        ]
        if len(plain) < len(self.words):
            for run in names.among([self.keys[at] for at in plain]):
                yield range(plain[run[0]], plain[run[-1]] + 1)

    def standing_alone(self, names: Phrases) -> Iterator[range]:
        """Only with a capital, and with no further name after it. A script without capitals cannot show that."""
        for run in names.among(self.keys):
            goes_on = run.stop < len(self.words) and self.gap_after(run[-1]) in (" ", "-")
            following = range(run.stop, min(run.stop + 3, len(self.words))) if goes_on else ()
            # "Juan Carlos de la Oster" goes on too.
            surname = next((at for at in following if is_distinctive(self.keys[at])), None)
            if self.words[run[0]][0][0].isupper() and not (surname and self.words[surname][0][0].isupper()):
                yield run


@dataclass(frozen=True, slots=True)
class KeptBack:
    """The names of people who are out of view. A surname alone is left, for it is their family's too."""

    sure: Phrases = field(default_factory=Phrases)
    unsure: Phrases = field(default_factory=Phrases)

    @classmethod
    def of(cls, spellings: Collection[str]) -> "KeptBack":
        return cls(
            *(Phrases(form for each in spellings for form in forms(each)) for forms in (sure_forms, unsure_forms))
        )

    def traces(self) -> frozenset[str]:
        """Any text that gives one of the names holds one of these, once it is squeezed."""
        return self.sure.forms | self.unsure.forms

    def is_part_of(self, name: str) -> bool:
        """Whether this is a longer name, and so someone else's, that holds one of these."""
        return bool(self.sure.forms) and squeeze(name) not in self.sure.forms and any(self.sure.among(_Text(name).keys))


def letters_of(text: str) -> str:
    """What a trace is looked for in: the text squeezed, and again without what may stand inside a name."""
    text = unquote(text)
    plain = re.sub(r"\b[^\W\d_]\.|[“\"(‘«]\w+[”\")’»]", " ", text)
    return squeeze(text if plain == text else f"{text} {plain}")


@dataclass(frozen=True, slots=True)
class Protection:
    """The names that some text must not show, ready for matching. False if there are none."""

    protected: Phrases = field(default_factory=Phrases)
    alike: frozenset[str] = frozenset()  # The sure forms of the protected names.
    parts: frozenset[str] = frozenset()  # Their every word.
    telling: frozenset[str] = frozenset()
    kept_back: KeptBack = field(default_factory=KeptBack)
    # Of people remembered here, who keep their names though they share words with the others.
    spared: Phrases = field(default_factory=Phrases)

    @classmethod
    def of(
        cls, spellings: Iterable[str], kept_back: KeptBack | None = None, spared: Phrases | None = None
    ) -> "Protection":
        spellings = list(spellings)
        return cls(
            Phrases(form for each in spellings for form in whole_forms(each)),
            frozenset(form for each in spellings for form in sure_forms(each)),
            frozenset(word for each in spellings for word in fold(each).split()),
            frozenset(word for each in spellings for word in _telling_words(each)),
            kept_back or KeptBack(),
            spared or Phrases(),
        )

    def __bool__(self) -> bool:
        return bool(self.protected.forms or self.kept_back.sure.forms or self.kept_back.unsure.forms)

    def traces(self) -> set[str]:
        """Any text that the protected names would change holds one of these, once it is squeezed."""
        return {*self.protected.forms, *map(_stem, self.telling)}

    def protects(self, name: str) -> bool:
        """Whether this is one of the protected names, in full."""
        return not self.protected.forms.isdisjoint(whole_forms(name))

    def resembles(self, name: str) -> bool:
        """Whether it is one of them but for the middle names."""
        return not self.alike.isdisjoint(sure_forms(name))

    def would_cut(self, name: str) -> bool:
        """Whether someone else's name would lose words in a text, unless it were spared."""
        return bool(self) and (any(map(self._tells, _WORD.findall(name))) or self.kept_back.is_part_of(name))

    def _tells(self, written: str) -> bool:
        if not self.telling:
            return False
        # "d’Orvel" is tried whole and in its parts.
        forms = {_squeeze_word(written), *map(_squeeze_word, re.split("['’ʼ]", written))}
        return any(
            form == name
            or (form == f"{name}s" and len(form) > 4)
            or (name in form and is_in(JOINING, name))
            or (form.startswith(_stem(name)) and is_in(_INFLECTING, name) and 3 < len(name) >= len(form) - 3)
            for form in forms
            for name in self.telling
        )

    def withhold(self, text: str, own_names: Sequence[str] = ()) -> str:
        """The text with each such name replaced. `own_names` stay whole, unless one is protected in full."""
        if not self or not text:
            return text
        text = self._in_words(_Text(text), own_names)
        return _RUN_TOGETHER.sub(lambda found: WITHHELD_NAME if self.is_in_address(found[0]) else found[0], text)

    def withhold_in_name(self, name: str) -> str:
        """A victim keeps their own name. Only a protected one, written into it in full, is withheld."""
        found = _Text(name)
        return (
            self._replace(found, self._in_full(found), set(range(len(found.words)))) if self.protected.forms else name
        )

    def _in_full(self, text: _Text) -> list[range]:
        return [run for run in self.protected.among(text.keys) if len(run) > 1 or text.keys[run[0]] not in self.telling]

    def _in_words(self, text: _Text, own_names: Sequence[str] = ()) -> str:
        own = Phrases(map(_squeeze_word, own_names))
        spared = {place for names in (own, self.spared) for run in text.written_as_names(names) for place in run}
        runs = self._in_full(text)
        spared.difference_update(*runs)
        kept_back = (*text.with_insertions(self.kept_back.sure), *text.standing_alone(self.kept_back.unsure))
        runs += [run for run in kept_back if not spared.issuperset(run)]
        runs += [range(at, at + 1) for at, word in enumerate(text.words) if at not in spared and self._tells(word[0])]
        return self._replace(text, runs, spared)

    def _replace(self, text: _Text, runs: list[range], spared: set[int]) -> str:
        words = text.words

        def belongs(place: int, beside: int) -> bool:
            """Whether a neighbouring word, such as a given name or an initial, is part of the same name."""
            if not 0 <= place < len(words) or place in spared:
                return False
            joined = _BETWEEN_PARTS.fullmatch(text.gap_after(min(place, beside)))
            return bool(joined) and (text.keys[place] in self.parts or (place < beside and text.is_initial(place)))

        pieces, done = [], 0
        for run in sorted(runs, key=lambda each: each.start):
            first, last = run[0], run[-1]
            while belongs(first - 1, first) and words[first - 1].start() >= done:
                first -= 1
            while belongs(last + 1, last):
                last += 1
            if words[first].start() >= done:
                pieces += [text.text[done : words[first].start()], WITHHELD_NAME]
            done = max(done, words[last].end())
        return "".join(pieces) + text.text[done:]

    def is_in_address(self, url: str) -> bool:
        plain = unquote(url)
        letters = squeeze(plain)
        return (
            self._in_words(_Text(plain)) != plain
            or any(name in letters for name in self.telling if len(name) > 4)
            or self.protected.inside(letters, 5)
            or self.kept_back.sure.inside(letters, 8)
        )
