"""A text as words, the forms in which a word may be a name's, and the anchors by which texts and names are indexed."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from archive.values.names.occurrences import is_in, squeeze

ANCHOR_LIMIT = 6

# These leave out spaces, or write particles onto a name, so each of their characters is read as a word.
_UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_UNSPACED += "\U00020000-\U0003134f"
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0xFE30)) if unicodedata.category(mark)[0] == "M")
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[{_MARKS}\u00ad\u200c\u200d])"
# An apostrophe stays inside a word (O’Dell), unless a possessive s follows it.
WORD = re.compile(rf"\d+|(?=\w)[{_UNSPACED}][{_MARKS}]*|{_LETTER}+(?:['’ʼ](?![sS]\b){_LETTER}+)*")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_HUMP = re.compile(r"(?<=[^\W\dA-Z_]{2})(?<!Mac)(?=[A-Z][^\WA-Z\d_])")
# A web or mail address, a hashtag, or a file's name.
_ADDRESS = re.compile(r"://|www\.|%[0-9A-Fa-f]{2}|[#@]\w|\w\.[a-z]{2,}/|\w\.[a-z]{3,4}$")
_TOKEN = re.compile(r"\S+")
# What Cyrillic and Greek add to a name, for its place in the sentence. Folding has taken their accents.
_ENDINGS = "аеиоуыэюяьіємхгαεηιουωσν"
_VOWEL_ENDINGS = "аеиоуыэюяьієαεηιουωσ"
# The "and", "to" and "the" that Arabic and Hebrew write onto a word.
_PREFIXES = re.compile("[وف]?[لبك]?|ו?ש?[בלמכה]?")
_HALF_NAMES = frozenset({"عبد", "ابو"})  # Written both apart from the next word and with it.
_NOT_PLAIN = re.compile("|".join([_IS_UNSPACED.pattern, _HUMP.pattern, "عبد", "[اأ]بو"]))


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    written: str
    key: str  # Folded.
    gap: str  # What stands between it and the word before.
    in_address: bool

    @property
    def capital(self) -> bool:
        return self.written[0].isupper() or ("’" in self.written or "'" in self.written) and not self.written.islower()  # noqa: RUF021

    @property
    def lower(self) -> bool:
        """A script without capitals has neither."""
        return self.written.islower() and not self.in_address

    @property
    def uncased(self) -> bool:
        return self.key.isalpha() and self.written.lower() == self.written.upper() and not self.unspaced

    @property
    def unspaced(self) -> bool:
        return is_unspaced(self.key)


def is_unspaced(key: str) -> bool:
    return not key.isascii() and bool(_IS_UNSPACED.match(key))


_key = lru_cache(maxsize=8192)(squeeze)


def _places(text: str) -> Iterator[tuple[int, int]]:
    for found in WORD.finditer(text):
        cuts = [] if found[0][1:].islower() else [found.start() + hump.start() for hump in _HUMP.finditer(found[0])]
        yield from zip([found.start(), *cuts], [*cuts, found.end()], strict=True)


def words_in(text: str) -> list[Word]:
    """Words in an address that has escapes each take the place of the whole address."""
    words: list[Word] = []
    gap, done = "", 0
    for token in _TOKEN.finditer(text):
        in_address = bool(_ADDRESS.search(token[0]))
        plain = unquote(token[0]) if in_address else token[0]
        gap, at = gap + text[done : token.start()], 0
        for start, end in _places(plain):
            written, gap = plain[start:end], gap + plain[at:start]
            place = (token.start() + start, token.start() + end) if plain == token[0] else token.span()
            if words and gap == " " and any(form in _HALF_NAMES for form in forms_of(words[-1].key)):
                half = words.pop()
                words.append(Word(half.start, place[1], half.written, half.key + _key(written), half.gap, in_address))
            elif key := _key(written):
                words.append(Word(*place, written, key, gap, in_address))
            gap, at = "", end
        gap, done = gap + plain[at:], token.end()
    return words


def plain_keys(text: str) -> list[str]:
    """The keys that `words_in` would give, many times sooner. Empty unless the text is only letters and spaces."""
    if not text.replace(" ", "").isalpha() or _NOT_PLAIN.search(text):
        return []
    return list(map(_key, text.split()))


def is_inflected(key: str) -> bool:
    return is_in(("CYRILLIC", "GREEK"), key)


def stem_of(key: str) -> str:
    """A name's word, without the ending that its language would change."""
    if is_inflected(key):
        return max(key.rstrip(_VOWEL_ENDINGS), key[:3], key[:-2], key=len)
    return key


@lru_cache(maxsize=8192)
def forms_of(key: str) -> tuple[str, ...]:
    """The stems of which this word may be a form. The first is the word itself."""
    if key.isascii():
        return (key, key[:-1]) if len(key) > 4 and key.endswith("s") else (key,)
    if is_inflected(key):
        shortest = max(len(key.rstrip(_ENDINGS)), len(key) - 4, 3)
        return (key, *(key[:length] for length in range(len(key) - 1, shortest - 1, -1)))
    cuts = (cut for cut in (1, 2, 3) if len(key) - cut > 1 and _PREFIXES.fullmatch(key[:cut]))
    # After ل the article loses its first letter.
    return (key, *(f"ا{key[cut:]}" if key[cut - 1 : cut + 1] == "لل" else key[cut:] for cut in cuts))


def keys_of(word: Word) -> tuple[str, ...]:
    """Also "Orvel" for "d’Orvel", and for the Turkish "Orvel’in"."""
    first, *after = re.split("['’ʼ]", word.written)
    stem = [first] if after and len(first) > 2 and after[0].islower() else []
    return (*forms_of(word.key), *map(_key, (*stem, *after)))


def anchor_of(stem: str) -> str:
    return stem[: 2 if is_unspaced(stem) else ANCHOR_LIMIT]


@lru_cache(maxsize=4096)
def _anchors_in(text: str) -> frozenset[str]:
    found: set[str] = set()
    words = words_in(text)
    for word, following in zip(words, [*words[1:], None], strict=False):
        found.update(map(anchor_of, keys_of(word)))
        if following and (word.unspaced or len(word.key) < ANCHOR_LIMIT <= len(following.key) + 3) and not word.lower:
            found.add(anchor_of(word.key + following.key))
        if word.in_address and len(word.key) >= ANCHOR_LIMIT:
            lengths = range(3, ANCHOR_LIMIT + 1)
            found.update(word.key[at : at + length] for at in range(len(word.key) - 2) for length in lengths)
    return frozenset(found)


def anchors_in(text: str) -> frozenset[str]:
    """The anchor of every name's word that the text may hold. Numbers are left out, so a list's rows share theirs."""
    return _anchors_in(text if "%" in text else re.sub(r"\d+", "0", text)) - {"0"}
