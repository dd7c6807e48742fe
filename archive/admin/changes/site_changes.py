"""Say how the settings and the memorial's own pages differ, for readers, from what they were."""

import re
from html import unescape
from zoneinfo import ZoneInfo

from django.utils.html import strip_tags
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.models import WithheldSetting
from archive.public.build.reasons import Why
from archive.public.page_documents import SETTING, PageDocument
from archive.public.read import Site
from archive.values.words.text import WITHHELD_NAME

from .page_changes import Change
from .reasons import because

PAGE = "page"  # The key of a change to one of the memorial's own pages.
_LABELS = {
    "name": gettext_lazy("Name of the memorial"),
    "introduction": gettext_lazy("Introduction"),
    "inclusion_rule": gettext_lazy("Who is remembered here"),
    "method": gettext_lazy("How you work"),
    "contact": gettext_lazy("How to reach the moderators"),
    "support": gettext_lazy("Where to find support"),
    "terms": gettext_lazy("Terms"),
    "licence": gettext_lazy("Licence"),
    "languages": gettext_lazy("Languages"),
    "offered_languages": gettext_lazy("Languages that readers can choose"),
    "waiting_days": gettext_lazy("Waiting period, in days"),
    "second_review": gettext_lazy("Every fact needs a second person’s review"),
    "accent": gettext_lazy("Colour"),
    "logo": gettext_lazy("Logo"),
}


def _words(site: Site, key: str) -> str:
    if key == "licence":
        return site.licence.name if site.licence else ""
    if key in ("languages", "offered_languages"):
        return ", ".join(getattr(site, key))
    if key == "logo":
        return site.logo and _("a picture")
    value = getattr(site, key)
    return (_("yes") if value else _("no")) if isinstance(value, bool) else str(value)


def _of_own_pages(before: Site, after: Site) -> list[Change]:
    """Each page or notice that comes, goes or reads otherwise, paragraph by paragraph."""
    old, new = ({each.id: each for each in site.pages if each.kind != SETTING} for site in (before, after))
    changes = []
    for id_ in {**old, **new}:
        was, now = (_paragraphs(pages.get(id_)) for pages in (old, new))
        title = next(iter((new.get(id_) or old[id_]).texts.values())).title
        changes += [Change("drops", PAGE, title, each) for each in was if each not in now]
        changes += [Change("says", PAGE, title, each) for each in now if each not in was]
    if (menu := _menu(after)) != _menu(before):
        changes.append(Change("reads" if menu else "drops", "menu", _("The menu"), menu or _menu(before)))
    return changes


def _menu(site: Site) -> str:
    return " · ".join(next(iter(each.texts.values())).title for each in site.menu)


def _paragraphs(page: PageDocument | None) -> list[str]:
    found = [f"{page.starts_at.astimezone(ZoneInfo(page.zone)):%Y-%m-%d %H:%M}"] if page and page.starts_at else []
    for text in page.texts.values() if page else ():
        described = re.sub(r'<img [^>]*alt="([^"]*)"[^>]*>', lambda each: _("a picture") + f": {each[1]}\n", text.html)
        found += [text.title, text.where, *unescape(strip_tags(described)).splitlines()]
    return [each for each in found if each.strip()]


def _versions(site: Site) -> list[str]:
    long = (text.plain() for each in site.pages if each.kind == SETTING for text in list(each.texts.values())[1:])
    return [*long, *(text for each in site.lines.values() for text in each.values())]


def _of_versions(before: Site, after: Site) -> list[Change]:
    old, new, label = _versions(before), _versions(after), _("In other languages")
    return [
        *(Change("drops", "versions", label, each) for each in old if each not in new),
        *(
            Change("says", "versions", label, each, because(Why.NAME_WITHHELD) if WITHHELD_NAME in each else "")
            for each in new
            if each not in old
        ),
    ]


def site_changes(before: Site, after: Site) -> list[Change]:
    return _of_settings(before, after) + _of_versions(before, after) + _of_own_pages(before, after)


def _of_settings(before: Site, after: Site) -> list[Change]:
    if not (keys := [key for key in _LABELS if getattr(before, key) != getattr(after, key)]):
        return []
    withheld = {
        key: because(Why.NAME_WITHHELD if WITHHELD_NAME in text else Why.WHO_IS_MEANT)
        for key, text in WithheldSetting.objects.values_list("key", "text")
    }
    return [
        Change("reads" if now else "drops", key, str(_LABELS[key]), now or _words(before, key), withheld.get(key, ""))
        for key in keys
        for now in [_words(after, key)]
    ]
