"""A row's texts in other languages, as its `versions` column holds them.

Each text's versions are stored with the words that they were made from, and are shown only while those stand. So
whatever is taken out of an original cannot stay public in another language.
"""

from collections.abc import Collection, Mapping
from typing import TypedDict

from archive.values.names.collation import SCRIPTS
from archive.values.words.text import tidy

# The settings' texts that can have versions. The first four are in Markdown.
IN_MARKDOWN = ("introduction", "method", "inclusion_rule", "support")
SETTING_TEXTS = ("name", *IN_MARKDOWN, "contact", "terms")


class _Versions(TypedDict):
    of: str | None  # None once an erasure has taken words out of it.
    texts: dict[str, str]  # By language.


Stored = Mapping[str, _Versions]  # By column.


def written(stored: Stored, column: str) -> dict[str, str]:
    """By language, whether or not they are up to date."""
    texts = stored[column]["texts"] if column in stored else {}
    return {code: texts[code] for code in SCRIPTS if code in texts}


def current(stored: Stored, column: str, original: str) -> dict[str, str]:
    return written(stored, column) if column in stored and stored[column]["of"] == original else {}


def with_versions(stored: Stored, column: str, original: str, texts: Mapping[str, str]) -> dict[str, _Versions]:
    others = {key: each for key, each in stored.items() if key != column}
    return others | {column: _Versions(of=original, texts=dict(texts))} if texts else others


def outdated(stored: Stored, columns: Collection[str]) -> dict[str, _Versions]:
    """The versions of these columns are kept, and are not shown until a moderator has saved them again."""
    return {key: _Versions(of=None, texts=each["texts"]) if key in columns else each for key, each in stored.items()}


def as_cell(texts: Mapping[str, str]) -> str:
    """For an export: "es: Alumnos", one to a line."""
    return "\n".join(f"{code}: {text}" for code, text in texts.items())


def from_cell(cell: str, column: str, original: str, limit: int) -> dict[str, _Versions]:
    """A line that is not a version in one of the site's languages is passed over."""
    lines = (line.partition(": ") for line in cell.splitlines())
    texts = {code: tidy(text, limit) for code, _colon, text in lines if code in SCRIPTS and 0 < len(text) <= limit}
    return with_versions({}, column, original, texts)
