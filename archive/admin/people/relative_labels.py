"""Ties of family, in the desk's words."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from archive.models import PersonLabel
from archive.values.facts import Statement
from archive.values.types.relatives import Relative

from .lists import label_name


def relatives_in_words(statements: Iterable[Statement]) -> dict[int, str]:
    """By claim, for those that name a relative."""
    ties = {each.id: each.value for each in statements if isinstance(each.value, Relative)}
    labels = PersonLabel.objects.filter(victim__in=[tie.person_id for tie in ties.values()])
    names = {label.victim_id: label_name(label) for label in labels}
    gone = _("someone who is no longer in the archive")
    return {id_: f"{tie.words()}: {names.get(tie.person_id, gone)}" for id_, tie in ties.items()}
