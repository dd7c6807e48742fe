"""Incidents and households, in the desk's words: by who is in them."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.models import Claim, PersonLabel, Source, User
from archive.models.duplicates import heads_of
from archive.values.facts import OPEN, Statement
from archive.values.types.cohorts import COHORTS, Cohort

from .lists import label_name

_NAMED = 4
# A cohort may be as large as its list. Past this many, a line only says "and others".
_MOST_READ = 2000


def seen_by(user: User, claims: QuerySet[Claim]) -> QuerySet[Claim]:
    """Those that stand, but for what is private and from a source that the user may not see."""
    standing = claims.filter(state__in=OPEN, source__retracted_at=None)
    return standing.exclude(shown=False, source__in=Source.objects.exclude(id__in=Source.all_visible_to(user)))


def cohorts_in_words(cohorts: Collection[Cohort], user: User) -> dict[Cohort, str]:
    members = defaultdict[Cohort, list[str]](list)
    for key, kind in COHORTS.items():
        if ids := [each.cohort_id for each in cohorts if key == each.TYPE]:
            claims = seen_by(user, Claim.objects.filter(field=key, value__in=ids))
            for cohort_id, person_id in claims.values_list("value", "victim")[:_MOST_READ]:
                members[kind(cohort_id)].append(str(person_id))
    if not members:
        return dict.fromkeys(cohorts, _("A group that nobody is in now"))
    heads = heads_of([id_ for ids in members.values() for id_ in ids])
    people = {cohort: list(dict.fromkeys(heads[id_] for id_ in members[cohort])) for cohort in cohorts}
    labels = PersonLabel.objects.in_bulk([id_ for ids in people.values() for id_ in ids[:_NAMED]])

    def words(ids: list[str]) -> str:
        names = "; ".join(sorted(label_name(labels[id_]) for id_ in ids[:_NAMED] if id_ in labels))
        return _("%s; and others") % names if len(ids) > _NAMED else names or _("A group that nobody is in now")

    return {cohort: words(ids) for cohort, ids in people.items()}


def cohort_claims_in_words(statements: Iterable[Statement], user: User) -> dict[int, str]:
    """By claim, for those that name a cohort."""
    cohorts = {each.id: each.value for each in statements if isinstance(each.value, Cohort)}
    words = cohorts_in_words(set(cohorts.values()), user)
    return {id_: words[each] for id_, each in cohorts.items()}
