"""The statements by which a name index is read.

They are written out, because composing one through the ORM takes several times as long as running it.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db.models import F, QuerySet

from archive.db.statements import among, fetch, fetch_many, listed, on_postgresql
from archive.matching.search.vocabulary import Entry, Vocabulary

from .tables import LAST_LETTER, Word


class Circle(NamedTuple):
    """The people among whom a search is made. It holds a question and no answers, so it can be kept."""

    people: QuerySet[Any]
    sql: str
    parameters: tuple[Any, ...]

    @classmethod
    def of(cls, people: QuerySet[Any], column: str) -> "Circle":
        """`people` are rows that have a `sort_key`, and their names somewhere in `column`."""
        rows = people.order_by().values(who=F("pk"), ordered=F("sort_key"), named_in=F(column))
        try:
            return cls(people, *rows.query.sql_with_params())
        except EmptyResultSet:
            return cls(people, "SELECT '' AS who, '' AS ordered, '' AS named_in WHERE 1 = 0", ())


class SoundIndex:
    """The distinct words of an index, by their sounds and spellings."""

    def __init__(self, words: type[Word], vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary, self._sounds = vocabulary or Vocabulary(), words.sounds._meta.db_table

    def words(self, keys: Collection[str], spellings: Collection[str]) -> list[Entry]:
        select = f"SELECT word, s.key, sketch, people FROM {self._sounds} s"
        if on_postgresql():
            spelled = f"{select} WHERE {among('word')}"
        else:
            # Nearly all the spellings are nobody's, and "IN" would sort them first.
            spelled = select.replace("FROM", "FROM json_each(%s) j CROSS JOIN") + " ON word = j.value"
        return fetch_many(4, f"{select} WHERE {among('s.key')} UNION ALL {spelled}", listed(keys), listed(spellings))


class WordIndex(SoundIndex):
    """One of the two indexes as `search.finder` reads it, narrowed to some of its people. It serves one search."""

    def __init__(
        self,
        words: type[Word],
        circle: Circle,
        names_of: Callable[[str], Sequence[str]],
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self.model, self.circle, self._names_of = words, circle, names_of
        super().__init__(words, vocabulary)
        self._rows = words._meta.db_table
        # The sort key and the circle's column of each person who has been read.
        self.read: dict[str, tuple[str, str]] = {}

    def _in_circle(self, column: str) -> str:
        # OFFSET keeps PostgreSQL from starting with the whole circle.
        return f"EXISTS (SELECT 1 FROM ({self.circle.sql}) c WHERE c.who = {column} LIMIT 1 OFFSET 0)"

    def _others(self) -> str:
        """Joins to each row `s` the same person's rows `o` that have one of some words."""
        if on_postgresql():
            own = f"SELECT person_id, word, place FROM {self._rows} WHERE person_id = s.person_id OFFSET 0"
            return f"JOIN LATERAL ({own}) o ON o.word IN (SELECT unnest(%s::text[]))"
        # The plus keeps SQLite from looking up every pair of a person and a word.
        return f"CROSS JOIN {self._rows} o ON o.person_id = s.person_id AND {among('+o.word')}"

    def holders(self, seeds: Collection[str], words: Collection[str]) -> list[tuple[str, str, int]]:
        seeded = f"SELECT DISTINCT person_id FROM {self._rows} WHERE {among('word')}"
        return fetch_many(
            3,
            f"SELECT s.person_id, o.word, o.place FROM ({seeded}) s {self._others()} "
            f"WHERE {self._in_circle('s.person_id')}",
            *(listed(seeds), listed(words), *self.circle.parameters),
        )

    def some_holders(self, word: str, most: int) -> list[tuple[str, str, int]]:
        return fetch(
            f"SELECT person_id, word, place FROM {self._rows} s WHERE word = %s AND {self._in_circle('s.person_id')} "
            f"ORDER BY place DESC, person_id DESC LIMIT {most}",
            *(word, *self.circle.parameters),
        )

    def meetings(self, seeds: Collection[str], words: Collection[str]) -> list[tuple[str, str, int, str, int]]:
        return fetch_many(
            5,
            f"SELECT s.person_id, s.word, s.place, o.word, o.place FROM {self._rows} s {self._others()} "
            f"WHERE {among('s.word')} AND {self._in_circle('o.person_id')}",
            *(listed(words), listed(seeds), *self.circle.parameters),
        )

    def middles(self, people: Collection[str]) -> dict[str, int]:
        sql = f"SELECT person_id, COUNT(*) FROM {self._rows} WHERE {among('person_id')} AND place = 0 GROUP BY 1"
        return dict(fetch(sql, listed(people)))

    def load(self, people: Collection[str]) -> None:
        if unread := [each for each in people if each not in self.read]:
            sql = f"SELECT who, ordered, named_in FROM ({self.circle.sql}) c WHERE {among('who')}"
            self.read |= {row[0]: row[1:] for row in fetch(sql, *self.circle.parameters, listed(unread))}

    def names(self, person: str) -> Sequence[str]:
        return self._names_of(self.read[person][1]) if person in self.read else ()

    def having(self, words: Sequence[str], most: int, *, whole: bool) -> set[str] | None:
        """Those in the circle whom `Word.having` matches, or None if there may be more than `most`."""
        if not words:
            return set()
        if whole:
            sql = f"SELECT word, people FROM {self._sounds} WHERE {among('word')}"
            if len(counts := dict(fetch(sql, listed(words)))) < len(words):
                return set()
            test, bounds = "{0}.word = %s", sorted(words, key=counts.__getitem__)
        else:
            test = "{0}.word >= %s AND {0}.word < %s"
            bounds = [each for word in sorted(words, key=len, reverse=True) for each in (word, word + LAST_LETTER)]
        also = f"SELECT 1 FROM {self._rows} o WHERE o.person_id = s.person_id AND {test.format('o')} LIMIT 1 OFFSET 0"
        tests = [test.format("s"), *[f"EXISTS ({also})"] * (len(words) - 1), self._in_circle("s.person_id")]
        sql = f"SELECT s.person_id FROM {self._rows} s WHERE {' AND '.join(tests)} LIMIT {most + 1}"
        rows = fetch(sql, *bounds, *self.circle.parameters)
        return {person for (person,) in rows} if len(rows) <= most else None
