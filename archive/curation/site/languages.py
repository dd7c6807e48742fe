"""The archive's own language: that of words which the program stores, and of mail to an address with no account."""

from django.utils import translation

from archive.models import ArchiveSettings
from archive.values.desk_languages import DESK_LANGUAGES


def archive_language() -> str:
    """The first of the archive's languages that the desk speaks."""
    listed = ArchiveSettings.objects.values_list("languages", flat=True).first() or ""
    codes = (each.strip().partition("-")[0].lower() for each in listed.split(","))
    return next((code for code in codes if code in DESK_LANGUAGES), DESK_LANGUAGES[0])


def archive_gettext(message: str) -> str:
    """For a reason or a title that is stored. Everyone reads it later, so it must not depend on who was at the desk."""
    with translation.override(archive_language()):
        return translation.gettext(message)
