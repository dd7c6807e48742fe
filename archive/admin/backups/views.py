"""Keeping the archive safe: download a backup, keep its key, verify, open after a restore, and see to links."""

import datetime
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO, Any

from django import forms
from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.http import FileResponse, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.admin.people.lists import PAGE_SIZE
from archive.admin.shared.counts import about_count
from archive.admin.shared.inputs import form_of, paragraph
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.accounts.changes import confirm_password
from archive.curation.backups import restores
from archive.curation.backups.access import back_up, backup_key, backup_name, set_backup_key
from archive.curation.backups.fixity import verify
from archive.curation.backups.upkeep import note
from archive.curation.derived_tables import rebuild_everything
from archive.curation.site.copy_status import abandoned_copies, acknowledge_abandoned
from archive.curation.site.static_copies import last_copy
from archive.curation.sources import link_checks
from archive.curation.sources.captures import visits_are_made
from archive.curation.transactions import require
from archive.db import disk_reserve
from archive.db.failures import describe_trouble
from archive.db.snapshots import snapshot
from archive.models import Ability, Chore, HistoryEntry, Source, SourceText, Upkeep, User
from archive.preservation.backups import encryption
from archive.preservation.take_downs import log_copies, log_format
from archive.values.errors import BadValue, Refused
from archive.values.words.numbers import number_words

BACKUP_DUE_AFTER = datetime.timedelta(days=7)


def upkeep_lines() -> dict[str, Any]:
    """What admin/backups/lines.html and notices.html need."""
    backup = Upkeep.last(Chore.BACKUP)
    changed = HistoryEntry.objects.order_by("-id").values_list("at", flat=True).first()
    behind = backup and changed and changed > backup.at and timezone.now() - backup.at > BACKUP_DUE_AFTER
    verification = Upkeep.last(Chore.VERIFICATION)
    return {
        "backup": backup,
        "backup_behind": behind,
        "verification": verification,
        "copy": last_copy(),
        "has_key": bool(backup_key()),
        "logs_behind": log_copies.behind(),
        "disk": {"spare": disk_reserve.spare(), "full": not disk_reserve.has_room()} if disk_reserve.is_low() else None,
    }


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
    return link_checks.with_links(user).filter(~Exists(copies), link__copy_wanted_by=None, retracted_at=None)


@admin_view(Ability.ADMINISTER)
def keeping(request: DeskRequest) -> HttpResponse:
    links = link_checks.with_links(request.user)
    context = {
        "title": _("Keeping the archive safe"),
        "upkeep": upkeep_lines(),
        "visits": visits_are_made(),
        "uncopied": about_count(_uncopied(request.user)),
        "waiting": about_count(links.filter(link__copy_wanted_by__isnull=False)),
        "dead_count": about_count(links.filter(link__dead=True)),
        "dead": links.filter(link__dead=True).order_by("-link__missing_since", "id")[:PAGE_SIZE],
    }
    return screen(request, "backups/index", context)


@admin_view(Ability.PROPOSE)
def copy_alarm(request: DeskRequest) -> HttpResponse:
    """For the screen that followed a take-down, which was shown before the copy could fail."""
    return screen(request, "backups/copy_alarm", {})


@admin_view(Ability.ADMINISTER)
def old_copy(request: DeskRequest) -> HttpResponse:
    if not abandoned_copies():
        return HttpResponseRedirect(address("keeping"))

    def save(form: forms.Form) -> HttpResponse:
        acknowledge_abandoned(request.user)
        return done(request, _("The desk will not warn of the old copy again."), address("index"))

    sure = forms.BooleanField(label=_("The old copy has been deleted, or is the very one that the server now updates"))
    context = {
        "title": _("The old copy of the site"),
        "explanation": _(
            "The server was told to put its copy of the site somewhere else, or nowhere. It cannot see or change what "
            "it left behind. Ask whoever looks after the server to delete those files, and then look at the address "
            "yourself. If they only moved the files, or changed how they are uploaded, there is nothing to delete."
        ),
        "button": _("Stop warning of it"),
        "back": address("index"),
    }
    return form_screen(request, bound(request, form_of(sure=sure)), save, context)


