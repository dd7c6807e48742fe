"""A person's page: the life first, then what happened, then the sources."""

from typing import Any

from django.utils.translation import gettext as _

from archive.public.documents import Bundle, PersonDocument, PublicFact
from archive.values.ages import Age
from archive.values.base import Absent
from archive.values.dates import Date
from archive.values.fields import About
from archive.values.names import NAME_KINDS, Name

from .citing import Cited, Notes, Row, label_of, row
from .lives import life_line, name_or_absence
from .portraits import Address, figures, public_address

# Fields with a place of their own on the page. Every other field is a row, in the order of the registry.
_ELSEWHERE = frozenset({"name", "outcome", "event", "portrait", "story", "tribute", "cause"})


def person_context(person: PersonDocument, bundle: Bundle, image_address: Address = public_address) -> dict[str, Any]:
    """The order of the keys is the order of the page, and so of the sources' numbers."""
    notes = Notes(bundle, About.PERSON)
    leading, *other_names = person.facts_of("name")
    return {
        "person": person,
        "name": notes.cite(leading, name_or_absence(person), leading.value.detail.get("pronunciation", "")),
        "life_line": life_line(person),
        "portraits": figures(person, notes, image_address),
        "story": notes.cite_all(_present(person, "story")),
        "tributes": [notes.cite(fact, aside=_speaker(fact)) for fact in _present(person, "tribute")],
        "rows": _name_rows(other_names, notes) + _fact_rows(person, notes),
        "outcomes": _outcomes(person, notes),
        "events": notes.cite_all(person.facts_of("event")),
        "circumstances": notes.cite_all(_present(person, "cause")),
        "notes": notes.all(),
        "reviewed": Date.parse(person.reviewed).words() if person.reviewed else "",
    }


def _present(person: PersonDocument, field: str) -> list[PublicFact]:
    return [fact for fact in person.facts_of(field) if not isinstance(fact.value.typed(), Absent)]


def _speaker(fact: PublicFact) -> str:
    return next((citation.attributed_to for citation in fact.citations if citation.attributed_to), "")


def _name_rows(facts: list[PublicFact], notes: Notes) -> list[Row]:
    rows = []
    for kind, label in NAME_KINDS.items():
        names = [
            [notes.cite(fact, aside=name.pronunciation)]
            for fact in facts
            if isinstance(name := fact.value.typed(), Name) and name.kind == kind
        ]
        rows += row(_("Also written") if kind == "full" else str(label), names)
    return rows


def _groups(facts: list[PublicFact], cited: list[Cited]) -> list[list[Cited]]:
    """Disputed values stand together. Any other value stands alone."""
    settled = [[each] for fact, each in zip(facts, cited, strict=True) if fact.status != "disputed"]
    return [*settled, [each for each in cited if each.disputed]]


def _fact_rows(person: PersonDocument, notes: Notes) -> list[Row]:
    fields = list(dict.fromkeys(fact.field for fact in person.facts if fact.field not in _ELSEWHERE))
    rows: list[Row] = []
    for field in list(fields):
        if field not in fields:
            continue
        facts = person.facts_of(field)
        groups = _groups(facts, notes.cite_all(facts))
        # A place follows its date on one line, unless either needs words of its own.
        if person.settled(field) and person.settled(place := f"{field}.place"):
            fields.remove(place)
            groups.append(notes.cite_all(person.facts_of(place)))
        if field == "died" and person.settled("died") and isinstance(age := person.settled("age"), Age):
            fields.remove("age")
            groups.append([notes.cite(person.facts_of("age")[0], age.phrase())])
        label = _("Age at the time") if field == "age" else label_of(facts[0], About.PERSON)
        rows += row(label, groups)
    return rows


def _outcomes(person: PersonDocument, notes: Notes) -> list[Cited]:
    facts = person.facts_of("outcome")
    if facts[0].status == "disputed":
        return [notes.cite(fact, fact.value.typed().words().lower()) for fact in facts]
    if person.headcount() > 1:
        sentences = {
            "died": _("These people died."),
            "missing": _("These people were reported missing."),
            "disappeared": _("These people are among the disappeared."),
            "injured": _("These people were injured."),
            "survived": _("These people survived."),
            "found-alive": _("These people were found alive."),
            "not-established": _("What happened to these people has not been established."),
        }
        return [notes.cite(facts[0], sentences[facts[0].value.text])]
    # The name is isolated, so that one written right to left does not reorder the sentence around it.
    name = f"\u2068{names[0].text}\u2069" if (names := person.names()) else None
    sentence = {
        "died": (_("%s is remembered here as one of those who died."), _("This person died.")),
        "missing": (_("%s was reported missing."), _("This person was reported missing.")),
        "disappeared": (_("%s is one of the disappeared."), _("This person is one of the disappeared.")),
        "injured": (_("%s was injured."), _("This person was injured.")),
        "survived": (_("%s survived."), _("This person survived.")),
        "found-alive": (_("%s was found alive."), _("This person was found alive.")),
        "not-established": (
            _("What happened to %s has not been established."),
            _("What happened to this person has not been established."),
        ),
    }[facts[0].value.text]
    return [notes.cite(facts[0], sentence[0] % name if name else sentence[1])]
