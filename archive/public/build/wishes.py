"""Obey a family's wishes. Where relatives disagree, `PersonData` already holds the more private one."""

from archive.values.facts import Fact
from archive.values.wishes import FIELDS_OF, TOLD_BY_QUOTATIONS, Matter

from .reasons import Reasons, Why
from .record_data import PersonData


def refused_fields(person: PersonData) -> set[str]:
    return {key for matter in person.refused for key in FIELDS_OF.get(matter, ())}


def as_wished(person: PersonData, facts: list[Fact], reasons: Reasons) -> list[Fact]:
    if not person.refused and not person.preferred_names:
        return facts
    names = [fact for fact in facts if fact.field.key == "name"]
    # Of two preferred names, the one that tells less leads.
    preferred = [fact for fact in names if fact.value.identity() in person.preferred_names]
    if leading := min(preferred, key=lambda fact: len(fact.value.words()), default=None):
        names = [leading, *(fact for fact in names if fact is not leading)]
    refused = refused_fields(person)
    unwanted = [fact for fact in facts if fact.field.key in refused]
    unwanted += names[1:] if Matter.OTHER_NAMES in person.refused else []
    return reasons.without(names + [fact for fact in facts if fact.field.key != "name"], unwanted, Why.WISH)


def refused_quotations(person: PersonData) -> dict[str, Why]:
    if person.refused.isdisjoint(TOLD_BY_QUOTATIONS):
        return {}
    return {each.citation.quotation: Why.WISH for each in person.statements}
