"""Keeping the archive safe: download a backup, verify, and see to the sources' links."""

import datetime
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO, Any

from django import forms
from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.http import FileResponse, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation import watching
from archive.curation.account_changes import confirm_password
from archive.curation.backing_up import back_up
from archive.curation.rebuilding import rebuild_everything
from archive.curation.static_copies import last_copy
from archive.curation.upkeep import note
from archive.curation.verifying import verify
from archive.curation.visiting import visits_are_made
from archive.models import Ability, Chore, HistoryEntry, Source, SourceText, Upkeep, User
from archive.values.errors import Refused
from memorial.trouble import describe_trouble

from .counting import about_count
from .forms.inputs import form_of
from .listing import PAGE_SIZE
from .views import DeskRequest, address, bound, done, form_screen, page, screen

BACKUP_DUE_AFTER = datetime.timedelta(days=7)


def upkeep_lines() -> dict[str, Any]:
    """What admin/keeping/lines.html needs."""
    backup = Upkeep.last(Chore.BACKUP)
    changed = HistoryEntry.objects.order_by("-id").values_list("at", flat=True).first()
    behind = backup and changed and changed > backup.at and timezone.now() - backup.at > BACKUP_DUE_AFTER
    verification = Upkeep.last(Chore.VERIFICATION)
    return {"backup": backup, "backup_behind": behind, "verification": verification, "copy": last_copy()}


def as_download(write: Callable[[IO[bytes]], None], name: str) -> FileResponse:
    try:
        with ExitStack() as on_failure:
            # It has no name, so it is gone when the download ends, however that happens.
            file = on_failure.enter_context(tempfile.TemporaryFile(dir=settings.MEMORIAL_HOME))
            write(file)
            file.seek(0)
            on_failure.pop_all()
    except OSError as error:
        raise Refused(describe_trouble(error) or _("The file could not be written.")) from error
    return FileResponse(file, as_attachment=True, filename=name)


def _uncopied(user: User) -> QuerySet[Source]:
    copies = SourceText.objects.filter(source=OuterRef("id"), file__isnull=False)
    return watching.with_links(user).filter(~Exists(copies), link__copy_wanted_by=None, retracted_at=None)


@page("keeping/", "keeping", Ability.ADMINISTER)
def keeping(request: DeskRequest) -> HttpResponse:
    links = watching.with_links(request.user)
    context = {
        "title": _("Keeping the archive safe"),
        "upkeep": upkeep_lines(),
        "visits": visits_are_made(),
        "uncopied": about_count(_uncopied(request.user)),
        "waiting": about_count(links.filter(link__copy_wanted_by__isnull=False)),
        "dead_count": about_count(links.filter(link__dead=True)),
        "dead": links.filter(link__dead=True).order_by("-link__missing_since", "id")[:PAGE_SIZE],
    }
    return screen(request, "keeping/index", context)


@page("keeping/backup/", "backup", Ability.ADMINISTER)
def backup(request: DeskRequest) -> HttpResponse:
    def write(file: IO[bytes]) -> None:
        contents = back_up(request.user, file)
        file.flush()
        note(request.user, Chore.BACKUP, len(contents.unsound_files))

    def download(form: forms.Form) -> Any:
        confirm_password(request.user, form.cleaned_data["password"])
        return as_download(write, f"memorial-{timezone.now():%Y%m%d-%H%M%S}.zip")

    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    context = {
        "title": _("Download a backup"),
        "explanation": _(
            "One file holds the whole archive, with everything private in it, and is not encrypted. Keep it where "
            "only those you trust can reach it. A large archive takes some minutes to begin downloading."
        ),
        "button": _("Download"),
        "back": address("keeping"),
    }
    return form_screen(request, bound(request, form_of(password=password)), download, context)


@page("keeping/verify/", "verify", Ability.ADMINISTER, post_only=True)
def check(request: DeskRequest) -> HttpResponse:
    if "rebuild" in request.POST:
        rebuild_everything(request.user)
    found = verify(request.user)
    context = {
        "title": _("Something is wrong") if found.problems else _("Nothing is wrong"),
        "found": found,
        "rebuild": any(each.rebuilding_mends for each in found.problems),
        "restore": [each for each in found.problems if not each.rebuilding_mends],
    }
    return screen(request, "keeping/verified", context)


@page("keeping/copies/", "capture_all", Ability.ADMINISTER, post_only=True)
def capture_all(request: DeskRequest) -> HttpResponse:
    count = watching.ask_for_copies(request.user, _uncopied(request.user))
    return done(request, _("Pages to be fetched, one at a time: %s.") % f"{count:,}", address("keeping"))
