"""What a page tells search engines and link previews: schema.org data, and Open Graph. Never how someone died."""

import json
import re
from textwrap import shorten

from django.utils.safestring import SafeString, mark_safe
from msgspec import Struct

from archive.public import read
from archive.public.documents import EventDocument, FactsDocument, PersonDocument
from archive.values.types.dates import Date
from archive.values.types.portraits import Portrait
from memorial.pages.languages import origin, permanent_address
from memorial.pages.people.lives import name_or_absence
from memorial.pages.people.portraits import public_address
from memorial.pages.people.stories import by_language
from memorial.pages.text_versions import introduction_of, line_of, title_of

_ISO_DATE = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2])(-[0-9]{2})?)?")
_SHORT = 200
_MARKUP = {ord(each): f"\\u{ord(each):04x}" for each in "<>&"}


class Card(Struct, frozen=True):
    title: str
    description: str
    about: dict[str, object]
    image: str = ""
    image_alt: str = ""

    @property
    def data(self) -> SafeString:
        stated = {"@context": "https://schema.org"} | {key: value for key, value in self.about.items() if value}
        return mark_safe(json.dumps(stated, ensure_ascii=False).translate(_MARKUP))


def _iso(edtf: str) -> str:
    """These dates have no way to say "about", so a doubtful date is left out."""
    return edtf if _ISO_DATE.fullmatch(edtf) else ""


def _date(document: FactsDocument, field: str) -> str:
    return date.edtf if isinstance(date := document.settled(field), Date) else ""


def _short(text: str) -> str:
    """Cut between words, unless the text is in a script that leaves no spaces between them."""
    text = " ".join(text.split())
    short = shorten(text, _SHORT, placeholder="…")
    return text[: _SHORT - 1] + "…" if short.endswith("…") and len(text) > _SHORT > 2 * len(short) else short


def _opening(document: FactsDocument, field: str, site: read.Site) -> str:
    settled = [fact for fact in document.facts_of(field) if fact.status == "accepted"]
    return next((_short(facts[0].value.text) for facts in by_language(settled, site).values()), "")


def person_card(person: PersonDocument, life_line: list[str], site: read.Site) -> Card | None:
    if not person.for_search_engines or not person.names():
        return None
    name, image, alt = name_or_absence(person), "", ""
    if isinstance(portrait := person.settled("portrait"), Portrait):
        image = origin() + public_address(person.id, portrait.image_id, portrait.sizes[-1].width)
        alt = portrait.caption.alt
    description = " · ".join(filter(None, [*life_line, _opening(person, "story", site)]))
    about: dict[str, object] = {
        "@type": "Person",
        "url": permanent_address("person", person.id),
        "name": name,
        "alternateName": [each.text for each in person.names() if each.text != name],
        "birthDate": _iso(_date(person, "born")),
        "deathDate": _iso(_date(person, "died")),
        "description": description,
        "image": image,
    }
    return Card(name, description, about, image, alt)


def event_card(event: EventDocument, where_and_when: str) -> Card:
    start, slash, end = _date(event, "date").partition("/")
    place = event.settled("place")
    about: dict[str, object] = {
        "@type": "Event",
        "url": permanent_address("event", event.id),
        "name": event.title,
        "startDate": _iso(start),
        "endDate": _iso(end if slash else start),
        "location": {"@type": "Place", "name": place.words()} if place else None,
    }
    return Card(title_of(event), where_and_when, about)


def site_card(site: read.Site) -> Card:
    words = _short(introduction_of(site))
    about: dict[str, object] = {"@type": "WebSite", "url": permanent_address("home"), "name": site.name}
    return Card(line_of(site, "name"), words, about | {"description": words})


def downloads_card(site: read.Site, formats: dict[str, str]) -> Card:
    """`formats` has each download's address, with its media type."""
    words = _short(site.introduction or site.inclusion_rule)
    about: dict[str, object] = {
        "@type": "Dataset",
        "url": permanent_address("downloads"),
        "name": site.name,
        "description": words,
        "license": site.licence.url if site.licence else "",
        "distribution": [
            {"@type": "DataDownload", "contentUrl": origin() + address, "encodingFormat": kind}
            for address, kind in formats.items()
        ],
    }
    return Card(site.name, words, about)
