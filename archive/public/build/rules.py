"""The rules of the gate that hold at every build, and not only on the day of publishing."""

from enum import Enum, auto

from archive.models import State
from archive.values.facts import REVIEWED, Fact, Statement
from archive.values.fields import Privacy
from archive.values.types.choices import Outcome
from archive.values.wishes import Matter

from .reasons import Why
from .record_data import PersonData, PlaceData, RecordData
from .unreviewed import Moments, came_later

_PUBLIC = Privacy.PUBLIC  # Looking a member up in its enumeration is slow.
_NEEDED = ("name", "outcome")


class Obstacle(Enum):
    NO_NAME = auto()  # Neither a name, nor a source's word that it is not known or is withheld.
    NO_OUTCOME = auto()  # So we cannot tell whether they are living.
    HELD = auto()
    OBJECTION = auto()  # A relative has taken the page down.
    NO_CONSENT = auto()
    PROTECTED = auto()  # Their own name is one that must never be shown.


def may_show(statement: Statement) -> bool:
    """Whether the statement may be public once it has been reviewed."""
    privacy = statement.field.privacy
    return privacy is _PUBLIC if statement.shown is None else statement.shown and privacy is not Privacy.NEVER


def why_private(statement: Statement) -> Why:
    """For one that may not be shown."""
    if statement.field.privacy is Privacy.NEVER:
        return Why.NEVER_PUBLIC
    return Why.PRIVATE_FIELD if statement.shown is None else Why.PRIVATE


def private_quotations(data: RecordData, shown: list[Fact], moments: Moments) -> dict[str, Why]:
    """One passage is often cited for several facts. It would give away any of them that the page does not show."""
    if not (quoted := [each for each in (*data.statements, *data.set_aside) if each.citation.quotation]):
        return {}
    on_page = [each for fact in shown for each in fact.statements]
    said = {(each.field.key, each.value.identity()) for each in on_page}
    ids, found = {each.id for each in on_page}, dict[str, Why]()
    for each in quoted:
        words = each.citation.quotation
        if came_later(each, (other for other in on_page if other.citation.quotation == words), moments):
            continue
        if each.quotation_private:
            found[words] = Why.PRIVATE
        elif each.id not in ids and each.value.store().text and (each.field.key, each.value.identity()) not in said:
            found.setdefault(words, Why.TELLS_MORE)
    return found


def may_be_living(person: PersonData) -> bool:
    """Any reviewed source that says so is enough, even in a dispute."""
    outcomes = [each.value for each in person.statements if each.field.type == "outcome" and each.state in REVIEWED]
    return any(isinstance(each, Outcome) and each.living for each in outcomes)


def obstacles(person: PersonData) -> list[Obstacle]:
    asked = person.statements if person.protected_names else [e for e in person.statements if e.field.key in _NEEDED]
    shown = [each for each in asked if each.state in REVIEWED and may_show(each)]
    fields, found = {each.field.key for each in shown}, []
    if "name" not in fields:
        found.append(Obstacle.NO_NAME)
    if "outcome" not in fields:
        found.append(Obstacle.NO_OUTCOME)
    if person.held:
        found.append(Obstacle.HELD)
    if person.refused and Matter.PAGE in person.refused:
        found.append(Obstacle.OBJECTION)
    if not person.consented and may_be_living(person):
        found.append(Obstacle.NO_CONSENT)
    if person.protected_names and any(each.value.store().text in person.protected_names for each in shown):
        found.append(Obstacle.PROTECTED)
    return found


def why_no_page(data: RecordData) -> tuple[Why, ...]:
    """Empty for a record that is shown."""
    if data.state != State.PUBLISHED:
        return (Why[data.state.upper()],)
    if isinstance(data, PlaceData):
        if not any(each.field.key == "name" and each.state in REVIEWED and may_show(each) for each in data.statements):
            return (Why.NO_NAME,)
        return () if data.reach.shown or data.stands_alone else (Why.NOBODY_THERE,)
    return tuple(Why[each.name] for each in obstacles(data)) if isinstance(data, PersonData) else ()
