"""Find an erased person's name in a text that came later, by the keyed hashes that are all that remain of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from archive.matching.mentions.bearers import Bearer, NameState
from archive.matching.mentions.text import Text
from archive.models import Tombstone, TombstoneHash
from archive.models.erasure import digest, word_forms

_MOST_WORDS = 5


@lru_cache(maxsize=1024)
def _runs(text: str) -> list[str]:
    """Each few words in a row that could be a whole name."""
    read, found = Text(text), []
    possible = [each.capital or each.uncased or (each.in_address and each.key.isalpha()) for each in read.words]
    for first in (at for at, could in enumerate(possible) if could):
        for last in range(first + 1, min(first + _MOST_WORDS, len(possible))):
            if not (read.runs_on(last - 1) or read.after(last - 1) == ", "):
                break
            if possible[last]:
                found.append(" ".join(each.key for each in read.words[first : last + 1]))
    return found


def _marks(run: str) -> Iterator[str]:
    whole, ends = word_forms(run)
    yield from (f"whole {whole}", f"ends {whole}")
    if whole != ends and run.isascii():
        yield f"whole {ends}"


class ErasedNames:
    def __init__(self, texts: Iterable[str]) -> None:
        """These texts are looked up together, when the first is asked about."""
        self._expected, self._found = set(texts), dict[str, list[Bearer]]()

    @cached_property
    def _keys(self) -> list[str]:
        return list(Tombstone.objects.values_list("key", flat=True).distinct())

    def _look_up(self, texts: set[str]) -> None:
        asked = defaultdict(list)
        for text in texts:
            self._found[text] = []
            for run in _runs(text):
                for hashed in (digest(key, mark) for key in self._keys for mark in _marks(run)):
                    asked[hashed].append((text, run))
        for id_, hashed in sorted(
            TombstoneHash.objects.filter(digest__in=list(asked)).values_list("tombstone", "digest")
        ):
            for text, run in asked[hashed]:
                self._found[text].append(Bearer(id_, run, NameState.TAKEN_DOWN))

    def named_in(self, texts: Iterable[str]) -> list[Bearer]:
        """Each is spelled as the text has it."""
        texts = [each for each in texts if not each.islower() or "/" in each]
        if not any(map(_runs, texts)) or not self._keys:
            return []
        if missing := set(texts) - self._found.keys():
            self._look_up(missing | (self._expected - self._found.keys()))
        return list(dict.fromkeys(each for text in texts for each in self._found[text]))
