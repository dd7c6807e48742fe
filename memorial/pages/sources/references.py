"""How to cite a page or a source: as text, RIS, BibTeX and CSL-JSON. What is not known is left out."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.values.types.dates import Date
from memorial.pages.phrases import date_words, isolated

# A kind of source, or a page of ours: its type in RIS, BibTeX and CSL.
_TYPES = {
    "page": ("ELEC", "misc", "webpage"),
    "news": ("NEWS", "misc", "article-newspaper"),
    "official": ("RPRT", "misc", "report"),
    "list": ("DATA", "misc", "dataset"),
    "book": ("BOOK", "book", "book"),
    "photograph": ("ART", "misc", "graphic"),
}
_TEX = str.maketrans(
    {each: f"\\{each}" for each in "&%$#_"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # BibTeX counts braces even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
)


@dataclass(frozen=True, slots=True)
class Work:
    id: str
    title: str
    url: str
    kind: str = "page"
    author: str = ""
    publisher: str = ""
    date: str = ""  # EDTF. For a page, when it was last reviewed.

    @property
    def types(self) -> tuple[str, str, str]:
        return _TYPES.get(self.kind, ("GEN", "misc", "document"))

    @property
    def date_parts(self) -> list[int]:
        """Year, month and day, as far as they are certain. Empty for a date that needs words."""
        date = Date.parse(self.date) if self.date else None
        if not date or not date.year or date.start != date.end or not (day := date.start):
            return []
        return [] if day.approximate or day.uncertain or day.season else [*filter(None, (day.year, day.month, day.day))]


def as_text(work: Work) -> str:
    """For a page, where each part keeps its own direction."""
    date = date_words(work.date)
    parts = (
        work.author,
        work.title,
        work.publisher,
        _("Last reviewed %s") % date if date and work.kind == "page" else date,
    )
    return " ".join(isolated(part) + ("" if part[-1] in ".?!" else ".") for part in parts if part)


def _plain_text(work: Work) -> str:
    return re.sub("[\u2068\u2069]", "", f"{as_text(work)} {work.url}\n")


def _ris(work: Work) -> str:
    parts = work.date_parts
    lines = {
        "TY": work.types[0],
        "AU": work.author,
        "TI": work.title,
        "T2" if work.kind in ("page", "news") else "PB": work.publisher,
        "PY": str(parts[0]) if parts else "",
        "DA": "/".join([*(f"{each:02}" for each in parts), "", "", ""][:4]) if parts else "",
        "N1": "" if parts else date_words(work.date),
        "UR": work.url,
    }
    return "".join(f"{tag}  - {' '.join(text.split())}\r\n" for tag, text in lines.items() if text) + "ER  - \r\n"


def _bibtex(work: Work) -> str:
    parts = work.date_parts
    # A second pair of braces keeps a title's capitals, and keeps an author from being split into first and last names.
    fields = {
        "author": work.author and f"{{{work.author.translate(_TEX)}}}",
        "title": f"{{{work.title.translate(_TEX)}}}",
        "publisher" if work.kind == "book" else "howpublished": work.publisher.translate(_TEX),
        "year": str(parts[0]) if parts else "",
        "date": work.date if parts else "",
        "note": "" if parts else date_words(work.date),
        "url": work.url.replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C"),
    }
    body = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
    return f"@{work.types[1]}{{{work.id},\n{body}}}\n"


def _csl(work: Work) -> str:
    issued = {"date-parts": [work.date_parts]} if work.date_parts else {"literal": date_words(work.date)}
    item = {
        "id": work.id,
        "type": work.types[2],
        "title": work.title,
        "author": work.author and [{"literal": work.author}],
        "container-title" if work.kind in ("page", "news") else "publisher": work.publisher,
        "issued": work.date and issued,
        "URL": work.url,
    }
    return json.dumps([{key: value for key, value in item.items() if value}], ensure_ascii=False, indent=2) + "\n"


# By the file's extension: the format's name, its media type, and what writes it.
FORMATS: dict[str, tuple[str, str, Callable[[Work], str]]] = {
    "txt": ("TXT", "text/plain", _plain_text),
    "ris": ("RIS", "application/x-research-info-systems", _ris),
    "bib": ("BibTeX", "application/x-bibtex", _bibtex),
    "json": ("CSL-JSON", "application/vnd.citationstyles.csl+json", _csl),
}
