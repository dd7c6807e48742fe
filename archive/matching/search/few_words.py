"""Find near spellings among words that are few enough to hold in memory, such as those of events' titles."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from archive.matching.phonetics import possible_keys, sound_key


class FewWords:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(set(words))
        self._long = [word for word in self._words if len(word) > 3]
        self._by_key = defaultdict[str, list[str]](list)
        for word in self._words:
            self._by_key[sound_key(word)].append(word)

    def near(self, word: str) -> set[str]:
        """Those that may be spellings of this one, or parts of it."""
        spelled = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=2, limit=None)
        heard = (each for key in possible_keys(word) for each in self._by_key.get(key, ()))
        return {each for each, _, _ in spelled}.union(heard, (each for each in self._long if each in word))
