"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import appearance, occasion, settings, tags

urlpatterns = [
    path("fields/", settings.fields_and_tags, name="fields"),
    path("fields/add/", settings.add_field, name="field_add"),
    path("fields/change/<str:key>/", settings.change_field, name="field_change"),
    path("settings/", settings.settings, name="settings"),
    path("settings/forms/", occasion.occasion, name="occasion"),
    path("settings/look/", appearance.look, name="look"),
    path("sources/<str:source_id>/copy/", appearance.clear, name="source_clear"),
    path("tags/<int:tag_id>/", tags.change_tag, name="tag_change"),
]
