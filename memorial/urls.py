"""Every address that the archive answers."""

from django.urls import path

from archive.admin.site import site as desk
from memorial.api.routes import api
from memorial.pages import family, letters, portraits, search, service, views

urlpatterns = [
    path("", views.home, name="home"),
    path("people/", views.people, name="people"),
    path("people/<str:person_id>/", views.person, name="person"),
    path("people/<str:person_id>/portraits/<str:image_id>/<int:width>.jpg", portraits.portrait, name="portrait"),
    path("events/", views.events, name="events"),
    path("events/<str:event_id>/", views.event, name="event"),
    path("sources/<str:source_id>/", views.source, name="source"),
    path("search/", search.search, name="search"),
    path("about/", views.about, name="about"),
    path("write/", letters.write, name="write"),
    path("letters/<str:token>/", letters.receipt, name="receipt"),
    path("family/<str:token>/", family.home, name="family"),
    path("family/<str:token>/page/", family.preview, name="family_preview"),
    path("family/<str:token>/offer/", family.offer, name="family_offer"),
    path("family/<str:token>/portraits/<str:image_id>/<int:width>.jpg", family.image, name="family_image"),
    path("robots.txt", service.robots, name="robots"),
    path("healthz", service.health, name="health"),
    path("api/v1/", api.urls),
    path("admin/", desk.urls),
]

handler404 = service.not_found
handler500 = service.server_error
