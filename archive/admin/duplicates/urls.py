"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("duplicates/", views.queue, name="duplicates"),
    path("duplicates/sure/", views.sure, name="duplicates_sure"),
    path("duplicates/together/", views.undo_together, name="duplicates_together"),
    path("duplicates/<str:first>/<str:second>/", views.pair, name="pair"),
    path("people/<str:person_id>/same/", views.same_as, name="person_same"),
    path("people/<str:person_id>/unmerge/", views.undo, name="person_unmerge"),
]
