"""Make sources of a reference manager's references, and none twice. A source that is here already is left as it is."""

import datetime
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from rapidfuzz.fuzz import token_set_ratio

from archive.curation.transactions import batches, require, writing
from archive.models import Ability, ImportedReference, Source, User
from archive.values.words.text import fold

from .records import SourceDetails, add_source

_AT_ONCE = 200
_TRACKING = re.compile(r"utm_\w+=.*|(?:fbclid|gclid)=.*")
_MUCH_THE_SAME = 90
_UNTITLED = "untitled web page"  # The desk calls a source so that was given by its address alone.


@dataclass(frozen=True, slots=True)
class Reference:
    number: int  # In its file.
    details: SourceDetails | None
    doi: str = ""
    part: str = ""  # Its volume, issue, pages and shelf mark.
    problem: str = ""  # Why it has no details.


@dataclass(slots=True)
class Outcome:
    created: list[str] = field(default_factory=list)
    unchanged: int = 0
    left_out: list[Reference] = field(default_factory=list)


class _Work(NamedTuple):
    """What tells one from another, in the forms in which they are compared."""

    title: str
    author: frozenset[str]
    publisher: str
    date: str
    url: str
    part: str

    @classmethod
    def of(cls, title: str, author: str, publisher: str, date: str, url: str, part: str) -> "_Work":
        names = frozenset(word for word in fold(author).split() if len(word) > 1 or not word.isascii())
        return cls(fold(title) or title, names, fold(publisher).removeprefix("the "), date, _plain_address(url), part)

    def is_twin_of(self, other: "_Work") -> bool:
        """Nothing that both of them state differs. "Death notices" of two days are two sources."""
        if (self.part and other.part and self.part != other.part) or not _agree(self.date, other.date):
            return False
        if self.url and other.url:
            is_alike = token_set_ratio(self.title, other.title) >= _MUCH_THE_SAME and "/" in self.url
            # Numbers tell apart the many items that a catalogue has at one address.
            is_alike &= re.findall(r"\d+", self.title) == re.findall(r"\d+", other.title)
            return self.url == other.url and (self.title == other.title or is_alike or other.title == _UNTITLED)
        authors = self.author <= other.author or other.author <= self.author
        return self.title == other.title and authors and _agree(self.publisher, other.publisher)


def _agree(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _plain_address(url: str) -> str:
    parts = urlsplit(url)
    query = "&".join(each for each in parts.query.split("&") if each and not _TRACKING.fullmatch(each))
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}{'?' * bool(query)}{query}"


def _digest(text: str) -> str:
    return text and hashlib.sha256(text.encode()).hexdigest()


class _Known:
    """Only the sources that the user may see, or the count of the unchanged would tell of a confidential one."""

    def __init__(self, user: User) -> None:
        self._sources, self._read = Source.all_visible_to(user), set[str]()
        self._works, self._digests = defaultdict[str, list[_Work]](list), set[str]()
        self._latest: datetime.datetime | None = None

    def catch_up(self) -> None:
        """With whatever has been entered meanwhile, by this import or by another."""
        fresh = self._sources.filter(entered_at__gte=self._latest) if self._latest else self._sources
        parts = {}
        for source_id, digest, part in ImportedReference.objects.filter(source__in=fresh).values_list(
            "source", "digest", "part"
        ):
            parts[source_id] = part
            self._digests.add(digest)
        for id_, at, title, author, publisher, date, url in fresh.values_list(
            "id", "entered_at", "title", "author", "publisher", "date", "url"
        ):
            self._latest = max(at, self._latest or at)
            if id_ not in self._read:
                self.add(id_, _Work.of(title, author, publisher, date, url, parts.get(id_, "")), [])

    def add(self, source_id: str, work: _Work, digests: Sequence[str]) -> None:
        self._read.add(source_id)
        self._digests.update(digests)
        for key in filter(None, (work.title, work.url)):
            self._works[key].append(work)

    def has(self, work: _Work, digests: Sequence[str]) -> bool:
        near = (each for key in filter(None, (work.title, work.url)) for each in self._works.get(key, ()))
        return not self._digests.isdisjoint(digests) or any(map(work.is_twin_of, near))


def _digests(reference: Reference, work: _Work) -> Iterator[str]:
    yield _digest(repr((*work._replace(author=frozenset()), sorted(work.author))))
    if reference.doi:
        # A book's chapters may all have its DOI.
        yield _digest(f"{reference.doi} {work.title[:12]}")


def import_references(user: User, references: Sequence[Reference]) -> Outcome:
    """It is safe to do again, and goes on where it was cut short."""
    require(user, Ability.PROPOSE)
    outcome, known = Outcome(left_out=[each for each in references if not each.details]), _Known(user)
    known.catch_up()
    for some in batches(references, _AT_ONCE):
        with writing(user, Ability.PROPOSE):
            known.catch_up()
            for reference, said in ((each, each.details) for each in some if each.details):
                date = said.date.edtf if said.date else ""
                work = _Work.of(said.title, said.author, said.publisher, date, said.url, _digest(reference.part))
                if known.has(work, digests := list(_digests(reference, work))):
                    outcome.unchanged += 1
                    continue
                source = add_source(user, said)
                ImportedReference.objects.bulk_create(
                    ImportedReference(source=source, digest=each, part=work.part) for each in digests
                )
                known.add(source.id, work, digests)
                outcome.created.append(source.id)
    return outcome
