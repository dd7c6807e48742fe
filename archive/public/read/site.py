"""The settings that readers may see, with the public revision that they belong to."""

from dataclasses import dataclass, replace
from functools import lru_cache

from archive.models import ArchiveSettings, OwnField, PublicPerson, PublicPlace, Revision, WithheldSetting
from archive.values.licences import LICENCES, Licence

from .rows import first_row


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
    licence: Licence | None
    terms: str
    accent: str
    logo: str  # The stored file's hash.
    languages: tuple[str, ...]  # The first is that of the texts above.
    waiting_days: int
    second_review: bool
    invented: bool
    era: str = ""  # It changes with each restore.
    closed: bool = False  # To readers, after a restore.
    updating: bool = False  # Someone is stale.
    # Their page is built on demand, so any write may change it. This counts the writes, and only while that is so.
    writes: int = 0
    has_places: bool = False
    as_files: bool = False  # The page is for a static copy, which has no server and no today.


def site() -> Site:
    """Read this before any record, so that a response is never older than its stamp."""
    stamp, writes = first_row(f"SELECT stamp, written FROM {Revision._meta.db_table}") or ("", 0)
    found = _site_at(stamp)
    return replace(found, writes=writes) if found.updating else found


def own_fields() -> list[str]:
    """The keys of the archive's own fields that are public."""
    return list(OwnField.objects.filter(public=True).order_by("id").values_list("key", flat=True))


@lru_cache(maxsize=2)
def _site_at(stamp: str) -> Site:
    settings = ArchiveSettings.load()
    for key, text in WithheldSetting.objects.values_list("key", "text"):
        setattr(settings, key, text)
    era, closed = Revision.objects.values_list("era", "closed").first() or ("", False)
    return Site(
        stamp=stamp,
        name=settings.name,
        introduction=settings.introduction,
        method=settings.method,
        inclusion_rule=settings.inclusion_rule,
        support=settings.support,
        contact=settings.contact,
        licence=LICENCES.get(settings.licence),
        terms=settings.terms,
        accent=settings.accent,
        logo=settings.logo_id or "",
        languages=tuple(settings.languages.split(", ")),
        waiting_days=settings.waiting_days,
        second_review=settings.second_review,
        invented=settings.invented,
        era=era,
        closed=closed,
        updating=PublicPerson.any_stale(),
        has_places=PublicPlace.objects.exists(),
    )
