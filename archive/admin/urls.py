"""The desk's addresses. No model has a generic admin form, which would walk around review and the gate."""

from django.urls import include, path

from . import home

urlpatterns = [
    path("", home.desk, name="index"),
    path("review/", home.review, name="review"),
    path("", include("archive.admin.accounts.urls")),
    path("", include("archive.admin.backups.urls")),
    path("", include("archive.admin.bulk_edits.urls")),
    # Its people/add/ and events/add/ must come before the addresses that have an id there.
    path("", include("archive.admin.claims.urls")),
    path("", include("archive.admin.duplicates.urls")),
    path("", include("archive.admin.erasure.urls")),
    path("", include("archive.admin.events.urls")),
    path("", include("archive.admin.exports.urls")),
    path("", include("archive.admin.families.urls")),
    path("", include("archive.admin.imports.urls")),
    path("", include("archive.admin.media.urls")),
    path("", include("archive.admin.mentions.urls")),
    path("", include("archive.admin.pages.urls")),
    path("", include("archive.admin.people.urls")),
    path("", include("archive.admin.places.urls")),
    path("", include("archive.admin.questions.urls")),
    path("", include("archive.admin.shared.urls")),
    path("", include("archive.admin.site.urls")),
    path("", include("archive.admin.sources.urls")),
]
