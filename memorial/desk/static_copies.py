"""Download the public site as a zip of plain files."""

import tempfile
import zipfile
from pathlib import Path
from typing import IO, Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.admin.backups.views import as_download
from archive.admin.shared.inputs import form_of, line
from archive.admin.views import DeskRequest, address, admin_view, bound, form_screen
from archive.curation.site.static_copies import copy_url, note_copy
from archive.curation.stale_records import refresh_all
from archive.models import Ability, User
from archive.public import read
from archive.values.errors import Refused
from archive.values.words.numbers import number_words
from memorial.server.environment import DEFAULT_URL
from memorial.static_site.builder import build
from memorial.static_site.folder import OWN

# A browser gives up on a download that has not begun after about five minutes.
MOST_PEOPLE = 1000


def _write_zip(user: User, url: str, file: IO[bytes]) -> None:
    site = read.site()
    if not site.contact:
        raise Refused(_("A copy cannot take letters, so first fill in “How to reach the moderators” under Settings."))
    if read.count(read.People(), site) > MOST_PEOPLE:
        raise Refused(
            _("With more than %s people, a copy takes too long for a browser. Make it with “memorial build_static”.")
            % number_words(MOST_PEOPLE)
        )
    with tempfile.TemporaryDirectory(prefix="memorial-copy-") as name:
        built = build(folder := Path(name), refresh_all, copy_url(url))
        if built.failed:
            raise Refused(_("Some files could not be read. Choose “Check now” under Backups to see which."))
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
            for path in folder.rglob("*"):
                if path.is_file() and not path.is_relative_to(folder / OWN):
                    packed.write(path, path.relative_to(folder))
    if not built.settled or built.revision != read.latest_revision():
        raise Refused(_("The public pages changed while the copy was being made. Please try again."))
    note_copy(user, built.revision, 0)


@admin_view(Ability.ADMINISTER)
def static_copy(request: DeskRequest) -> HttpResponse:
    def download(form: forms.Form) -> Any:
        name = f"memorial-site-{timezone.now():%Y%m%d-%H%M%S}.zip"
        return as_download(lambda file: _write_zip(request.user, form.cleaned_data["url"], file), name)

    url = line(
        _("The address at which readers will find it"),
        _("Such as https://memorial.example.org. Citations and printed codes lead there."),
        initial="" if settings.MEMORIAL_URL == DEFAULT_URL else settings.MEMORIAL_URL,
    )
    context = {
        "title": _("Download a copy of the site"),
        "explanation": _(
            "The zip holds every public page as plain files, and nothing private. Unpack it and open index.html, or "
            "put the files on any web host. Delete the old copy from the host first: otherwise the page of someone "
            "who was withdrawn stays there. It can take a few minutes to begin downloading."
        ),
        "button": _("Download"),
        "back": address("keeping"),
    }
    return form_screen(request, bound(request, form_of(url=url)), download, context)
