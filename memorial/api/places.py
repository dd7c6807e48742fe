"""Places as JSON, and as GeoJSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from msgspec import structs

from archive.public import read
from archive.public.documents import Bundle, PlaceDocument

from .shapes import Record, record_json


class Place(Record):
    name: str
    parent: str | None
    lat: float | None
    lon: float | None


def place_json(place: PlaceDocument, bundle: Bundle, *, invented: bool) -> Place:
    lat, lon = place.spot or (None, None)
    record = record_json(place, "places", bundle, invented)
    return {"name": place.title, "parent": place.parent or None, "lat": lat, "lon": lon, **record}


def places_json(places: list[PlaceDocument], *, invented: bool) -> list[Place]:
    bundle = structs.replace(read.bundle_for(places), places=read.places_by_id({each.parent for each in places}))
    return [place_json(each, bundle, invented=invented) for each in places if bundle.covers(each)]


def _every_place(site: read.Site) -> Iterator[Place]:
    after: str | None = ""
    while after is not None:
        page = read.place_page(1000, after)[1]
        yield from places_json(page.items, invented=site.invented)
        after = page.next


def feature_collection(people: read.People, site: read.Site) -> dict[str, Any]:
    """A point for each place that has coordinates. Where the people are narrowed, only for their places."""
    counts = read.mapped_counts(people)
    narrowed = replace(people, for_downloads=False) != read.People()
    features = [
        {
            "type": "Feature",
            "id": each["id"],
            "geometry": {"type": "Point", "coordinates": [each["lon"], each["lat"]]},
            "properties": {
                **{key: value for key, value in each.items() if key in ("id", "url", "name", "parent", "invented")},
                **_described(each),
                **{f"people_{role}": count for role, count in counts.get(each["id"], {}).items()},
            },
        }
        for each in _every_place(site)
        if each["lat"] is not None and (each["id"] in counts or not narrowed)
    ]
    return {"type": "FeatureCollection", "licence": site.licence.name if site.licence else None, "features": features}


def _described(place: Place) -> dict[str, Any]:
    facts = {fact["field"]: fact for fact in place["facts"] if fact["status"] == "accepted"}
    precision = facts["coordinates"].get("detail", {}).get("precision")
    return {
        "kind": facts["kind"]["value"] if "kind" in facts else None,
        "precision_metres": int(precision) if precision else None,
        "sources": "; ".join(", ".join(filter(None, [e["author"], e["title"], e["link"]])) for e in place["sources"]),
    }
