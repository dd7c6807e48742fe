"""Read the recordings that a reviewer has cleared, for as long as nothing keeps them back."""

from functools import lru_cache

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from archive.models import Excerpt, Revision, StoredFile
from archive.preservation.files.ranges import ranged_response
from archive.public.build.recordings import Recording, describe_recording, why_kept_back

from .lookups import NotPublic, NotShown, as_id
from .sources import source


@lru_cache(maxsize=64)
def _judged(excerpt_id: str, _moment: object) -> Recording | None:
    """A player asks many times as it seeks. Any write at all ends the answer's use."""
    excerpt = Excerpt.objects.filter(id=excerpt_id, ended_at=None).select_related("source_file").first()
    return describe_recording(excerpt) if excerpt and not why_kept_back(excerpt) else None


def _moment() -> object:
    return Revision.objects.values_list("written", "stamp").first()


def recordings_of(source_id: str) -> list[Recording]:
    """For a source that is public."""
    cleared = Excerpt.objects.filter(source_file__source=source_id, ended_at=None)
    ids = cleared.order_by("source_file__number", "start", "id").values_list("id", flat=True)
    return [found for id_ in ids if (found := _judged(id_, _moment()))]


def recording(source_id: str, excerpt_id: str) -> Recording:
    source(source_id)
    if not Excerpt.objects.filter(id=as_id(excerpt_id), source_file__source=source_id).exists():
        raise NotPublic
    if not (found := _judged(excerpt_id, _moment())):
        raise NotShown
    return found


def recording_file(request: HttpRequest, found: Recording) -> HttpResponseBase:
    if not (stored := StoredFile.objects.filter(sha256=found.sha256).first()):
        raise NotShown
    return ranged_response(request, stored, "video/mp4" if found.with_picture else "audio/mpeg")
