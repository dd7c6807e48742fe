"""Say how the settings that readers see differ from what they were."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.models import WithheldSetting
from archive.public.build.reasons import Why
from archive.public.read import Site
from archive.values.words.text import WITHHELD_NAME

from .page_changes import Change
from .reasons import because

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
    "waiting_days": gettext_lazy("Waiting period, in days"),
    "second_review": gettext_lazy("Every fact needs a second person’s review"),
    "accent": gettext_lazy("Colour"),
    "logo": gettext_lazy("Logo"),
}


def _words(site: Site, key: str) -> str:
    if key == "licence":
        return site.licence.name if site.licence else ""
    if key == "languages":
        return ", ".join(site.languages)
    if key == "logo":
        return site.logo and _("a picture")
    value = getattr(site, key)
    return (_("yes") if value else _("no")) if isinstance(value, bool) else str(value)


def site_changes(before: Site, after: Site) -> list[Change]:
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
