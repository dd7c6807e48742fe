"""A place in a source's own words. Which place they mean is a separate decision: see `models.PlaceLink`."""

import datetime
import hashlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from django.utils.translation import gettext as _

from archive.values.words.text import fold

from .base import Detail, Input, Stored, stored
from .dates import Period
from .texts import Line

# The fields that repeat, and whose places can each have their own date.
EPISODES = ("held.place", "scene.place")


@lru_cache(maxsize=4096)
def name_key(text: str) -> str:
    """The same for spellings that differ only in case, accents and punctuation."""
    return hashlib.blake2b(fold(text).encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=4096)
def link_key(source_id: str, text: str, spot: str = "") -> str | None:
    """It is stored, so it must never change. None where there are no words to link."""
    if not any(map(str.isalpha, text)):
        return None
    return hashlib.blake2b(f"{source_id} {name_key(text)} {spot}".encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Where(Line):
    date: Period | None = None  # Only in an episode.
    spot: str = ""  # The coordinates that the source gives with it, as a `Spot` writes them. Never public.
    # Where a list gave it in several columns: how many of its comma-separated pieces came from each.
    levels: str = ""
    TYPE = "where"

    @classmethod
    def of_columns(cls, texts: Sequence[str]) -> Self:
        """The smallest place comes first."""
        texts = list(dict.fromkeys(texts))
        levels = " ".join(str(text.count(",") + 1) for text in texts) if len(texts) > 1 else ""
        return cls(", ".join(texts), levels=levels)

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        when = Input("date", _("When"), _("July to August 1974. Leave it out if the source does."), read_as=Period.TYPE)
        return [Input(), when] if field_key in EPISODES else [Input()]

    @classmethod
    def from_inputs(cls, parts: Mapping[str, Any]) -> Self:
        return cls(parts[""], date=Period.read(parts["date"]) if parts.get("date") else None)

    def to_inputs(self) -> dict[str, Any]:
        return {"": self.text, "date": self.date.to_inputs()[""] if self.date else ""}

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        date = Period.parse(detail["date"]) if "date" in detail else None
        return cls(text, detail.get("language", ""), date, detail.get("spot", ""), detail.get("levels", ""))

    def store(self) -> Stored:
        if not (self.language or self.date or self.spot or self.levels):
            return Stored(self.text)
        date = self.date.edtf if self.date else ""
        return stored(self.text, language=self.language, date=date, spot=self.spot, levels=self.levels)

    def check_on(self, today: datetime.date) -> None:
        if self.date:
            self.date.check_on(today)

    def for_readers(self) -> Self:
        return type(self)(self.text, self.language, self.date) if self.spot or self.levels else self

    def identity(self) -> Hashable:
        return (self.text.casefold(), self.date.identity()) if self.date else self.text.casefold()

    def words(self) -> str:
        return f"{self.text} ({self.date.words()})" if self.date else self.text

    def cell(self) -> str:
        return f"{self.text} [{self.date.edtf}]" if self.date else self.text

    def chain(self) -> list[str]:
        """The place, and those that the source says contain it. A comma alone says no such thing."""
        pieces, counts, found = self.text.split(","), [int(each) for each in self.levels.split()], []
        if sum(counts) != len(pieces):
            return [self.text]
        for count in counts:
            found.append(",".join(pieces[:count]).strip())
            del pieces[:count]
        return found if all(any(map(str.isalpha, each)) for each in found) else [self.text]

    def link_key(self, source_id: str) -> str | None:
        return link_key(source_id, self.text, self.spot)
