"""Put names in the order that a reader of each language expects, with keys that any database sorts byte by byte."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from archive.values.types.names import SORT_KEY_LIMIT, Name, in_sort_form

# The languages that the site speaks, each with the script whose names its readers see first.
SCRIPTS = {
    **{"en": "LATIN", "es": "LATIN", "ar": "ARABIC", "fr": "LATIN"},
    **{"pt": "LATIN", "uk": "CYRILLIC", "de": "LATIN", "fa": "ARABIC"},
}
# A person has a key in this order, and in another only if their place there is different.
COMMON_ORDER = "en"
# After every name.
UNNAMED = "9"
# So much of a key says what letter it is listed under.
INITIAL_LENGTH = 5

# Letters that folding leaves alone, and that sort after those of any alphabet. "n" and one of these comes after "nz".
_AFTER, _THEN = "\U0002a6d5", "\U0002a6d6"
# Letters whose place in their alphabet is not their place in Unicode, or that folding would take for another.
_OWN_PLACE = {
    **{letter: base + _AFTER for letter, base in ("ґг", "ђд", "єе", "іи", "љл", "њн", "ћт", "ўу", "џч")},
    **{letter: base + _AFTER for letter, base in ("پب", "چج", "ژز", "ڤف", "گك")},
    "ї": "и" + _THEN,
    "й": "и" + _THEN + _THEN,
    "ј": "и" + _THEN + _THEN + _THEN,
}
_SAME_PLACE = {"ک": "ك", "ی": "ي", "ى": "ي", "ة": "ت", "ٱ": "ا"} | {
    chr(katakana): chr(katakana - 0x60) for katakana in range(0x30A1, 0x30F7)
}
_IN_LANGUAGE = {"es": {"ñ": "n" + _AFTER}, "fa": dict.fromkeys("ةۀه", "و" + _AFTER)}
_TABLES = {code: str.maketrans(_OWN_PLACE | _SAME_PLACE | _IN_LANGUAGE.get(code, {})) for code in SCRIPTS}
# Where a language writes a letter of the index in its own way.
_SHAPES = {"fa": {"ك": "ک", "ي": "ی"}}
# The languages that have no script or alphabet of their own share the common order.
ORDER_OF = {
    code: code if code in _IN_LANGUAGE or script != "LATIN" else COMMON_ORDER for code, script in SCRIPTS.items()
}
_ORDERS = tuple(dict.fromkeys(ORDER_OF.values()))
_LETTERS = {key: letter for letters in (_OWN_PLACE, *_IN_LANGUAGE.values()) for letter, key in letters.items()}


@lru_cache(maxsize=8192)
def _script(letter: str) -> str:
    return unicodedata.name(letter, " ").partition(" ")[0]


def script_of(text: str) -> str:
    """That of the first letter, as Unicode names it: LATIN, ARABIC, CJK."""
    if "A" <= text[:1] <= "Z":
        return "LATIN"
    for each in text:
        if each.isalpha() and (script := _script(each)) != "MODIFIER":
            return script
    return ""


def name_for(names: Sequence[Name], language: str) -> Name:
    """The leading name, unless the reader may not be able to read it and there is a whole name that they can."""
    if len(names) == 1 or script_of(names[0].text) == SCRIPTS[language]:
        return names[0]
    whole = (each for each in names if each.kind in ("full", "as-printed") and not each.rank(names)[0])
    return next((each for each in whole if script_of(each.text) == SCRIPTS[language]), names[0])


def language_mark(name: Name, readers: str) -> str:
    """Where no source says, a name in another script is at least marked as not being in the page's language."""
    return name.language or ("" if script_of(name.text) == SCRIPTS[readers] else "und")


def _key(text: str, language: str, first_script: str) -> str:
    text = text.lower()
    key = in_sort_form(text if text.isascii() else text.translate(_TABLES[language]))
    return f"{1 if script_of(key) == first_script else 2}{key}"[:SORT_KEY_LIMIT]


def order_key(text: str, language: str) -> str:
    """The reader's own script comes first. Case, accents and punctuation count for nothing."""
    return _key(text, language, SCRIPTS[language])


def name_keys_by_order(names: Sequence[Name]) -> dict[str, str]:
    """The common key, and those that differ from it. `place_of_start` then brings the reader's script to the front."""
    if not names:
        return {COMMON_ORDER: UNNAMED}
    texts = {name.sort_form or name.text for name in names}
    keys = {}
    for order in (COMMON_ORDER,) if len(texts) == 1 and texts.pop().isascii() else _ORDERS:
        name = name_for(names, order)
        keys[order] = _key(name.sort_form or name.text, order, SCRIPTS[COMMON_ORDER])
    return {order: key for order, key in keys.items() if order == COMMON_ORDER or key != keys[COMMON_ORDER]}


def place_of_start(start: str, language: str) -> tuple[bool, bool, str]:
    return start == UNNAMED, script_of(start[1:]) != SCRIPTS[language], start[1:]


@lru_cache(maxsize=4096)
def _initial(start: str) -> str:
    letter = start[:1]
    while start[len(letter) :][:1] in (_AFTER, _THEN):
        letter = start[: len(letter) + 1]
    letter = _LETTERS.get(letter, letter[:1])
    if _script(letter or " ") == "HANGUL":
        # Korean names are indexed by their first consonant.
        consonant = unicodedata.name(unicodedata.normalize("NFD", letter)[0]).rpartition(" ")[2]
        return unicodedata.lookup(f"HANGUL LETTER {consonant}") if "가" <= letter <= "힣" else letter
    # Georgian has capitals in Unicode, but its readers do not index by them.
    return letter if not letter or _script(letter) == "GEORGIAN" else letter.upper()


def start_of(key: str) -> str:
    """So much of a key as says what letter it is listed under. Starts sort as their keys do."""
    return (key[:INITIAL_LENGTH] if key[2:3] >= _AFTER else key[:2]).rstrip()


def initial_of(key: str, language: str = COMMON_ORDER) -> str:
    """The letter that a key is listed under. Empty for the unnamed."""
    letter = _initial(start_of(key)[1:])
    return _SHAPES[language].get(letter, letter) if language in _SHAPES else letter
