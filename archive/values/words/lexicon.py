"""The words that lists use, from the files in `languages/`. They are read when one is first needed."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from .phrases import bare

T = TypeVar("T")
Language = Mapping[str, Any]

FOLDER = Path(__file__).with_name("languages")


@cache
def languages() -> dict[str, Language]:
    """By their codes."""
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(FOLDER.glob("*.toml"))}


def listed(text: str) -> list[str]:
    return [" ".join(each.split()) for each in text.split(",") if each.strip()]


def locales_of(code: str) -> list[str]:
    return listed(languages()[code].get("locales", code))


@cache
def spellings(section: str, key: str) -> tuple[str, ...]:
    """A list in every language, as it is written."""
    return tuple(each for language in languages().values() for each in listed(language.get(section, {}).get(key, "")))


@cache
def words(section: str, *keys: str) -> frozenset[str]:
    """These lists in every language, as bare phrases."""
    return frozenset(bare(each) for key in keys for each in spellings(section, key))


def entries(language: Language, section: str) -> list[tuple[str, str]]:
    """Each bare phrase in one language's section, with the key of its list."""
    return [(bare(each), key) for key, text in language.get(section, {}).items() for each in listed(text)]


@cache
def meanings(section: str) -> dict[str, str]:
    """The key of each bare phrase in a section."""
    return agreed(each for language in languages().values() for each in entries(language, section))


def agreed(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """A phrase that means one thing here and another there is left out, so that it is never read by a guess."""
    found = defaultdict(set)
    for phrase, meaning in pairs:
        found[phrase].add(meaning)
    return {phrase: each.pop() for phrase, each in found.items() if len(each) == 1}


@cache
def languages_with(section: str) -> dict[str, set[str]]:
    """The languages that list each bare phrase."""
    found = defaultdict(set)
    for code, language in languages().items():
        for phrase, _key in entries(language, section):
            found[phrase].add(code)
    return dict(found)
