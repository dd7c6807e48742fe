"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("edits/", views.prepare, name="bulk_edit_prepare"),
    path("edits/<int:selection_id>/", views.choose_change, name="bulk_edit_choose"),
    path("edits/<int:selection_id>/<str:operation>/<str:key>/", views.edit, name="bulk_edit"),
]
