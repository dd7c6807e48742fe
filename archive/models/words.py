"""The shape of a name index: a row for each word of each person's names, and one for each distinct word's sound."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Concat

from archive.values.matching.names import index_words
from archive.values.matching.sounds import sound_key
from archive.values.wording import WORD_LIMIT

from .bulk import insert
from .columns import KeyField

MOST_SEARCH_WORDS = 12
_AT_ONCE = 10_000


def _parts(items: Collection[Any]) -> Iterator[list[Any]]:
    ordered = sorted(items)
    return (ordered[start : start + _AT_ONCE] for start in range(0, len(ordered), _AT_ONCE))


def _among(texts: Collection[str]) -> RawSQL | tuple[()]:
    """For `__in`. Django prepares a list value by value, which for a thousand spellings takes longer than the query."""
    return RawSQL(", ".join(["%s"] * len(texts)), list(texts)) if texts else ()


class Sound(models.Model):
    """A word that somebody has, under its sound key. It goes when the last of them does."""

    is_derived = True

    word = KeyField(unique=True, max_length=WORD_LIMIT)
    key = KeyField(max_length=WORD_LIMIT, blank=True)

    class Meta:
        abstract = True


class Words(models.QuerySet[Any]):
    def delete(self) -> tuple[int, dict[str, int]]:
        """However rows are deleted, a word that nobody else has leaves no trace."""
        words = set(self.values_list("word", flat=True))
        deleted = super().delete()
        held = Exists(self.model.objects.filter(word=OuterRef("word")))
        for part in _parts(words):
            self.model.sounds.objects.filter(~held, word__in=part).delete()
        return deleted


class Word(models.Model):
    is_derived = True

    word = KeyField(max_length=WORD_LIMIT)
    place = models.PositiveSmallIntegerField(default=0)  # Whether it is first or last in a name: see `index_words`.

    objects = Words.as_manager()
    sounds: ClassVar[type[Sound]]

    class Meta:
        abstract = True

    @classmethod
    def rows(cls) -> models.QuerySet[Any]:
        return cls._default_manager.all()

    @classmethod
    def having(cls, words: Sequence[str], *, whole: bool = False) -> Q:
        """Matches people who have a word that begins with (or, if `whole`, is) each of these."""
        rows = cls.rows().values("person")
        condition = Q() if words else Q(pk__in=[])
        for word in list(dict.fromkeys(words))[:MOST_SEARCH_WORDS]:
            found = rows.filter(word=word) if whole else rows.filter(word__gte=word, word__lt=word + "\U0010ffff")
            condition &= Q(pk__in=found)
        return condition

    @classmethod
    def replace(cls, people: Collection[str], names: Mapping[str, Iterable[str]]) -> None:
        """Index these people under these names and no others. Only what differs is written."""
        wanted = {(id_, word, place) for id_, each in names.items() for word, place in index_words(each).items()}
        rows = cls.rows().filter(person__in=people).values_list("id", "person", "word", "place")
        present = {row[1:]: row[0] for row in rows}
        added = sorted(wanted - present.keys())
        insert(cls, ("person", "word", "place"), added)
        for part in _parts({word for _, word, _ in added}):
            known = set(cls.sounds._default_manager.filter(word__in=part).values_list("word", flat=True))
            insert(cls.sounds, ("word", "key"), [(each, _key(each)) for each in part if each not in known])
        for part in _parts([id_ for row, id_ in present.items() if row not in wanted]):
            cls.rows().filter(id__in=part).delete()


def _key(word: str) -> str:
    return sound_key(word)[:WORD_LIMIT]


class WordIndex:
    """One of the two indexes as `matching.finding` reads it, narrowed to some of its people."""

    def __init__(
        self,
        words: type[Word],
        people: models.QuerySet[Any],
        names_of: Callable[[models.QuerySet[Any]], Mapping[str, Sequence[str]]],
    ) -> None:
        self._rows, self._sounds = words.rows(), words.sounds._default_manager
        self._people, self._names_of = people, names_of

    def words(self, keys: Collection[str], spellings: Collection[str]) -> Iterable[str]:
        return self._sounds.filter(Q(key__in=_among(keys)) | Q(word__in=_among(spellings))).values_list(
            "word", flat=True
        )

    def counts(self, words: Collection[str]) -> Mapping[str, int]:
        return dict(self._rows.filter(word__in=_among(words)).values_list("word").annotate(Count("person")))

    def holders(self, seeds: Collection[str], words: Collection[str]) -> Iterable[tuple[str, str, int]]:
        seeded = self._rows.filter(Exists(self._people.filter(pk=OuterRef("person"))), word__in=_among(seeds))
        # The copy keeps the database from looking up every pair of a person and a word.
        rows = self._rows.filter(person__in=seeded.values("person")).alias(copy=Concat("word", Value("")))
        return list(rows.filter(copy__in=_among(words)).values_list("person", "word", "place"))

    def names(self, people: Collection[str]) -> Mapping[str, Sequence[str]]:
        return self._names_of(self._people.filter(pk__in=people))
