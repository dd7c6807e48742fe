"""A text's words, and what its capitals and punctuation say of which belong to one name."""

import re
from collections.abc import Iterable, Iterator

from archive.values.names.occurrences import is_distinctive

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
    "|today|yesterday|once|every|still|only|both|while|although"
    "|her|his|their|our|my|el|la|los|las|y|con|en|por|para|cuando|le|les|et|der|die|und"
)
PARTICLES = re.compile("de|la|le|da|di|du|del|dos|los|van|von|der|den|al|el|bin|ibn|ben|بن|ابن|بنت|בן|בת")
QUOTES = "\"'“”„‘’‚«»()[]"
_INSIDE_A_NAME = re.compile(rf"[^\S\n]*\n?(?:[\-‐‑_·・*{re.escape(QUOTES)}]|[^\S\n]){{0,5}}|[.+]")
_GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "junior", "senior", "hijo", "filho"})
_BESIDE = (" ", "-", "\u00a0")
MOST_BETWEEN = 4
_LONGEST_PIECE = 40


class Text:
    def __init__(self, text: str) -> None:
        self.text, self.words = text, words_in(text)
        # In a headline every word has a capital, and in a text typed in haste none has.
        self.is_headline = not any(word.lower and len(word.key) > 3 for word in self.words)
        self.has_capitals = any(word.capital for word in self.words)

    def after(self, place: int) -> str:
        end = self.words[place].end
        return self.words[place + 1].gap if place + 1 < len(self.words) else self.text[end:]

    def is_initial(self, place: int) -> bool:
        word = self.words[place]
        return len(word.key) == 1 and word.capital and (self.after(place)[:1] == "." or word.key not in "ai")

    def initial_of(self, place: int, name: str) -> bool:
        """Of any name, if none is given."""
        is_one = 0 <= place < len(self.words) and self.is_initial(place)
        return is_one and name[:1] in ("", self.words[place].key)

    def may_go_on(self, first: int, last: int) -> bool:
        """Whether a neighbour may make these words another person's name, though no capital says so."""
        before, after = self.words[max(first - 1, 0) : first], self.words[last + 1 : last + 2]
        if self.words[first].unspaced:
            return any(each.unspaced for each in before if not self.words[first].gap) or any(
                each.unspaced and not each.gap for each in after
            )
        return any(each.key in _GENERATIONS or (each.gap == " " and each.key.startswith("ال")) for each in after)

    def runs_on(self, place: int) -> bool:
        """Whether this word and the next can be of one name. A full stop parts them, unless it is an initial's."""
        gap = self.after(place)
        gap = gap.removeprefix(".") if self.is_initial(place) else gap
        return bool(_INSIDE_A_NAME.fullmatch(gap))

    def seems_a_name(self, place: int) -> bool:
        word = self.words[place]
        plain = word.key in SEX_OF_TITLE or (_OPENERS.fullmatch(word.key) and not self.after(place).startswith("."))
        return word.capital and not word.in_address and not plain

    def name_before(self, place: int) -> int:
        """Where the words begin that stand before this one as if they were of the same name."""
        first = place
        while first and place - first < MOST_BETWEEN and self.runs_on(first - 1) and self.seems_a_name(first - 1):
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
            if not PARTICLES.fullmatch(word.key):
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
