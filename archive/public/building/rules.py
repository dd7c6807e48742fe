"""The rules of the gate that hold at every build, and not only on the day of publishing."""

from enum import Enum, auto

from archive.values.choices import Outcome
from archive.values.fields import Privacy
from archive.values.settling import REVIEWED, Statement

from .dossiers import PersonDossier


class Obstacle(Enum):
    NO_NAME = auto()  # Neither a name, nor a source's word that it is not known or is withheld.
    NO_OUTCOME = auto()  # So we cannot tell whether they are living.
    HELD = auto()
    NO_CONSENT = auto()


def may_show(statement: Statement) -> bool:
    """Whether the statement may be public once it has been reviewed."""
    privacy = statement.field.privacy
    if privacy is Privacy.NEVER:
        return False
    return privacy is Privacy.PUBLIC if statement.shown is None else statement.shown


def may_be_living(person: PersonDossier) -> bool:
    """Any reviewed source that says so is enough, even in a dispute."""
    return any(
        isinstance(each.value, Outcome) and each.value.living and each.state in REVIEWED for each in person.statements
    )


def obstacles(person: PersonDossier) -> list[Obstacle]:
    shown = {each.field.key for each in person.statements if each.state in REVIEWED and may_show(each)}
    found = {
        Obstacle.NO_NAME: "name" not in shown,
        Obstacle.NO_OUTCOME: "outcome" not in shown,
        Obstacle.HELD: person.held,
        Obstacle.NO_CONSENT: not person.consented and may_be_living(person),
    }
    return [obstacle for obstacle, stands in found.items() if stands]
