"""Ties of family, in the desk's words."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from archive.curation.people.following_ties import following_ties
from archive.models import PersonLabel
from archive.public.build.record_data import PersonData
from archive.values.facts import Statement
from archive.values.types.relatives import Relative

from .lists import Listed, label_name


def relatives_in_words(statements: Iterable[Statement]) -> dict[int, str]:
    """By claim, for those that name a relative."""
    ties = {each.id: each.value for each in statements if isinstance(each.value, Relative)}
    labels = PersonLabel.objects.filter(victim__in=[tie.person_id for tie in ties.values()])
    names = {label.victim_id: label_name(label) for label in labels}
    gone = _("someone who is no longer in the archive")
    return {id_: f"{tie.words()}: {names.get(tie.person_id, gone)}" for id_, tie in ties.items()}


def proposed_ties(person: PersonData) -> list[dict[str, str]]:
    """Those that may follow from others, each with why."""
    if not (found := following_ties(person)):
        return []
    labels = PersonLabel.objects.select_related("event").in_bulk(
        [id_ for each in found for id_ in (each.tie.person_id, each.through.person_id)]
    )
    why = _("%(between)s is this person’s %(first)s, and %(other)s is their %(second)s.")
    return [
        {
            "id": each.tie.person_id,
            "name": (other := Listed(labels[each.tie.person_id])).name,
            "details": other.details,
            "relation": each.tie.words(),
            "why": why
            % {
                "between": label_name(labels[each.through.person_id]),
                "first": each.through.words().lower(),
                "other": other.name,
                "second": each.onward.words().lower(),
            },
        }
        for each in found
        if each.tie.person_id in labels and each.through.person_id in labels
    ]