@admin_view(Ability.ADMINISTER)
def backup(request: DeskRequest) -> HttpResponse:
    def write(file: IO[bytes]) -> None:
        contents = back_up(request.user, file)
        file.flush()
        note(request.user, Chore.BACKUP, len(contents.unsound_files))

    def download(form: forms.Form) -> Any:
        confirm_password(request.user, form.cleaned_data["password"])
        return as_download(write, backup_name())

    encrypted = _("One file holds the whole archive. It is encrypted, and opens only with the key that you kept.")
    plain = _(
        "One file holds the whole archive, with everything private in it. It is not encrypted, because the archive "
        "has no key yet. Keep it where only those you trust can reach it."
    )
    context = {
        "title": _("Download a backup"),
        "explanation": " ".join(
            [encrypted if backup_key() else plain, _("A large archive takes some minutes to begin.")]
        ),
        "button": _("Download"),
        "back": address("keeping"),
    }
    return form_screen(request, bound(request, form_of(password=password_input())), download, context)


def password_input() -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label=_("Your password"), strip=False, widget=widget)


@admin_view(Ability.ADMINISTER)
def take_down_log(request: DeskRequest) -> FileResponse:
    require(request.user, Ability.SEE_CONFIDENTIAL)  # It tells, by id, which families have stated which wishes.

    def write(file: IO[bytes]) -> None:
        with snapshot():
            file.writelines(log_format.stored_log())

    return as_download(write, log_copies.name_beside_backups())


@admin_view(Ability.ADMINISTER)
def keep_key(request: DeskRequest) -> HttpResponse:
    """The key is stored nowhere. Backups are encrypted for it only once it has been given back."""
    require(request.user, Ability.SEE_CONFIDENTIAL)
    replacing, key = bool(backup_key()), encryption.same_or_new(request.POST.get("offered", ""))
    # Taken out of the request, because the desk holds a file on disk when its form comes back.
    uploads = request.FILES.getlist("file")
    request.FILES.clear()

    def save(form: forms.Form) -> HttpResponse:
        if not (given := encryption.key_text(uploads[0]) if uploads else form.cleaned_data["pasted"]):
            raise BadValue(_("Choose the file that you saved, or paste the key from where you keep it."))
        if replacing:
            confirm_password(request.user, form.cleaned_data["password"])
        set_backup_key(request.user, given)
        return done(request, _("From now on, every backup is encrypted, and that key opens it."), address("index"))

    own = _("A key of your own from age-keygen will do too, or its public half.")
    fields: dict[str, forms.Field] = {
        "file": forms.FileField(label=_("The file that you saved"), required=False),
        "pasted": paragraph(_("Or paste the key"), own, attrs={"spellcheck": "false"}),
        **({"password": password_input()} if replacing else {}),
    }
    context = {
        "title": _("Keep the key to your backups"),
        "key": key,
        "key_file": encryption.key_file(key),
        "replacing": replacing,
        "button": _("Encrypt backups with this key"),
        "back": address("index"),
    }
    return form_screen(request, bound(request, form_of(**fields)), save, context, "backups/key")


@admin_view(Ability.ADMINISTER)
def open_archive(request: DeskRequest) -> HttpResponse:
    if not restores.is_closed():
        return HttpResponseRedirect(address("keeping"))

    def save(form: forms.Form) -> HttpResponse:
        restores.open_to_readers(request.user)
        return done(request, _("The site is open to readers."), address("index"))

    sure = forms.BooleanField(label=_("Nothing was taken down after the backup, or I have taken it down again"))
    context = {
        "title": _("Open the site to readers"),
        "explanation": _(
            "The archive was restored from a backup, with no whole log of what was taken down afterwards. A page that "
            "was withdrawn since then would be shown again, and a family’s later wishes forgotten. Ask the other "
            "moderators what they remember, and take it down again first. If there is a later log, whoever looks "
            "after the server can apply it instead."
        ),
        "button": _("Open the site"),
        "back": address("index"),
    }
    return form_screen(request, bound(request, form_of(sure=sure)), save, context)


@admin_view(Ability.ADMINISTER, post_only=True)
def check(request: DeskRequest) -> HttpResponse:
    if "rebuild" in request.POST:
        rebuild_everything(request.user)
    found = verify(request.user)
    context = {
        "title": _("Something is wrong") if found.problems else _("Nothing is wrong"),
        "found": found,
        "rebuild": any(each.rebuilding_mends for each in found.problems),
        "erasing": [each for each in found.problems if each.kind == "erasure"],
        "restore": [each for each in found.problems if each.kind in ("database", "file")],
    }
    return screen(request, "backups/verified", context)


@admin_view(Ability.ADMINISTER, post_only=True)
def capture_all(request: DeskRequest) -> HttpResponse:
    count = link_checks.ask_for_copies(request.user, _uncopied(request.user))
    return done(request, _("Pages to be fetched, one at a time: %s.") % number_words(count), address("keeping"))
