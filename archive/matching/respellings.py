"""Whether a name is a known one spelled another way. This is stricter than a search, which also offers relatives."""

from itertools import islice, product

from .parts import pair_words, parts_of
from .phonetics import possible_keys, sound_key
from .search.leads import slips

_LEAST_WORD = 0.8
# Fewer consonants than this are shared by too many unrelated names.
_LEAST_HEARD = 5
# A shorter word with a letter changed is most often another name.
_LEAST_TO_SLIP = 5
_MOST_READINGS = 64


def _main(name: str) -> list[str]:
    parts = parts_of(name)
    return [parts.words[place] for place in parts.main]


def _ends(words: list[str]) -> list[str]:
    return words[:1] + words[1:][-1:]


def is_respelling(first: str, second: str) -> bool:
    """Each word of one is closely like a word of the other, which may have middle names besides."""
    one, other = parts_of(first), parts_of(second)
    close = [each for each in pair_words(one, other) if each.likeness >= _LEAST_WORD]
    spare = [
        {place for place in name.main if not any(span.start <= place < span.end for span in spans)}
        for name, spans in ((one, [each.first for each in close]), (other, [each.second for each in close]))
    ]
    ends_meet = all(
        places.isdisjoint(name.main[:1] + name.main[-1:]) for name, places in zip((one, other), spare, strict=True)
    )
    return bool(close) and ends_meet and not all(spare)


def headings_of(name: str, readings: int) -> set[str]:
    """A respelling shares one with the name, if each word is read in enough ways."""
    if len(ends := _ends(_main(name))) < 2:
        return set()
    sounds = {" ".join(sorted(keys)) for keys in product(*(possible_keys(word)[:readings] for word in ends))}
    # A slip leaves one word whole, and one end of the other.
    return sounds | {f"{word} {piece}" for word, rest in (ends, ends[::-1]) for piece in (rest[:3], rest[-3:])}


def _sounds(kind: str, keys: tuple[str, ...]) -> set[str]:
    telling = len(keys) > 1 and sum(map(len, keys)) >= _LEAST_HEARD
    return {f"{kind} sounds {' '.join(sorted(keys))}"} if telling else set()


def _letters(words: list[str]) -> str:
    return f"letters {' '.join(sorted(words))}"


def marks_of_respellings(name: str) -> set[str]:
    """For a name that cannot be kept: marks, one of which a respelling's `marks_of_spelling` will have."""
    if len(words := _main(name)) < 2:
        return set()
    marks = {_letters(words)}
    for kind, some in (("whole", words), ("ends", _ends(words))):
        for keys in islice(product(*(possible_keys(word)[:3] for word in some)), _MOST_READINGS):
            marks |= _sounds(kind, keys)
    return marks


def marks_of_slips(name: str) -> set[str]:
    """The same, for a slip of one letter."""
    words = _main(name)
    return {
        _letters([*words[:place], each, *words[place + 1 :]])
        for place, word in enumerate(words)
        if len(words) > 1 and len(word) >= _LEAST_TO_SLIP
        for each in slips(word)
    }


def marks_of_spelling(name: str) -> set[str]:
    """Either name may leave out the middle words, but two that differ in them do not meet."""
    words = _main(name)
    whole, ends = (tuple(map(sound_key, some)) for some in (words, _ends(words)))
    return {_letters(words)} | _sounds("whole", whole) | _sounds("ends", whole) | _sounds("whole", ends)
