"""What happened to a person, in a sentence that claims no more than the sources do."""

from django.utils.translation import gettext as _

from archive.public.documents import PersonDocument

from .citing import Cited, Notes
from .lives import readers_name
from .wording import isolated


def outcomes(person: PersonDocument, notes: Notes) -> list[Cited]:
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
    name = isolated(known.text) if (known := readers_name(person)) else None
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
