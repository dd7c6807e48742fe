"""Which of the languages that the site speaks an archive offers, and in which it opens."""

from collections.abc import Iterable, Sequence

from archive.values.names.collation import SCRIPTS


def base_of(code: str) -> str:
    """The language without its region or script: "es" for "es-AR"."""
    return code.partition("-")[0].lower()


def spoken_among(codes: Iterable[str]) -> list[str]:
    """In the order in which the site lists them."""
    bases = set(map(base_of, codes))
    return [code for code in SCRIPTS if code in bases]


def opening_language(languages: Iterable[str], offered: Sequence[str]) -> str:
    """The first of the archive's languages that it offers to readers."""
    return next((code for code in map(base_of, languages) if code in offered), offered[0])
