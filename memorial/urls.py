"""Every address that the archive answers. A reader's page may have a language in front: see pages/languages.py."""

from collections.abc import Callable
from typing import Any

from django.urls import URLPattern, include, path

from memorial.api import downloads
from memorial.api.routes import api
from memorial.pages import views
from memorial.pages.cohorts import views as cohorts
from memorial.pages.events import event
from memorial.pages.families import family, letters
from memorial.pages.lists import home, search
from memorial.pages.people import gatherings, portraits, printed
from memorial.pages.places import views as places
from memorial.pages.site import corrections, own_pages, service, sitemaps, theme
from memorial.pages.sources import cite, recordings, source


def paged(route: str, view: Callable[..., Any], name: str, **given: str) -> list[URLPattern]:
    """The number of a page is in the path, so that every page can be a file."""
    return [path(route, view, given, name=name), path(f"{route}page/<int:number>/", view, given, name=f"{name}_page")]


urlpatterns = [
    path("", home.home, name="home"),
    *paged("people/", views.people, "people"),
    path("people/<str:person_id>/", views.person, name="person"),
    path("people/<str:person_id>/portraits/<str:image_id>/<int:width>.jpg", portraits.portrait, name="portrait"),
    path("people/<str:person_id>/remembrance/", printed.remembrance, name="remembrance"),
    path("people/<str:person_id>/cite/", cite.person, name="person_cite"),
    path("people/<str:person_id>/reference.<str:extension>", cite.person, name="person_reference"),
    *paged("book/", printed.names, "book", form="book"),
    *paged("aloud/", printed.names, "aloud", form="aloud"),
    *paged("book/lives/", gatherings.lives, "lives"),
    *paged("screen/", gatherings.screen, "screen"),
    *paged("plaques/", gatherings.plaques, "plaques"),
    *paged("events/", event.events, "events"),
    path("events/<str:event_id>/", event.event, name="event"),
    *paged("events/<str:event_id>/names/", event.names, "event_names"),
    *paged("events/<str:event_id>/parts/", event.events, "event_parts"),
    path("events/<str:cohort_id>/page/<int:number>/", cohorts.cohort, {"kind": "incident"}, name="event_page"),
    *paged("events/<str:event_id>/incidents/", cohorts.incidents, "event_incidents"),
    *paged("households/<str:cohort_id>/", cohorts.cohort, "household", kind="household"),
    *paged("events/<str:event_id>/book/", printed.names, "event_book", form="book"),
    *paged("events/<str:event_id>/aloud/", printed.names, "event_aloud", form="aloud"),
    *paged("events/<str:event_id>/book/lives/", gatherings.lives, "event_lives"),
    *paged("events/<str:event_id>/screen/", gatherings.screen, "event_screen"),
    *paged("events/<str:event_id>/plaques/", gatherings.plaques, "event_plaques"),
    path("events/<str:event_id>/cite/", cite.event, name="event_cite"),
    path("events/<str:event_id>/reference.<str:extension>", cite.event, name="event_reference"),
    path("events/<str:event_id>/figures/<str:key>/", event.figure, name="figure"),
    path("events/<str:event_id>/figures/<str:key>/reference.<str:extension>", cite.figure, name="figure_reference"),
    *paged("places/", places.places, "places"),
    path("places/<str:place_id>/", places.place, name="place"),
    *paged("places/<str:place_id>/parts/", places.places, "place_parts"),
    *paged("places/<str:place_id>/names/<slug:role>/", places.names, "place_names"),
    *paged("sources/<str:source_id>/", source.source, "source"),
    path("sources/<str:source_id>/copy", source.copy, name="source_copy"),
    path("sources/<str:source_id>/recordings/<str:excerpt_id>/<str:name>", recordings.file, name="recording"),
    path("sources/<str:source_id>/reference.<str:extension>", cite.source, name="source_reference"),
    path("search/", search.search, name="search"),
    *paged("corrections/", corrections.corrections, "corrections"),
    path("pages/<slug:slug>/", own_pages.own_page, name="page"),
    path("pictures/<str:picture_id>/<int:width>.jpg", own_pages.picture, name="picture"),
    path("notices/", own_pages.notices, name="notices"),
    path("notices.ics", own_pages.calendar, name="calendar"),
    path("notices/<slug:notice_id>.ics", own_pages.calendar, name="notice_calendar"),
    path("about/", views.about, name="about"),
    path("write/", letters.write, name="write"),
    path("letters/<str:token>/", letters.receipt, name="receipt"),
    path("family/<str:token>/", family.home, name="family"),
    path("family/<str:token>/page/", family.preview, name="family_preview"),
    path("family/<str:token>/offer/", family.offer, name="family_offer"),
    path("family/<str:token>/portraits/<str:image_id>/<int:width>.jpg", family.image, name="family_image"),
    path("downloads/", downloads.index, name="downloads"),
    path("downloads/people.<str:extension>", downloads.people, name="download"),
    path("downloads/places.geojson", downloads.places, name="download_places"),
    path("theme.css", theme.stylesheet, name="theme"),
    path("logo.png", theme.logo, name="logo"),
    path("sitemap.xml", sitemaps.index, name="sitemap"),
    path("sitemap-<str:kind>-<int:number>.xml", sitemaps.part, name="sitemap_part"),
    path("robots.txt", service.robots, name="robots"),
    path("healthz", service.health, name="health"),
    path("api/v1/", api.urls),
    path("admin/", include("memorial.desk.urls")),
]

handler404 = service.not_found
handler500 = service.server_error
