"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("exports/", views.working_export, name="exports"),
    path("imports/archive/", views.import_archive, name="import_archive"),
    path("people/<str:person_id>/case-file/", views.case_file, name="case_file"),
]
