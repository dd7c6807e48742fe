"""Hide the fields that do not apply to this memorial. A field that holds facts is never hidden."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from archive.curation.transactions import writing
from archive.models import Ability, ArchiveSettings, Claim, User
from archive.values.errors import Refused
from archive.values.facts import OPEN
from archive.values.occasions import HIDEABLE, OCCASIONS

from .settings import change_settings


def fields_in_use() -> set[str]:
    """It reads every claim, so ask before taking the lock."""
    return set(Claim.objects.filter(victim__isnull=False, state__in=OPEN).values_list("field", flat=True).distinct())


def choose_occasion(user: User, occasion: str, hidden: Collection[str] | None = None) -> None:
    """With no fields given, those are hidden that the occasion seldom has."""
    if occasion and occasion not in OCCASIONS:
        raise Refused(_("Choose what is being remembered."))
    wanted = set(OCCASIONS[occasion].hidden if hidden is None and occasion else hidden or ())
    last = Claim.objects.order_by("-id").values_list("id", flat=True).first() or 0
    wanted -= fields_in_use() if wanted else set()
    with writing(user, Ability.ADMINISTER):
        wanted -= set(Claim.objects.filter(id__gt=last).values_list("field", flat=True))
        keys = " ".join(each.key for each in HIDEABLE if each.key in wanted)
        change_settings(user, {"occasion": occasion, "hidden_fields": keys})


def hidden_fields() -> set[str]:
    return set(ArchiveSettings.load().hidden_fields.split())


def show_fields(keys: Collection[str]) -> None:
    """For fields that are being given a fact, by a list for instance. Call it under the lock."""
    if not (hideable := {each.key for each in HIDEABLE}.intersection(keys)):
        return
    if (hidden := hidden_fields()) & hideable:
        ArchiveSettings.objects.update(hidden_fields=" ".join(e.key for e in HIDEABLE if e.key in hidden - hideable))
