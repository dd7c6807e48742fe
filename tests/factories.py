"""Shorthand for putting invented people into a test's archive, through the functions that moderators use."""

import secrets

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import Says, add_people, propose
from archive.curation.claims.reviews import accept
from archive.curation.events.records import add_event, publish_events
from archive.curation.families.contacts import add_contact, confirm_contact
from archive.curation.families.submissions import Post, receive
from archive.curation.families.wishes import state_wishes
from archive.curation.people.publication import publish
from archive.models import Basis, Claim, Event, Letter, OwnField, Victim
from archive.public import read
from archive.values.facts import Citation
from archive.values.subjects import About, Subject
from archive.values.types.base import Value
from archive.values.types.events import EventLink


def says(source, field, value, about=About.PERSON, **more):
    """`value` is a typed value, an event, or text as a moderator would type it. born_place means born.place."""
    field = field.replace("_place", ".place")
    if field in ("event", "related") and not isinstance(value, Value):
        value = EventLink(value.id)
    elif not isinstance(value, Value):
        value = OwnField.registry().get(about, field).kind.read(value)
    return Says(field, value, source if isinstance(source, Citation) else Citation(source.id), **more)


def draft(source, name="Ines Valderrey", outcome="died", by=None, **facts):
    facts = {"name": name, "outcome": outcome, **facts}
    claims = [says(source, field, value) for field, value in facts.items() if value is not None]
    return add_people(by or operator(), [claims])[0]


def them(*ids):
    return Victim.objects.filter(id__in=ids)


def claims(*ids):
    return Claim.objects.filter(id__in=ids)


def published(source, name="Ines Valderrey", outcome="died", **facts):
    person = draft(source, name, outcome, **facts)
    result = publish(operator(), them(person), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert result.published == 1, result.held
    return person


def add_claim(person, source, field, value, by=None, **more):
    return propose(by or operator(), [(Subject.person(person), says(source, field, value, **more))])[0]


def add_fact(person, source, field, value):
    claim = add_claim(person, source, field, value)
    assert accept(operator(), claims(claim)).changed == 1
    return claim


def add_event_fact(event, source, field, value):
    (claim,) = propose(operator(), [(Subject.event(event.id), says(source, field, value, About.EVENT))])
    accept(operator(), claims(claim))
    return claim


def an_event(source=None, title="The fire at the harbour school", parent=None, **facts):
    event = add_event(operator(), title, parent and parent.id)
    for field, value in facts.items():
        add_event_fact(event, source, field, value)
    return event


def shown(person, field):
    """The words that the public reads for a field."""
    return [fact.value.typed().words() for fact in read.person(person)[0].facts_of(field)]


def state_of(claim):
    return Claim.objects.get(id=claim).state


def a_relative(person, name="Rosa Valderrey", confirmed=True):
    contact = add_contact(operator(), person, name, "Her sister", "rosa@family.example")
    if confirmed:
        confirm_contact(operator(), contact.id, "We met at the funeral")
    return contact


def a_wish(contact, matter, show):
    state_wishes(operator(), contact.id, {matter: show})
    return contact.wishes.latest("id")


def a_letter(person=None, kind="memory", text="She taught me to swim.", **more):
    token = secrets.token_hex()
    receive(Post(kind, text, person, **more), token, address=token)
    return Letter.objects.latest("id")


def public_event(source, **facts):
    event = an_event(source, **facts)
    publish_events(operator(), Event.objects.filter(id=event.id))
    return event


def event_says(event, field="account"):
    return [each.value.text for each in read.event(event.id)[0].facts_of(field)]
