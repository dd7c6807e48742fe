"""Turn numbers that are written in words, or in Han or Hebrew numerals, into digits."""

import re
from functools import cache

from .lexicon import languages, listed
from .phrases import bare

_HAN = {numeral: value for value, numeral in enumerate("〇一二三四五六七八九")} | {"零": 0, "元": 1}
_HAN_NUMBER = re.compile("(?:[〇零一二三四五六七八九十廿卅百]+|元(?=年))(?=[年月日号號歳岁歲才个個ヶか])")
_HEBREW = dict(zip("אבגדהוזחטיכלמנסעפצקרשת", (*range(1, 10), *range(10, 100, 10), 100, 200, 300, 400), strict=True))
_HEBREW |= {final: _HEBREW[letter] for final, letter in zip("ךםןףץ", "כמנפצ", strict=True)}


@cache
def _numbers() -> dict[str, int]:
    """From 0 to 99."""
    found: dict[str, int] = {}
    for words in (language["number"] for language in languages().values() if "number" in language):
        small = [(word, at) for at, each in enumerate(listed(words["small"])) for word in each.split("/")]
        tens = [(word, at * 10) for at, each in enumerate(listed(words["tens"]), start=2) for word in each.split("/")]
        units = [(word, number) for word, number in small if 0 < number < 10]
        found |= dict(small + tens)
        for ten, number in tens + [each for each in small if each[1] == 10]:
            rest = small[1:] if ten in listed(words.get("takes_teens", "")) else units
            joins = listed(words.get("teens", "") if number == 10 else words["joined"])
            found |= {join.format(ten=ten, unit=unit): number + more for unit, more in rest for join in joins}
    return {bare(words): number for words, number in found.items()}


def with_han_in_digits(text: str) -> str:
    """Only where a unit follows, since the same characters name the days of the week."""

    def value(match: re.Match[str]) -> str:
        total = digits = 0
        for numeral in match[0].replace("廿", "二十").replace("卅", "三十"):
            if numeral in _HAN:
                digits = digits * 10 + _HAN[numeral]
            else:
                total, digits = total + (digits or 1) * (10 if numeral == "十" else 100), 0
        return str(total + digits)

    return _HAN_NUMBER.sub(value, text)


def hebrew_numeral(letters: str) -> int:
    return sum(_HEBREW.get(letter, 0) for letter in letters)


def number_named(words: str) -> int | None:
    return _numbers().get(bare(words))


def in_digits(text: str) -> str:
    """A plain text with each number in it as digits: "twenty-six or so" becomes "26 or so"."""
    words, out, at = re.split(r"([^\W\d_]+)", text), [], 1
    while at < len(words):
        for end in (at + 7, at + 5, at + 3, at + 1):
            joined = end <= len(words) and all(gap in (" ", "-") for gap in words[at + 1 : end : 2])
            if joined and (number := _numbers().get(" ".join(words[at:end:2]))) is not None:
                out += [str(number), words[end]]
                break
        else:
            end = at + 1
            out += words[at : end + 1]
        at = end + 1
    return words[0] + "".join(out)
