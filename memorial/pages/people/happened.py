"""What happened to a person, in a sentence that claims no more than the sources do."""

from django.utils.translation import gettext, gettext_noop

from archive.public.documents import PersonDocument
from memorial.pages.phrases import isolated
from memorial.pages.sources.footnotes import Cited, Notes

from .lives import readers_name

# What is said of someone by name, of someone who has none, and of several.
_SENTENCES = {
    "died": (
        gettext_noop("%s is remembered here as one of those who died."),
        gettext_noop("This person died."),
        gettext_noop("These people died."),
    ),
    "missing": (
        gettext_noop("%s was reported missing."),
        gettext_noop("This person was reported missing."),
        gettext_noop("These people were reported missing."),
    ),
    "disappeared": (
        gettext_noop("%s is one of the disappeared."),
        gettext_noop("This person is one of the disappeared."),
        gettext_noop("These people are among the disappeared."),
    ),
    "injured": (
        gettext_noop("%s was injured."),
        gettext_noop("This person was injured."),
        gettext_noop("These people were injured."),
    ),
    "survived": (
        gettext_noop("%s survived."),
        gettext_noop("This person survived."),
        gettext_noop("These people survived."),
    ),
    "found-alive": (
        gettext_noop("%s was found alive."),
        gettext_noop("This person was found alive."),
        gettext_noop("These people were found alive."),
    ),
    "not-established": (
        gettext_noop("What happened to %s has not been established."),
        gettext_noop("What happened to this person has not been established."),
        gettext_noop("What happened to these people has not been established."),
    ),
}


def outcomes(person: PersonDocument, notes: Notes) -> list[Cited]:
    facts = person.facts_of("outcome")
    if facts[0].status == "disputed":
        return [notes.cite(fact, fact.value.typed().words().lower()) for fact in facts]
    named, unnamed, several = _SENTENCES[facts[0].value.text]
    if name := readers_name(person):
        return [notes.cite(facts[0], gettext(named) % isolated(name.text))]
    return [notes.cite(facts[0], gettext(several if person.headcount() > 1 else unnamed))]
