"""The settings that readers may see, with the public revision that they belong to."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.db.models import Max

from archive.models import (
    ArchiveSettings,
    Gone,
    OwnField,
    PublicPage,
    PublicPerson,
    PublicPlace,
    Revision,
    TakeDown,
    WithheldSetting,
)
from archive.public.page_documents import LINES, SETTING, PageDocument, PageText, decode_page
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
    offered_languages: tuple[str, ...]
    waiting_days: int
    second_review: bool
    invented: bool
    era: str = ""  # It changes with each restore.
    closed: bool = False  # To readers, after a restore.
    updating: bool = False  # Someone is stale.
    # Their page is built on demand, so any write may change it. This counts the writes, and only while that is so.
    writes: int = 0
    has_places: bool = False
    has_notices: bool = False
    # Changes with anything here but the stamp, and with every take-down. It outlasts an ordinary change to a record.
    frame: str = field(default="", compare=False, repr=False)
    # The stamp stands for them, so they need not be compared or hashed.
    pages: tuple[PageDocument, ...] = field(default=(), compare=False, repr=False)
    menu: tuple[PageDocument, ...] = field(default=(), compare=False)  # With their titles alone.
    lines: dict[str, dict[str, str]] = field(default_factory=dict, compare=False)  # As in a `PageDocument`.
    as_files: bool = False  # The page is for a static copy, which has no server and no today.


def site() -> Site:
    """Read this before any record, so that a response is never older than its stamp."""
    stamp, writes = first_row(f"SELECT stamp, written FROM {Revision._meta.db_table}") or ("", 0)
    found = _site_at(stamp)
    return replace(found, writes=writes) if found.updating else found


def own_fields() -> list[str]:
    """The keys of the archive's own fields that are public."""
    return list(OwnField.objects.filter(public=True).order_by("id").values_list("key", flat=True))


def _in_the_menu(page: PageDocument) -> PageDocument:
    return PageDocument(
        page.id, page.kind, {code: PageText(each.title) for code, each in page.texts.items()}, page.slug
    )


@lru_cache(maxsize=2)
def _site_at(stamp: str) -> Site:
    settings = ArchiveSettings.load()
    for key, text in WithheldSetting.objects.values_list("key", "text"):
        setattr(settings, key, text)
    era, closed = Revision.objects.values_list("era", "closed").first() or ("", False)
    pages = tuple(map(decode_page, PublicPage.objects.order_by("id").values_list("document", flat=True)))
    lines = next((each.lines for each in pages if each.id == LINES), {})
    pages = tuple(each for each in pages if each.id != LINES)
    # As written, they could give a name that is withheld from a link.
    for each in (each for each in pages if each.kind == SETTING):
        setattr(settings, each.id, next(iter(each.texts.values())).plain())
    found = Site(
        pages=pages,
        lines=lines,
        menu=tuple(map(_in_the_menu, sorted((e for e in pages if e.menu is not None), key=lambda e: e.menu or 0))),
        has_notices=any(each.starts_at for each in pages),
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
        offered_languages=tuple(settings.offered_languages.split(", ")),
        waiting_days=settings.waiting_days,
        second_review=settings.second_review,
        invented=settings.invented,
        era=era,
        closed=closed,
        updating=PublicPerson.any_stale(),
        has_places=PublicPlace.objects.exists(),
    )
    removals = TakeDown.objects.aggregate(Max("id")), Gone.objects.aggregate(Max("revision"))
    return replace(found, frame=hashlib.sha256(repr((replace(found, stamp=""), pages, removals)).encode()).hexdigest())
