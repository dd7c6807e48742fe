"""The list of places, and a place's page: who lived, was held, died or is remembered there, each under that heading."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from archive.public import read
from archive.public.documents import Bundle, PlaceDocument
from archive.values.subjects import About
from archive.values.types.places import PlaceName
from memorial.pages.events.event import event_list
from memorial.pages.languages import language, site_in_hand
from memorial.pages.lists.pagination import PageAddress, names_page, page_addresses, pager
from memorial.pages.people.stories import tellings
from memorial.pages.phrases import date_words
from memorial.pages.responses import PublicRequest, page, public_view
from memorial.pages.site.corrections import corrections_of
from memorial.pages.sources.footnotes import Notes, Reference, label_of, row

from .maps import Pin, map_of

PLACES_PER_PAGE = 150
NAMES_UNDER_A_HEADING = 60
EVENTS_SHOWN = 100
_SOURCES_CREDITED = 5

# By the values of `fields.PLACE_ROLES`, in the order of a life.
HEADINGS = {
    "born": gettext_lazy("Born here"),
    "home": gettext_lazy("Lived here"),
    "detained": gettext_lazy("Detained here"),
    "held": gettext_lazy("Held here"),
    "disappeared": gettext_lazy("Last seen here"),
    "scene": gettext_lazy("A source connects this place with what happened to them"),
    "died": gettext_lazy("Died here"),
    "found": gettext_lazy("Found here"),
    "identified": gettext_lazy("Their remains were identified here"),
    "buried": gettext_lazy("Buried here"),
    "commemorated": gettext_lazy("Commemorated here"),
}


@dataclass(frozen=True, slots=True)
class ListedPlace:
    id: str
    name: str
    language: str
    within: str
    people: int
    on_the_map: bool


def name_for_reader(place: PlaceDocument) -> PlaceName:
    """Its present name in the reader's language, or else the one that leads."""
    names = place.names() or [PlaceName(place.title)]
    return next(
        (each for each in names if each.language.partition("-")[0] == language() and not each.is_former), names[0]
    )


def listed_places(places: Sequence[PlaceDocument], apart_from: str = "") -> list[ListedPlace]:
    """Each is told from its namesakes by the place around it, unless that is `apart_from`."""
    larger = read.places_by_id({each.parent for each in places} - {"", apart_from})
    people = read.people_at_each(site_in_hand()) if places else {}
    return [
        ListedPlace(
            each.id,
            (name := name_for_reader(each)).text,
            name.language,
            name_for_reader(larger[each.parent]).text if each.parent in larger else "",
            people.get(each.id, 0),
            bool(each.spot),
        )
        for each in places
    ]


def _map_and_list(
    site: read.Site, lines: list[read.PlaceLine], number: int, address: PageAddress, whole: PlaceDocument | None = None
) -> dict[str, Any]:
    """What parts/map.html and parts/places.html need. `lines` are the parts of the `whole`, or all the places."""
    paging = pager(number, len(lines), PLACES_PER_PAGE, address)
    ids = [each.id for each in lines[(number - 1) * PLACES_PER_PAGE :][:PLACES_PER_PAGE]]
    documents, has_parts = read.places_by_id(ids), read.atlas(site).parts
    pins = [Pin(each.spot, each.name, each.id in has_parts) for each in lines if each.spot and number == 1]
    credited = [Reference(each) for each in read.sources_of_places()] if pins else []
    off_the_map = read.people_off_the_map(whole.id if whole else "", site) if pins else 0
    if whole and whole.spot and number == 1:
        pins.insert(0, Pin(whole.spot, name_for_reader(whole).text, True))
    starts = {
        each.sort_key[:1].upper(): at for at, each in reversed(list(enumerate(lines))) if each.sort_key[:1].isalpha()
    }
    return {
        "map": map_of(pins),
        "credited": credited
        if len(credited) <= _SOURCES_CREDITED
        else [e for e in credited if "geonames" in e.source.url],
        "off_the_map": off_the_map,
        "places": listed_places([documents[id_] for id_ in ids if id_ in documents], whole.id if whole else ""),
        "letters": [
            (letter, f"{address(at // PLACES_PER_PAGE + 1)}#place-{lines[at].id}")
            for letter, at in sorted(starts.items())[:60]
            if len(lines) > PLACES_PER_PAGE
        ],
        **paging,
    }


@public_view
def places(request: PublicRequest, place_id: str = "", number: int = 1) -> HttpResponse:
    """All of them, or the parts of one."""
    whole, atlas = read.place(place_id)[0] if place_id else None, read.atlas(request.site)
    address = page_addresses("place_parts", place_id) if whole else page_addresses("places")
    context = _map_and_list(request.site, atlas.within(place_id) if whole else atlas.places, number, address, whole)
    return page(request.site, "places", {"whole": whole, "name": whole and name_for_reader(whole), **context})


@public_view
def place(request: PublicRequest, place_id: str) -> HttpResponse:
    return page(request.site, "place", place_page_context(request.site, *read.place(place_id)))


@public_view
def names(request: PublicRequest, place_id: str, role: str, number: int = 1) -> HttpResponse:
    site, (document, _bundle) = request.site, read.place(place_id)
    if role not in HEADINGS:
        raise read.NotPublic
    listed = names_page(
        read.People(at=place_id, role=role), site, number, page_addresses("place_names", place_id, role)
    )
    return page(
        site, "place_names", {"place": document, "name": name_for_reader(document), "heading": HEADINGS[role], **listed}
    )


def place_page_context(site: read.Site, place: PlaceDocument, bundle: Bundle) -> dict[str, Any]:
    """The order of the keys is the order of the page, and so of the sources' numbers."""
    notes, name, roles = Notes(bundle, About.PLACE), name_for_reader(place), read.roles_at(place.id)
    leading = [fact for fact in place.facts_of("name") if fact.value.typed() == name][:1]
    others = [fact for fact in place.facts_of("name") if fact not in leading]
    parts = read.atlas(site).within(place.id)
    under = {role: _under(site, place.id, role) for role in HEADINGS if role in roles}
    return {
        "place": place,
        "name": name,
        "cited_name": next((notes.cite(fact, name.text) for fact in leading), None),
        "within": [
            [replace(notes.cite(fact), text=name_for_reader(bundle.places[place.parent]).text)]
            for fact in place.facts_of("within")
            if place.parent in bundle.places
        ],
        "beyond": [(id_, name_for_reader(bundle.places[id_])) for id_ in place.around[1:] if id_ in bundle.places],
        "account": tellings(place.facts_of("account"), notes, site),
        "under": [(HEADINGS[role], role, listed) for role, listed in under.items() if listed["entries"]],
        "entries": [entry for listed in under.values() for entry in listed["entries"]],
        "events": event_list(read.events_at(place.id, EVENTS_SHOWN)),
        **_map_and_list(site, parts, 1, page_addresses("place_parts", place.id), place),
        "rows": [
            *row(_("Also called"), [[notes.cite(fact)] for fact in others]),
            *(
                each
                for facts in map(place.facts_of, ("kind", "coordinates"))
                if facts
                for each in row(label_of(facts[0], About.PLACE), [notes.cite_all(facts)])
            ),
        ],
        "corrections": corrections_of(place, bundle, notes),
        "notes": notes.all(),
        "reviewed": date_words(place.reviewed),
    }


def _under(site: read.Site, place_id: str, role: str) -> dict[str, Any]:
    address = page_addresses("place_names", place_id, role)
    return names_page(read.People(at=place_id, role=role), site, 1, address, NAMES_UNDER_A_HEADING)
