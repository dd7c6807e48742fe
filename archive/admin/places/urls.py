"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import gazetteer, settling, views, wordings

urlpatterns = [
    path("places/", views.places, name="places"),
    path("places/add/", views.add, name="place_add"),
    path("places/gazetteer/", gazetteer.offers, name="gazetteer"),
    path("places/settle/", settling.settle, name="places_settle"),
    path("places/<str:place_id>/", views.place, name="place"),
    path("places/<str:place_id>/exact/", views.exact, name="place_exact"),
    path("places/<str:place_id>/merge/", views.merge, name="place_merge"),
    path("places/<str:place_id>/publish/", views.publish, name="place_publish"),
    path("places/<str:place_id>/round/", views.rounded, name="place_round"),
    path("places/<str:place_id>/unmerge/", views.unmerge, name="place_unmerge"),
    path("places/<str:place_id>/withdraw/", views.withdraw, name="place_withdraw"),
    path("wordings/", wordings.doubtful, name="wordings"),
    path("wordings/accept/", wordings.accept_all, name="wordings_accept"),
    path("wordings/<str:key>/", wordings.link, name="wording"),
]
