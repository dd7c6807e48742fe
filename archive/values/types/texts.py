"""Values that are words: a line, a paragraph, an entry in a timeline, or a link to an event."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from archive.values.words.text import LINE_LIMIT, PARAGRAPH_LIMIT, language_tag, required, tidy, tidy_lines

from .base import Detail, Stored, Value, stored
from .dates import Period


@dataclass(frozen=True, slots=True)
class Line(Value):
    """A few words, such as a place or an occupation."""

    text: str
    language: str = ""
    LIMIT: ClassVar[int] = LINE_LIMIT

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text, **detail)

    def store(self) -> Stored:
        return Stored(self.text, {"language": self.language} if self.language else {})

    def checked(self) -> Self:
        text, language = required(self.text, self.LIMIT), language_tag(self.language)
        return self if (text, language) == (self.text, self.language) else replace(self, text=text, language=language)

    def words(self) -> str:
        return self.text

    def identity(self) -> Hashable:
        return self.text.casefold()

    def vagueness(self) -> float:
        return self.text.isupper()


@dataclass(frozen=True, slots=True)
class Paragraph(Line):
    """A longer text. It keeps its line breaks, and a blank line in it begins a new paragraph."""

    runs_on: bool = False  # It goes on in the paragraph before it, so that each sentence can have its own source.
    LIMIT: ClassVar[int] = PARAGRAPH_LIMIT

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text, detail.get("language", ""), "runs_on" in detail)

    def store(self) -> Stored:
        return stored(self.text, language=self.language, runs_on="yes" * self.runs_on)

    def checked(self) -> Self:
        required(self.text, self.LIMIT)
        return replace(self, text=tidy_lines(self.text, self.LIMIT), language=language_tag(self.language))

    def identity(self) -> Hashable:
        """The same words are the same text, wherever the lines break."""
        return " ".join(self.text.casefold().split())

    def vagueness(self) -> float:
        return self.text.isupper() + ("\n" not in self.text) / 2


@dataclass(frozen=True, slots=True)
class Moment(Value):
    """An entry in an event's timeline. Where the source has no date, `when` keeps what it has: "Friday evening"."""

    text: str
    date: Period | None = None
    when: str = ""
    language: str = ""

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        date = Period.parse(detail["date"]) if "date" in detail else None
        return cls(text, date, detail.get("when", ""), detail.get("language", ""))

    def store(self) -> Stored:
        return stored(self.text, date=self.date.edtf if self.date else "", when=self.when, language=self.language)

    def checked(self) -> Self:
        return replace(self, text=required(self.text), when=tidy(self.when), language=language_tag(self.language))

    def identity(self) -> Hashable:
        return self.text.casefold(), self.date, self.when.casefold()

    def when_words(self) -> str:
        return self.date.words() if self.date else self.when

    def words(self) -> str:
        return f"{when}: {self.text}" if (when := self.when_words()) else self.text


@dataclass(frozen=True, slots=True)
class EventLink(Value):
    """Holds an event's id alone. Whoever shows it looks the title up."""

    event_id: str
    outside_toll: bool = False  # The person is remembered with the event, but its leading toll does not count them.

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text, "outside_toll" in detail)

    def store(self) -> Stored:
        return Stored(self.event_id, {"outside_toll": "yes"} if self.outside_toll else {})

    def vagueness(self) -> float:
        return not self.outside_toll

    def words(self) -> str:
        return self.event_id
