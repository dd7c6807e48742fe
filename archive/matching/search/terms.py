"""The terms under which a person is found by something other than their name.

| Term                      | For                                                                     |
| p + a word, or two words  | each word of a place's wording, and each two that follow one another    |
| d + YYYY[-MM[-DD]]        | each date, as far as it is known                                        |
| a + three digits          | each age that they may have been                                        |
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from archive.matching.customs import plain_name
from archive.values.groups import ages_of
from archive.values.types.base import Value
from archive.values.types.dates import Date
from archive.values.types.wordings import Where
from archive.values.words.text import WORD_LIMIT

TERM_LIMIT = 2 * WORD_LIMIT + 2
# A date or an age that is vaguer than this would be found by nearly anything.
_MOST_YEARS = 10

# These lists are model-made. A link stands between the things that are remembered, and is no part of any.
LINKS = frozenset(
    plain_name("""
        in at from of on near by and the a an was who en de del desde cerca y em no na do da perto e à au aux du près et
        im am aus von bei und в у из з на біля في من قرب در از
        born died killed missing disappeared detained lived buried nacido nacida murió muerto muerta desaparecido
        desaparecida detenido detenida vivía
    """).split()
)
# An article may begin a place's name, and tells La Plata from Mar del Plata.
ARTICLES = frozenset(plain_name("el la las lo los le les o os as il al der die das").split())
# Alone, these name no place.
KINDS_OF_PLACE = frozenset(
    plain_name("""
        san santa santo são saint sainte st villa puerto port fort new nueva nuevo north south east west norte sur
        street road avenue calle avenida rua rue river río isla ciudad city town village
    """).split()
)
SMALL_WORDS = LINKS | ARTICLES

_BETWEEN_PARTS = re.compile("[,;()،؛，、]")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
# Scripts that are written without spaces.
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0002ffff]")


def place_words(text: str) -> list[str]:
    """Folded. In a script without spaces each character is a word, so that 南京 is found in 南京市."""
    plain = plain_name(_POSSESSIVE.sub("", text))
    return [word[:WORD_LIMIT] for word in (plain if plain.isascii() else UNSPACED.sub(r" \g<0> ", plain)).split()]


def parts_in(text: str) -> list[str]:
    """A wording's parts, across which two words are no phrase."""
    return [part.strip() for part in _BETWEEN_PARTS.split(text) if any(map(str.isalnum, part))]


def pair_term(first: str, second: str) -> str:
    return f"p{first} {second}"


def phrase_terms(words: Sequence[str]) -> list[str]:
    return [*(f"p{word}" for word in words), *(pair_term(*each) for each in pairwise(words))]


@lru_cache(maxsize=4096)
def place_terms(wording: str) -> frozenset[str]:
    phrases = [place_words(part) for part in parts_in(wording)]
    # An apostrophe is typed or not: St John's is also St Johns.
    phrases += [plain_name(part).split() for part in parts_in(wording) if _POSSESSIVE.search(part)]
    return frozenset(term[:TERM_LIMIT] for words in phrases for term in phrase_terms(words))


def age_term(years: int) -> str:
    return f"a{years:03}"


def date_terms(date: Date) -> Iterator[str]:
    if date.earliest is None or date.latest is None or date.earliest < 0:
        return
    first, last = f"{date.earliest:08}", f"{date.latest:08}"
    if first[:6] == last[:6]:
        yield f"d{first[:4]}-{first[4:6]}" + (f"-{first[6:]}" if first == last else "")
    elif len(years := range(date.earliest // 10_000, date.latest // 10_000 + 1)) <= _MOST_YEARS:
        yield from (f"d{year:04}" for year in years)


def terms_of(facts: Iterable[tuple[str, Value]]) -> set[str]:
    """`facts` are the keys of fields, each with a value."""
    terms, facts = set[str](), list(facts)
    for _key, value in facts:
        if isinstance(value, Where):
            terms.update(place_terms(value.text), date_terms(value.date) if value.date else ())
        elif isinstance(value, Date):
            terms.update(date_terms(value))
    for youngest, oldest in ages_of(facts):
        terms.update(map(age_term, range(youngest, oldest + 1)) if oldest - youngest < _MOST_YEARS else ())
    return terms
