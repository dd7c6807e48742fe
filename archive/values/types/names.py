"""A name is one string, as written. The forms in which names are compared are derived, and never displayed."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.values.errors import BadValue
from archive.values.words.text import fold, language_tag, required, tidy, words_of

from .base import LANGUAGE, Detail, Input, Stored, Value, stored

NAME_LIMIT = 300
SORT_KEY_LIMIT = 120

# In the order in which they are chosen to lead a page.
NAME_KINDS = {
    "full": gettext_lazy("Full name"),
    "as-printed": gettext_lazy("Name as printed"),
    "birth": gettext_lazy("Name at birth"),
    "married": gettext_lazy("Married name"),
    "nickname": gettext_lazy("Nickname"),
}
_PLACES = {kind: place for place, kind in enumerate(NAME_KINDS)}
# A write folds each of its names many times.
_folded = lru_cache(maxsize=4096)(fold)


@dataclass(frozen=True, slots=True)
class Name(Value):
    text: str
    kind: str = "full"
    language: str = ""
    sort_form: str = ""
    pronunciation: str = ""
    TYPE = "name"
    IS_ORDERED = True

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(text).checked()

    @classmethod
    def inputs(cls, field_key: str) -> Sequence[Input]:
        return [
            Input(hint=_("As the source writes it, or “not known”.")),
            Input("kind", _("Kind of name"), widget="choice", choices=list(NAME_KINDS.items()), optional=True),
            Input(
                "sort_form",
                _("Listed under"),
                _("For example “Valderrey, Ines”. Otherwise, its first word."),
                optional=True,
            ),
            Input("pronunciation", _("Pronounced"), optional=True),
            LANGUAGE,
        ]

    @classmethod
    def from_inputs(cls, parts: Mapping[str, Any]) -> Self:
        return cls(parts[""], **{part: text for part, text in parts.items() if part and text})

    @classmethod
    def from_parts(cls, given: str, family: str, language: str = "") -> Self:
        """One name from a list's separate columns, sorted by the family name."""
        given, family = tidy(given), tidy(family)
        return cls(f"{given} {family}".strip(), "full", language, f"{family}, {given}" if given and family else "")

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        return cls(text, **detail)

    def store(self) -> Stored:
        return stored(
            self.text,
            kind=self.kind,
            language=self.language,
            sort_form=self.sort_form,
            pronunciation=self.pronunciation,
        )

    def checked(self) -> Self:
        if self.kind not in NAME_KINDS:
            raise BadValue(_("“%s” is not a kind of name.") % self.kind)
        text = required(self.text, NAME_LIMIT)
        if not any(map(str.isalpha, text)):
            raise BadValue(_("“%s” has no letters, so it is not a name.") % text)
        sort_form = self.sort_form and tidy(self.sort_form, NAME_LIMIT + 1)
        pronunciation = self.pronunciation and tidy(self.pronunciation, NAME_LIMIT)
        return type(self)(text, self.kind, language_tag(self.language), sort_form, pronunciation)

    def words(self) -> str:
        return self.text

    def identity(self) -> Hashable:
        return self.text.casefold()

    def vagueness(self) -> float:
        # Of two equal names, lead with the one not in capitals, then the one that says more about itself.
        return 10 * self.text.isupper() - sum(map(bool, (self.language, self.sort_form, self.pronunciation)))

    def rank(self, others: Sequence["Name"]) -> tuple[bool, int]:
        """The lowest leads. A given name alone never leads a name that it is part of."""
        fragment = (
            len(others) > 1
            and " " not in (word := _folded(self.text))
            and any(word in words for each in others if len(words := words_of(each.text)) > 1)
        )
        return fragment, _PLACES[self.kind]

    def sort_key(self) -> str:
        """Orders names byte by byte, and so alike on every database."""
        return in_sort_form(self.sort_form or self.text)[:SORT_KEY_LIMIT]


def in_sort_form(text: str) -> str:
    """Folded, so that a surname before a comma comes before any longer one."""
    return " ".join([f"{_folded(part)} " for part in text.split(",")]).strip()
