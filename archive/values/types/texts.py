"""Values that are words: a line, or a paragraph."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from django.utils.translation import gettext as _

from archive.values.words.text import LINE_LIMIT, PARAGRAPH_LIMIT, language_tag, required, tidy_lines

from .base import LANGUAGE, Detail, Input, Stored, Value, stored


@dataclass(frozen=True, slots=True)
class Line(Value):
    """A few words, such as a place or an occupation."""

    text: str
    language: str = ""
    LIMIT: ClassVar[int] = LINE_LIMIT
    TYPE = "line"

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(text).checked()

    @classmethod
    def from_inputs(cls, parts: Mapping[str, Any]) -> Self:
        return cls(parts[""], **{part: text for part, text in parts.items() if part and text})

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
    TYPE = "paragraph"
    IS_LONG = IS_ORDERED = True

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        hint = _("Line breaks are kept, and a blank line begins a new paragraph.")
        if field_key not in ("story", "account"):
            return [Input(hint=hint, widget="paragraph"), LANGUAGE]
        runs_on = _("Go on in the same paragraph"), _("For a sentence with another source than the one before.")
        return [Input(hint=hint, widget="long paragraph"), LANGUAGE, Input("runs_on", *runs_on, "tick", optional=True)]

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
