"""The settings that readers may see, with the public revision that they belong to."""

from dataclasses import dataclass
from functools import lru_cache

from archive.models import ArchiveSettings, Revision


@dataclass(frozen=True, slots=True)
class Site:
    # Changes whenever anything public does. It belongs in every cache key and ETag.
    stamp: str
    name: str
    introduction: str
    method: str
    inclusion_rule: str
    support: str
    contact: str
    languages: tuple[str, ...]  # The first is that of the texts above.
    waiting_days: int
    second_review: bool
    invented: bool


def site() -> Site:
    """Read this before any record, so that a response is never older than its stamp."""
    return _site_at(Revision.objects.values_list("stamp", flat=True).first() or "")


@lru_cache(maxsize=2)
def _site_at(stamp: str) -> Site:
    settings = ArchiveSettings.load()
    return Site(
        stamp=stamp,
        name=settings.name,
        introduction=settings.introduction,
        method=settings.method,
        inclusion_rule=settings.inclusion_rule,
        support=settings.support,
        contact=settings.contact,
        languages=tuple(settings.languages.split(", ")),
        waiting_days=settings.waiting_days,
        second_review=settings.second_review,
        invented=settings.invented,
    )
