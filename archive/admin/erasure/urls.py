"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("people/<str:person_id>/erase/", views.erase, name="person_erase"),
]
