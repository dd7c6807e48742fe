"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import appearance, occasion, settings, tags, text_versions

urlpatterns = [
    path("languages/events/<str:event_id>/", text_versions.of_event, name="event_versions"),
    path("languages/fields/<str:key>/", text_versions.of_field, name="field_versions"),
    path("languages/settings/", text_versions.of_settings, name="settings_versions"),
    path("languages/settings/<str:column>/", text_versions.of_setting, name="setting_versions"),
    path("languages/tags/<int:tag_id>/", text_versions.of_tag, name="tag_versions"),
    path("fields/", settings.fields_and_tags, name="fields"),
    path("fields/add/", settings.add_field, name="field_add"),
    path("fields/change/<str:key>/", settings.change_field, name="field_change"),
    path("settings/", settings.settings, name="settings"),
    path("settings/forms/", occasion.occasion, name="occasion"),
    path("settings/look/", appearance.look, name="look"),
    path("sources/<str:source_id>/copy/", appearance.clear, name="source_clear"),
    path("tags/<int:tag_id>/", tags.change_tag, name="tag_change"),
]
