"""An invented community memorial, for trying the product. Every person, place and source in it is made up."""

from django.db import transaction

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import withdraw
from archive.curation.site.settings import change_settings
from archive.curation.transactions import writing
from archive.models import Ability, ArchiveSettings, Victim
from archive.values.errors import Refused

from .event import add_events
from .languages import add_versions
from .pages import add_pages, link_places
from .people import add_the_people
from .sources import add_sources

_SETTINGS = {
    "invented": True,
    "name": "Port Averil Remembers",
    "introduction": "On a November evening in 1994, a fire took eleven of our neighbours from the harbour school. "
    "Their families and friends keep these pages, with those who were hurt that night and wish to be named.",
    "inclusion_rule": "Everyone who died in the fire or was never found after it, where their family is content for "
    "them to be named, and those who survived and wish to be named beside them.",
    "method": "We do not name the man who set the fire.",
    "support": "The Harbour Listening Room is open on weekday evenings, above the library.",
    "languages": "en, es, ar",
    "licence": "CC-BY-NC-4.0",
    "terms": "Please write to us before you use a name in anything that is sold.",
    "contact": "Write to the moderators at remembering@port-averil.example",
}


def ensure_example() -> None:
    """Fill an empty archive with the example, in one transaction, through the functions that moderators use."""
    user = operator()
    with transaction.atomic():
        with writing(user, Ability.ADMINISTER):
            if ArchiveSettings.load().invented:
                return
            if Victim.objects.exists():
                raise Refused("This archive holds real people, so the example cannot be added to it.")
            change_settings(user, _SETTINGS)
            sources = add_sources(user)
            child = add_the_people(user, sources, events := add_events(user, sources))
            add_versions(user, events[0])
        # Pages are built when a write ends, and only one that has stood can say that it is no longer shown.
        withdraw(user, Victim.objects.filter(id=child), "Her parents asked that she not be named.")
        link_places(user)
        with writing(user, Ability.ADMINISTER):
            add_pages(user)
