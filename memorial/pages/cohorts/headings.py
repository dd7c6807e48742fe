"""What an incident or a household is called. It has no title, so it is told by what its people's pages share."""

from django.utils.translation import gettext as _

from archive.public import read
from archive.public.documents import PersonDocument
from memorial.pages.people.lives import name_or_absence
from memorial.pages.phrases import isolated, with_commas

_WHEN = ("detained", "disappeared", "died")
_WHERE = ("detained.place", "disappeared.place", "died.place", "scene.place")
_NAMES_IN_A_LINE = 3


def _shared(cohort: read.PublicCohort, fields: tuple[str, ...]) -> str:
    """The first thing that all of them have in one of these fields."""

    def values(person: PersonDocument) -> list[str]:
        facts = (fact for field in fields for fact in person.facts_of(field) if fact.status == "accepted")
        return [fact.value.typed().words() for fact in facts if fact.value.text]

    first, *others = map(values, cohort.people)
    return next((each for each in first if all(each in other for other in others)), "") if cohort.whole else ""


def where_and_when(cohort: read.PublicCohort) -> str:
    shared = [("home",)] if cohort.kind == "household" else [_WHERE, _WHEN]
    return with_commas(isolated(words) for fields in shared if (words := _shared(cohort, fields)))


def title_of(cohort: read.PublicCohort) -> str:
    return _("A household") if cohort.kind == "household" else _("Together when it happened")


def some_names(cohort: read.PublicCohort) -> str:
    names = with_commas(isolated(name_or_absence(each)) for each in cohort.people[:_NAMES_IN_A_LINE])
    return _("%(names)s and others") % {"names": names} if len(cohort.people) > _NAMES_IN_A_LINE else names
