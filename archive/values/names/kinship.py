"""Tell a description by kinship from a name: "Wife of Tobias Quillon", "the Oster family"."""

import re
from collections import defaultdict
from functools import cache

from archive.values.words.lexicon import languages, listed, spellings
from archive.values.words.phrases import UNSPACED, WORD

_ANY_UNSPACED = ""


def _either(phrases: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, phrases))})"


def _index(patterns: list[tuple[list[str], str]]) -> dict[str, list[re.Pattern[str]]]:
    """Each pattern under the words that it needs, so that an ordinary name is tried against none."""
    found = defaultdict(list)
    for needed, pattern in patterns:
        compiled = re.compile(pattern.replace(r"\{name\}", ".{2,}"), re.IGNORECASE)
        for key in {_ANY_UNSPACED if UNSPACED.search(each) else max(WORD.findall(each), key=len) for each in needed}:
            found[key.lower()].append(compiled)
    return dict(found)


@cache
def _relatives() -> dict[str, list[re.Pattern[str]]]:
    """Accents are kept, and so is each language's word for "of": Mae de Vries and Frau von Berg are names."""
    patterns = []
    for kin in (each for language in languages().values() for each in language.get("kin", ())):
        before = f"(?:{_either(listed(kin['before']))} )*" if "before" in kin else ""
        shapes = _either(listed(kin["patterns"])).replace(r"\{kin\}", _either(listed(kin["words"])))
        patterns.append((listed(kin["words"]), before + shapes))
    return _index(patterns)


@cache
def _families() -> dict[str, list[re.Pattern[str]]]:
    return _index([([each.replace("{name}", "")], re.escape(each)) for each in spellings("name", "family")])


def _matches(text: str, index: dict[str, list[re.Pattern[str]]]) -> bool:
    keys = WORD.findall(text.lower()) + [_ANY_UNSPACED] * bool(UNSPACED.search(text))
    return any(each.fullmatch(text.replace("’", "'")) for key in keys if key in index for each in index[key])


def is_by_a_relative(text: str) -> bool:
    return _matches(text, _relatives())


@cache
def _kin_words() -> frozenset[str]:
    tables = (each for language in languages().values() for each in language.get("kin", ()))
    return frozenset(word for kin in tables for word in listed(kin["words"]))


def is_kinship(text: str) -> bool:
    """A word such as "Wife" by itself, or one whose relative is the name that it stands beside."""
    return text.lower() in _kin_words() or bool(UNSPACED.match(text) and is_by_a_relative(f"某某{text}"))


def is_a_family(text: str) -> bool:
    # Família is also a surname.
    return _matches(text, _families()) and not re.match(r"\w+, ", text)
