"""The shape of a name index: a row for each word of each person's names, and one for each distinct word's sound."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django.db import connection, models
from django.db.models import Count, Exists, OuterRef, Q

from archive.db.bulk import insert
from archive.db.statements import among, fetch, listed
from archive.matching.chorus import bits_for, code_of
from archive.matching.names import FIRST, LAST, standings
from archive.matching.phonetics import sound_key
from archive.models.columns import KeyField
from archive.values.words.text import WORD_LIMIT

MOST_SEARCH_WORDS = 12
LAST_LETTER = "\U0010ffff"


def _by_word(counts: Mapping[tuple[str, int], int]) -> dict[str, tuple[int, int, int]]:
    steps: dict[str, tuple[int, int, int]] = {}
    for (word, place), more in counts.items():
        people, firsts, lasts = steps.get(word, (0, 0, 0))
        steps[word] = people + more, firsts + more * bool(place & FIRST), lasts + more * bool(place & LAST)
    return steps


class Sound(models.Model):
    """A word that somebody has, under its sound key. It goes when the last of them does."""

    is_derived = True
    COLUMNS = ("word", "key", "code", "people", "firsts", "lasts")

    pk = models.CompositePrimaryKey("key", "word")
    word = KeyField(unique=True, max_length=WORD_LIMIT)
    key = KeyField(max_length=WORD_LIMIT, blank=True)
    code = KeyField(max_length=WORD_LIMIT)  # Its sounds: see `matching.chorus`.
    # How many have it: anywhere in a name, as its first word, and as its last.
    people = models.IntegerField()
    firsts = models.IntegerField()
    lasts = models.IntegerField()

    class Meta:
        abstract = True

    @classmethod
    def recount(cls, changes: Mapping[tuple[str, int], int]) -> None:
        """Note that so many more people, or fewer, have each of these words in each of these places."""
        if not (steps := _by_word(changes)):
            return
        table = cls._meta.db_table
        known = dict(fetch(f"SELECT word, people FROM {table} WHERE {among('word')}", listed(steps)))
        alike = defaultdict(list)
        for word in known:
            alike[steps[word]].append(word)
        change = f"UPDATE {table} SET people = people + %s, firsts = firsts + %s, lasts = lasts + %s"
        with connection.cursor() as cursor:
            if alike:
                cursor.executemany(f"{change} WHERE {among('word')}", [(*step, listed(alike[step])) for step in alike])
            if gone := [word for word, people in known.items() if people + steps[word][0] <= 0]:
                cursor.execute(f"DELETE FROM {table} WHERE {among('word')}", [listed(gone)])
        insert(cls, cls.COLUMNS, cls.rows_for({each: more for each, more in changes.items() if each[0] not in known}))

    @staticmethod
    def rows_for(counts: Mapping[tuple[str, int], int]) -> list[tuple[str, str, str, int, int, int]]:
        return [
            (word, sound_key(word)[:WORD_LIMIT], code_of(word), *step)
            for word, step in sorted(_by_word(counts).items())
            if step[0] > 0
        ]


class Words(models.QuerySet[Any]):
    def delete(self) -> tuple[int, dict[str, int]]:
        """However rows are deleted, a word that nobody else has leaves no trace."""
        rows = self.values_list("word", "place").annotate(people=Count("*"))
        changes = {(word, place): -people for word, place, people in rows}
        deleted = super().delete()
        self.model.sounds.recount(changes)
        return deleted


class Word(models.Model):
    is_derived = True

    word = KeyField(max_length=WORD_LIMIT)
    place = models.PositiveSmallIntegerField(default=0)  # Whether it is first or last in a name: see `standings`.

    objects = Words.as_manager()
    sounds: ClassVar[type[Sound]]

    class Meta:
        abstract = True


class NameWord(Word):
    """A common word's holders are read in the order of the key, which begins with those who have the shortest names."""

    pk = models.CompositePrimaryKey("word", "size", "person")
    size = models.PositiveSmallIntegerField()
    # The bits of all the person's words (`chorus.bit_of`), by which most holders are ruled out without a second look.
    bits = models.BigIntegerField()

    class Meta:
        abstract = True

    @classmethod
    def having(cls, words: Sequence[str], *, whole: bool = False) -> Q:
        """Matches people who have a word that begins with (or, if `whole`, is) each of these."""
        rows: models.QuerySet[Any] = cls._default_manager.all()
        condition = Q() if words else Q(pk__in=[])
        for word in sorted(list(dict.fromkeys(words))[:MOST_SEARCH_WORDS], key=len, reverse=True):
            found = rows.filter(word=word) if whole else rows.filter(word__gte=word, word__lt=word + LAST_LETTER)
            # Most people have a word that begins with a given letter or two, so the database starts from the longest.
            tested = condition and not whole
            condition &= Q(Exists(found.filter(person=OuterRef("pk")))) if tested else Q(pk__in=found.values("person"))
        return condition

    @classmethod
    def replace(cls, people: Collection[str], names: Mapping[str, Iterable[str]]) -> None:
        """Index these people under these names and no others. Only what differs is written."""
        if not (people or names):
            return
        table = cls._meta.db_table
        wanted = set[tuple[str, int, int, str, int]]()
        for id_, each in names.items():
            bits = bits_for(words := standings(each))
            wanted.update([(word, *stands, id_, bits) for word, stands in words.items()])
        select = f"SELECT word, place, size, person_id, bits FROM {table} WHERE {among('person_id')}"
        present = set(fetch(select, listed(people)))
        added, dropped = sorted(wanted - present), present - wanted
        if dropped:
            with connection.cursor() as cursor:
                delete = f"DELETE FROM {table} WHERE word = %s AND place = %s AND size = %s AND person_id = %s"
                cursor.executemany(delete, sorted(row[:4] for row in dropped))
        insert(cls, ("word", "place", "size", "person", "bits"), added)
        changes = Counter(row[:2] for row in added)
        changes.subtract(row[:2] for row in dropped)
        cls.sounds.recount(changes)
