"""The site's further routes: later pages, printed forms, references, downloads and sitemaps."""

import io
import zipfile

from django.urls import reverse

from archive.models import (
    Claim,
    Event,
    Excerpt,
    Page,
    PagePictureSize,
    PageVersion,
    Place,
    PortraitSize,
    Source,
    Victim,
)
from archive.public.build.record_data import statements_of
from archive.values.pages import slug_of
from memorial.pages.events.tolls import key_of


def _ids(model, *more):
    return lambda: [[id_, *more] for id_ in model.objects.values_list("pk", flat=True)]


def _figures(*more):
    return lambda: {
        (event, key_of(claim.value.scope_key), *more)
        for event, claim in statements_of(Claim.objects.filter(field="toll"))
    }


def _cohorts(kind, *more):
    return lambda: {(id_, *more) for id_ in Claim.objects.filter(field=kind).values_list("value", flat=True)}


def _just(*arguments):
    return lambda: arguments or [[]]


# Each route, and what gives the arguments to try it with. Every id in the archive is tried, public or not.
ROUTES = {
    **dict.fromkeys(("book", "aloud", "downloads", "theme", "logo", "sitemap", "api:totals", "api:changes"), _just()),
    **dict.fromkeys(("lives", "screen", "plaques"), _just()),
    **dict.fromkeys(("lives_page", "screen_page", "plaques_page"), _just([1], [2])),
    **dict.fromkeys(("event_lives", "event_screen", "event_plaques"), _ids(Event)),
    **dict.fromkeys(("event_lives_page", "event_screen_page", "event_plaques_page"), _ids(Event, 2)),
    **dict.fromkeys(("people_page", "book_page", "aloud_page", "events_page"), _just([1], [2])),
    **dict.fromkeys(("remembrance", "person_cite"), _ids(Victim)),
    **dict.fromkeys(("event_names", "event_parts", "event_book", "event_aloud", "event_cite"), _ids(Event)),
    **dict.fromkeys(("event_names_page", "event_parts_page", "event_book_page", "event_aloud_page"), _ids(Event, 2)),
    "event_incidents": _ids(Event),
    "event_incidents_page": _ids(Event, 2),
    "event_page": _cohorts("incident", 1),
    "household": _cohorts("household"),
    "household_page": _cohorts("household", 2),
    "person_reference": _ids(Victim, "json"),
    "event_reference": _ids(Event, "ris"),
    "source_reference": _ids(Source, "bib"),
    "figure": _figures(),
    "figure_reference": _figures("txt"),
    "places_page": _just([2]),
    "place_parts": _ids(Place),
    "place_parts_page": _ids(Place, 2),
    "place_names": lambda: [[*each, role] for each in _ids(Place)() for role in ("home", "held", "died")],
    "place_names_page": _ids(Place, "home", 2),
    "download_places": _just(),
    "page": lambda: [
        [slug] for e in PageVersion.objects.all() for slug in (e.page_id, slug_of(e.content.address)) if slug
    ],
    "picture": lambda: PagePictureSize.objects.values_list("picture", "width"),
    **dict.fromkeys(("notices", "calendar"), _just()),
    "notice_calendar": _ids(Page),
    "corrections": _just(),
    "corrections_page": _just([2]),
    "write": _just(),
    # Without their secret. What a real link shows is tested in tests/families.
    **dict.fromkeys(("receipt", "family", "family_preview", "family_offer"), _just(["no-such-link"])),
    "family_image": lambda: [["no-such-link", *each] for each in PortraitSize.objects.values_list("image", "width")],
    "source_page": _ids(Source, 2),
    "source_copy": _ids(Source),
    "recording": lambda: [
        [*each, name]
        for each in Excerpt.objects.values_list("source_file__source", "id")
        for name in ("sound.mp3", "video.mp4", "captions.vtt", "translation.vtt")
    ],
    "download": _just(["csv"], ["xlsx"], ["jsonl"]),
    "sitemap_part": _just(["pages", 1], ["people", 1], ["events", 1], ["places", 1]),
}


def addresses():
    for name, arguments in ROUTES.items():
        yield from (reverse(name, args=each) for each in arguments())
    yield from (
        f"/write/?{model.__name__.lower().replace('victim', 'person')}={id_}"
        for model in (Victim, Event)
        for (id_,) in _ids(model)()
    )
    for (id_,) in _cohorts("incident")():
        yield from (f"/events/{id_}/", f"/api/v1/events/{id_}/")
    yield from ("/ar/", "/es/people/", "/ar/book/")


def readable(content):
    """A workbook is a zip file, in which a plain search would find nothing."""
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as book:
            content = b" ".join(map(book.read, book.namelist()))
    return content.decode(errors="replace")
