"""Every address under /admin/: the archive's own, and those of this package."""

from django.urls import include, path

from . import previews, static_copies

app_name = "admin"
urlpatterns = [
    path("", include("archive.admin.urls")),
    path("keeping/static-copy/", static_copies.static_copy, name="static_copy"),
    path("preview/<str:kind>/<str:record_id>/", previews.preview, name="preview"),
]
