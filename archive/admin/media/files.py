"""A source's files at the desk: their list, their originals and copies, and setting one aside."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from archive.admin.shared.inputs import reason
from archive.admin.shared.records import Record, act
from archive.admin.sources.text_form import language_input
from archive.admin.views import DeskRequest, admin_view
from archive.curation.media import files
from archive.curation.media.preparation import language_of
from archive.curation.media.troubles import notice_of
from archive.models import Ability, Excerpt, FileKind, Source, SourceFile, User
from archive.preservation.files.ranges import ranged_response
from archive.values.locators import clock

from .standings import standing_words


@dataclass(frozen=True, slots=True)
class Listed:
    file: SourceFile
    extent: str
    notice: str
    excerpts: list[tuple[Excerpt, str, str]]  # Each with its times, and whether readers can hear it.


def files_context(source: Source) -> dict[str, Any]:
    """What admin/media/files.html needs."""
    cleared = list(Excerpt.objects.filter(source_file__source=source, ended_at=None).order_by("start", "id"))
    listed = [
        Listed(
            file,
            clock(file.milliseconds) if file.is_recording else str(file.page_count) * (file.kind == FileKind.PAGES),
            "" if file.set_aside else notice_of(file),
            [
                (each, f"{clock(each.start)}–{clock(each.end)}", standing_words(each))
                for each in cleared
                if each.source_file_id == file.id
            ],
        )
        for file in source.files.select_related("original", "added_by").order_by("number")
    ]
    return {"files": listed}


def visible_file(user: User, file_id: int) -> SourceFile:
    return get_object_or_404(SourceFile.objects.filter(source__in=Source.all_visible_to(user)), id=file_id)


@admin_view(Ability.PROPOSE)
def original(request: DeskRequest, file_id: int) -> HttpResponseBase:
    """Always as an attachment of no known type, so that a stored file never runs in the site's origin."""
    file = visible_file(request.user, file_id)
    response = ranged_response(request, file.original, "application/octet-stream")
    response["Content-Disposition"] = str(content_disposition_header(True, file.file_name))
    return response


@admin_view(Ability.PROPOSE)
def play(request: DeskRequest, file_id: int) -> HttpResponseBase:
    if not (file := visible_file(request.user, file_id)).access_copy:
        raise Http404
    return ranged_response(request, file.access_copy, "video/mp4" if file.kind == FileKind.VIDEO else "audio/mpeg")


@admin_view(Ability.PROPOSE)
def page(request: DeskRequest, file_id: int, number: int) -> HttpResponseBase:
    found = get_object_or_404(visible_file(request.user, file_id).pages, number=number)
    return ranged_response(request, found.file, "image/jpeg")


@admin_view(Ability.PROPOSE)
def prepare(request: DeskRequest, file_id: int) -> HttpResponse:
    file = visible_file(request.user, file_id)

    def do(data: dict[str, Any]) -> str:
        files.prepare_again(request.user, file_id, data["language"])
        return _("It is being prepared again.")

    language = language_input(_("A code such as en, es or ar."))
    language.initial = language_of(file)
    context = {
        "title": _("Prepare this file again"),
        "explanation": _(
            "Any copy that is missing is made. Pages that nobody has corrected are read in this language."
        ),
    }
    return act(request, Record.source(file.source_id, request.user), do, context, language=language)


@admin_view(Ability.REVIEW)
def set_aside(request: DeskRequest, file_id: int) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        files.set_aside(request.user, file_id, data["reason"])
        return _("Set aside.")

    context = {
        "title": _("Set this file aside?"),
        "explanation": _(
            "For a file that was added by mistake. It is no longer shown or searched, and readers no longer hear any "
            "of it. It stays stored, and can be brought back."
        ),
        "button": _("Set it aside"),
        "whatever_changed": True,
    }
    record = Record.source(visible_file(request.user, file_id).source_id, request.user)
    return act(request, record, do, context, reason=reason())


@admin_view(Ability.REVIEW)
def bring_back(request: DeskRequest, file_id: int) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        files.bring_back(request.user, file_id, data["reason"])
        return _("It is shown and searched again.")

    record = Record.source(visible_file(request.user, file_id).source_id, request.user)
    return act(
        request, record, do, {"title": _("Bring this file back?"), "button": _("Bring it back")}, reason=reason()
    )
