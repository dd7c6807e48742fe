"""Read the references that Zotero and the like export, as RIS or CSL-JSON."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

from django.utils.translation import gettext as _

from archive.curation.sources.records import SourceDetails, web_address
from archive.curation.sources.references import Reference
from archive.models import SourceKind
from archive.preservation.captures.texts import lines_in
from archive.preservation.encodings import encoding_of
from archive.values.dates.parser import read_date
from archive.values.errors import BadValue
from archive.values.types.dates import Date
from archive.values.words.text import LINE_LIMIT, PARAGRAPH_LIMIT

LARGEST_FILE = 50 * 1024 * 1024
_NAMES_LIMIT = 300
# RIS's types in capitals, and CSL's.
_KINDS = {
    name: kind
    for kind, names in {
        SourceKind.NEWS: "NEWS MGZN article-newspaper article-magazine broadcast",
        SourceKind.OFFICIAL: "RPRT GOVDOC CASE HEAR STAT BILL LEGAL report legal_case legislation hearing bill treaty",
        SourceKind.BOOK: "BOOK CHAP EBOOK ECHAP EDBOOK book chapter",
        SourceKind.TESTIMONY: "interview",
        SourceKind.LIST: "DATA DBASE dataset",
        SourceKind.PHOTOGRAPH: "ART FIGURE graphic figure",
    }.items()
    for name in names.split()
}
# What CSL calls each detail, and RIS's tags for it, the likeliest first.
_RIS_TAGS = {
    "type": "TY",
    "title": "TI T1 CT BT",
    "container-title": "T2 JF JO JA J2 BT",
    "publisher": "PB",
    "publisher-place": "CY",
    "volume": "VL",
    "issue": "IS",
    "URL": "UR L2",
    "DOI": "DO",
    "ISBN": "SN",
    "archive": "DB",
    "archive_location": "AN AV",
    "call-number": "CN",
    "note": "N1",
}
_NOTED = (
    "volume",
    "issue",
    "page",
    "publisher-place",
    "archive",
    "archive_location",
    "call-number",
    "ISBN",
    "DOI",
    "note",
)
# What Zotero allows in a title.
_MARKUP = re.compile(r"</?(?:i|b|sub|sup|span|sc)(?: [^<>]*)?>")
_RIS_LINE = re.compile(r"^[^\S\n]*([A-Z][A-Z0-9])[^\S\n]{1,3}[-–—](?:[^\S\n]+|$)", re.M)


def read_references(file: IO[bytes]) -> list[Reference]:
    """One that cannot become a source says why. Raises BadValue if the file is neither format."""
    if len(data := file.read(LARGEST_FILE + 1)) > LARGEST_FILE:
        raise BadValue(_("The file is larger than the limit of %d MB. Export it in parts.") % (LARGEST_FILE >> 20))
    text = "\n".join(re.split(r"\r\n?|\n", data.decode(encoding_of(data), errors="replace"))).lstrip("\ufeff \n\t")
    items = _csl_items(text) if text.startswith(("[", "{")) else list(_ris_items(text))
    if not items:
        raise BadValue(_("The file holds no references. Export them as RIS or CSL-JSON."))
    return [_reference(number, each) for number, each in enumerate(items, start=1)]


def _csl_items(text: str) -> list[Any]:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadValue(_("The file is not whole JSON (%s). Export it again as CSL-JSON.") % str(error)[:80]) from None
    items = found.get("items", [found]) if isinstance(found, dict) else found
    is_csl = isinstance(items, list) and any(
        isinstance(each, dict) and each.keys() & {"title", "type"} for each in items
    )
    return items if is_csl else []


def _ris_items(text: str) -> Iterator[dict[str, Any]]:
    """Each as CSL would have it."""
    import rispy

    # The library wants exactly two spaces after a tag, and passes over a reference that has no line to end it.
    even = re.sub(r"^ER  - .*$", "", _RIS_LINE.sub(r"\1  - ", text), flags=re.M)
    tags = {tag: tag for tag in {*_RIS_LINE.findall(text), "TY", "ER", "UK"}}
    for record in re.split(r"^(?=TY  - )", even, flags=re.M)[1:]:
        options = {"mapping": tags, "list_tags": ["AU", "A1", "UR"], "delimiter_tags_mapping": {}}
        (entry,) = rispy.loads(f"{record}\nER  - \n", **options)
        item: dict[str, Any] = {
            name: next((_first(entry[tag]) for tag in tags_of.split() if entry.get(tag)), "")
            for name, tags_of in _RIS_TAGS.items()
        }
        dates = [_first(entry[tag]) for tag in ("DA", "PY", "Y1") if entry.get(tag)]
        # EndNote has the year in one tag, and the rest of the date in the other.
        raw = dates[0] if dates and re.search(r"\d{4}", dates[0]) else " ".join(dates[:2])
        yield item | {
            "author": [_ris_name(each) for each in (*entry.get("AU", ()), *entry.get("A1", ()))],
            "page": "-".join(_first(entry[tag]) for tag in ("SP", "EP") if entry.get(tag)),
            "issued": {"raw": raw},
        }


def _first(value: Any) -> str:
    return str(value[0] if isinstance(value, list) and value else value)


def _ris_name(name: str) -> dict[str, str]:
    family, _comma, rest = name.partition(",")
    given, _comma, suffix = rest.partition(",")
    return {"family": family, "given": given, "suffix": suffix}


def _text(value: Any) -> str:
    value = value[0] if isinstance(value, list) and value else value
    plain = _MARKUP.sub("", str(value)) if isinstance(value, str | int | float) else ""
    return " ".join(lines_in(plain[:PARAGRAPH_LIMIT]).split())


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _names(people: Any) -> str:
    parts = ("literal", "given", "dropping-particle", "non-dropping-particle", "family", "suffix")
    names = (
        " ".join(filter(None, (_text(each.get(part)) for part in parts))) if isinstance(each, dict) else _text(each)
        for each in (people if isinstance(people, list) else [people])
    )
    return "; ".join(filter(None, names))


def _edtf(parts: Sequence[Any]) -> str:
    return "-".join(f"{int(each):0{2 if at else 4}}" for at, each in enumerate(parts[:3]) if each and int(each))


def _date(issued: Any) -> tuple[Date | None, str]:
    """The date or, where it cannot be read for sure, its wording."""
    said: Mapping[str, Any] = issued if isinstance(issued, dict) else {"raw": issued}
    wording, parts = _text(said.get("raw") or said.get("literal")), said.get("date-parts")
    if in_order := re.fullmatch(r"(\d{4})(?:[/-](\d{0,2})(?:[/-](\d{0,2})(?:[/T].*)?)?)?", wording):
        parts = parts or [in_order.groups()]
    with suppress(BadValue, ValueError, TypeError, KeyError, OverflowError):
        if parts:
            return Date.parse("/".join(_edtf(each) + "~" * bool(said.get("circa")) for each in parts[:2])).checked(), ""
        if wording:
            return read_date(wording), ""
    return None, wording or (_cut(str(parts), 80) if parts and parts != [[]] else "")


def _reference(number: int, item: Any) -> Reference:
    if not (isinstance(item, dict) and (title := _text(item.get("title")))):
        return Reference(number, None, problem=_("It has no title. Give it one, and import the file again."))
    said = {name: _text(value) for name, value in item.items()}
    (date, wording), authors = _date(item.get("issued")), _names(item.get("author"))
    notes = [f"{name.replace('_', ' ').replace('-', ' ')}: {said[name]}" for name in _NOTED if said.get(name)]
    notes += [f"date: {wording}"] * bool(wording)
    doi = re.sub(r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi: ?)", "", said.get("DOI", ""))
    doi = doi if doi.startswith("10.") else ""
    try:
        url = web_address(said.get("URL") or (doi and f"https://doi.org/{doi}"))
    except BadValue:
        url, notes = "", [*notes, f"address: {said.get('URL') or doi}"]
    container, publisher = said.get("container-title", ""), said.get("publisher", "")
    container = "" if container == title else container
    notes += [f"publisher: {publisher}"] * bool(container and publisher)
    notes += [each for each, limit in ((title, LINE_LIMIT), (authors, _NAMES_LIMIT)) if len(each) > limit]
    details = SourceDetails(
        _cut(title, LINE_LIMIT),
        _KINDS.get(said.get("type", ""), SourceKind.OTHER),
        _cut(authors, _NAMES_LIMIT),
        _cut(container or publisher, _NAMES_LIMIT),
        date,
        url,
        note=_cut("; ".join(notes), PARAGRAPH_LIMIT),
    )
    part = [
        re.sub("[–—]", "-", said.get(name, ""))
        for name in ("volume", "issue", "page", "archive_location", "call-number")
    ]
    return Reference(number, details, doi.lower(), "|".join(part) if any(part) else "")
