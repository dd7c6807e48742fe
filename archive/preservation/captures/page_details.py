"""What a page or a PDF says of itself: its title, author, publisher and date. A moderator confirms them.

Only what is declared is offered. Nothing is guessed from the text, the address, or when a file was made or changed.
"""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import Any

from .texts import paragraphs_of, parse_page, pdf_properties

Offers = dict[str, str]

_LIMITS = {"title": 500, "author": 300, "publisher": 300, "date": 40}
# For each detail, where to look, best first. "ld:" is a property of the page's JSON-LD.
_PLACES = {
    "title": ("citation_title", "ld:headline", "og:title", "dc.title", "dcterms.title", "twitter:title", "<title>"),
    "author": ("citation_author", "ld:author", "author", "dc.creator", "dcterms.creator", "article:author"),
    "publisher": ("citation_journal_title", "ld:publisher", "og:site_name", "dc.publisher", "dcterms.publisher"),
    "date": (
        *("citation_publication_date", "citation_date", "ld:datePublished", "article:published_time"),
        *("datepublished", "dcterms.issued", "dc.date.issued", "dc.date", "date"),
    ),
}


def offers_of_page(html: str) -> Offers:
    declared, found = _declared(html[:2_000_000]), {}
    for detail, places in _PLACES.items():
        for place in places:
            values = list(dict.fromkeys(filter(None, (_clean(detail, each) for each in declared.get(place, ())))))
            if values:
                found[detail] = (", ".join(values) if detail == "author" else values[0])[: _LIMITS[detail]]
                break
    if "title" in found and "publisher" in found:
        found["title"] = re.sub(rf"\s+[-|–—·:]\s+{re.escape(found['publisher'])}$", "", found["title"])
    return found


def offers_of_pdf(data: bytes | Path) -> Offers:
    said = pdf_properties(data)
    found = {detail: _clean(detail, said.get(detail.title(), ""))[: _LIMITS[detail]] for detail in ("title", "author")}
    return {detail: value for detail, value in found.items() if value}


def _clean(detail: str, text: str) -> str:
    text = " ".join(paragraphs_of(text[:2000]).split())
    if detail == "date":
        return _date(text)
    return "" if text.startswith(("http://", "https://")) else text


def _date(text: str) -> str:
    """As precise as the page gives it, and on the page's own day, whatever its time zone."""
    if not (found := re.match(r"([12]\d{3})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?(?:$|[T ]\d)", text, re.A)):
        return ""
    parts = [int(each) for each in found.groups() if each]
    try:
        datetime.date(*[*parts, 1, 1][:3])
    except ValueError:
        return ""
    return "-".join(f"{each:02}" for each in parts)


def _declared(html: str) -> dict[str, list[str]]:
    """What the page says, by the names that `_PLACES` has."""
    page, said = parse_page(html), defaultdict(list)
    for meta in page.css("meta"):
        given = meta.attributes
        if name := given.get("property") or given.get("name") or given.get("itemprop"):
            said[name.lower()].append(given.get("content") or "")
    said["<title>"] = [title.text() for title in page.css("title")[:1]]
    for script in page.css('script[type="application/ld+json" i]'):
        if "ld:headline" not in said:
            with suppress(ValueError, RecursionError):
                for key, value in _linked_data(json.loads(script.text())):
                    said[f"ld:{key}"].append(unescape(value))
    return said


def _linked_data(data: Any) -> Iterator[tuple[str, str]]:
    nodes = [node for each in _objects(data) for node in (each, *_objects(each.get("@graph")))]
    by_id = {str(each["@id"]): each for each in nodes if "@id" in each}
    article = next((each for each in nodes if "headline" in each), {})
    for key in ("headline", "author", "publisher", "datePublished"):
        for value in article[key] if isinstance(article.get(key), list) else [article.get(key)]:
            if isinstance(value, dict):
                value = value.get("name") or by_id.get(str(value.get("@id")), {}).get("name")
            if isinstance(value, str):
                yield key, value


def _objects(data: Any) -> Iterator[dict[str, Any]]:
    return (each for each in (data if isinstance(data, list) else [data]) if isinstance(each, dict))
