"""The index that static/memorial/search.js reads: terms, and what each leads to, in shards.

| Term          | Leads to                                                                   |
| w + a word    | the records whose names have it: p, e or l, and an id                      |
| n + letters   | the words that are these letters and one more, or a familiar form of them  |
| s + a key     | the words that may sound so, each with the outline of its sound            |
| p, d or a ... | the people who have one of `matching.search.terms`. A date is cut to a year |
| m + an id     | the people who are in that event or at that place                          |

Terms that begin alike share a shard, so a word's beginning finds it. Shards are scripts, since a page that is opened
from a disk may fetch nothing else.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, Self

import msgspec
from django.utils import translation

from archive.matching.customs import CUSTOMARY_SPELLINGS, other_forms
from archive.matching.names import index_words
from archive.matching.parts import parts_of
from archive.matching.phonetics import possible_keys, spoken
from archive.matching.search.browser_tables import tables
from archive.matching.search.terms import place_words, terms_of
from archive.public.documents import EventDocument, PersonDocument
from archive.public.summaries import PersonSummary
from memorial.pages.events.event import where_and_when
from memorial.pages.lists.entries import entries
from memorial.pages.text_versions import title_of

FOLDER = "search/index"
# On average, at most. The number of shards is a power of two, so that it seldom changes.
TERMS_IN_A_SHARD, RECORDS_IN_A_SHARD = 1000, 100
_SHARED_BEGINNING = 4
_KEYS_OF_A_WORD = 8
_TERMS = "terms"


class NameIndex:
    """It is gathered in a temporary file, so that memory does not grow with the archive."""

    def __init__(self, languages: Sequence[str]) -> None:
        self._languages = languages

    def __enter__(self) -> Self:
        self._rows = sqlite3.connect("")
        self._rows.executescript(
            "CREATE TABLE row (part, hash, key, value); CREATE TABLE word (word PRIMARY KEY) WITHOUT ROWID"
        )
        return self

    def __exit__(self, *_error: object) -> None:
        self._rows.close()

    def add_people(self, people: list[PersonDocument]) -> None:
        more = {}
        for person in people:
            names = [name.text for name in person.names()]
            self.add_names(record := f"p{person.id}", names)
            terms = terms_of((fact.field, fact.value.typed()) for fact in person.facts)
            within = (*person.listed_under, *(place for fact in person.facts for place in fact.places))
            for term in {*(each[:5] if each[0] == "d" else each for each in terms), *(f"m{id_}" for id_ in within)}:
                self.add(_TERMS, term, record)
            places = dict.fromkeys(fact.value.text for fact in person.facts if fact.value.type == "where")
            more[person.id] = {"names": names if len(names) > 1 else [], "places": list(filter(None, places))}
        summaries = [PersonSummary.of(each) for each in people]
        for code in self._languages:
            with translation.override(code):
                for each in entries(summaries, with_events=True):
                    row = [each.name, each.language, each.details, more[each.id] | {"apart": each.apart}, *each.events]
                    self.add(code, f"p{each.id}", row)

    def add_place(self, place_id: str, names: str) -> None:
        for word in set(place_words(names)):
            self.add(_TERMS, f"w{word}", f"l{place_id}")

    def add_event(self, event: EventDocument) -> None:
        self.add_names(f"e{event.id}", event.every_title())
        for word in {word for each in event.facts_of("place") for word in place_words(each.value.text)}:
            self.add(_TERMS, f"w{word}", f"e{event.id}")
        for code in self._languages:
            with translation.override(code):
                self.add(code, f"e{event.id}", [str(title_of(event)), "", where_and_when(event)])

    def add_names(self, record: str, names: list[str]) -> None:
        words = index_words(names)
        pairs = (span.text for name in names for span in parts_of(name).joined if span.end - span.start == 2)
        for word in {*words, *(each.replace(" ", "") for each in pairs)}:
            self.add(_TERMS, f"w{word}", record)
        for word in words:
            if self._rows.execute("INSERT OR IGNORE INTO word VALUES (?)", [word]).rowcount:
                shorter = {word[:at] + word[at + 1 :] for at in range(len(word)) if len(word) >= 4}
                for near in {*shorter, *other_forms(word), *CUSTOMARY_SPELLINGS.get(word, ())}:
                    self.add(_TERMS, f"n{near}", word)
                for key in filter(None, {spoken(word).key, *possible_keys(word)[:_KEYS_OF_A_WORD]}):
                    self.add(_TERMS, f"s{key}", [word, spoken(word).outline])

    def add(self, part: str, key: str, value: object) -> None:
        hashed = _hash(key[:_SHARED_BEGINNING] if part == _TERMS else key)
        self._rows.execute("INSERT INTO row VALUES (?, ?, ?, ?)", [part, hashed, key, msgspec.json.encode(value)])

    def files(self) -> Iterator[tuple[str, bytes]]:
        shards = {}
        for part in (_TERMS, *self._languages):
            (count,) = self._rows.execute("SELECT count(*) FROM row WHERE part = ?", [part]).fetchone()
            size = TERMS_IN_A_SHARD if part == _TERMS else RECORDS_IN_A_SHARD
            shards[part] = 1 << (count // size).bit_length()
            query = "SELECT hash % ?, key, value FROM row WHERE part = ? ORDER BY 1, 2, 3"
            empty = set(range(shards[part]))
            for number, rows in groupby(self._rows.execute(query, [shards[part], part]), lambda row: row[0]):
                empty.remove(number)
                by_key = groupby(rows, lambda row: row[1])
                yield _script(f"{part}-{number}", {key: [msgspec.Raw(row[2]) for row in same] for key, same in by_key})
            yield from (_script(f"{part}-{number}", {}) for number in empty)
        yield _script("tables", {**tables(), "shards": shards, "beginning": _SHARED_BEGINNING})


def without(ids: set[str] | None, titles: set[str], root: Path, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    """The files of an index with these records cut out, and every word that only they had. None stands for them all.

    `titles` are those that events have now. It assumes nothing of the files, which may be of two builds, or half cut.
    """

    def stays(record: str) -> bool:
        return ids is not None and record[1:] not in ids

    def read(path: str) -> dict[str, Any]:
        script = (root / path).read_bytes()
        return msgspec.json.decode(script[script.index(b",") + 1 : -len(b");\n")], type=dict[str, Any])

    words = set[str]()
    for path in paths:
        if path.startswith(f"{FOLDER}/{_TERMS}-"):
            words.update(term[1:] for term, led_to in read(path).items() if term[0] == "w" and any(map(stays, led_to)))

    def left_of(term: str, led_to: list[Any]) -> list[Any]:
        if term[0] not in "ns":
            return list(filter(stays, led_to)) if term[0] != "m" or stays(term) else []
        return [each for each in led_to if (each if term[0] == "n" else each[0]) in words]

    for path in paths:
        name, data = PurePosixPath(path).stem, read(path)
        if name.startswith(f"{_TERMS}-"):
            data = {term: left for term, led_to in data.items() if (left := left_of(term, led_to))}
        elif name != "tables":
            data = {
                record: [_row_left(each, titles) for each in entries_]
                for record, entries_ in data.items()
                if stays(record)
            }
        yield _script(name, data)


def _row_left(row: list[Any], titles: set[str]) -> list[Any]:
    """What tells someone from a namesake may name a relative or a source, so it waits for the next pass."""
    more: list[dict[str, Any]] = [each | {"apart": []} for each in row[3:] if isinstance(each, dict)]
    return [*row[:3], *more, *(each for each in row[3:] if isinstance(each, str) and each in titles)]


def _hash(text: str) -> int:
    """As in search.js."""
    total = 0
    for character in text:
        total = (total * 131 + ord(character)) % 1_000_003
    return total


def _script(name: str, data: dict[str, Any]) -> tuple[str, bytes]:
    return f"{FOLDER}/{name}.js", b'memorialIndex("%s",%s);\n' % (name.encode(), msgspec.json.encode(data))
