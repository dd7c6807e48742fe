"""Whatever leaves the desk with private material in it is allowed, and entered in the history, here."""

from typing import Literal

from archive.curation.transactions import require, writing
from archive.models import Ability, Action, User
from archive.values.subjects import Subject

What = Literal["view", "case-file", "working"]
_NEEDS: dict[What, Ability] = {"view": Ability.PROPOSE, "case-file": Ability.REVIEW, "working": Ability.ADMINISTER}


def note_export(
    user: User, what: What, subject: Subject | None = None, *, people: int = 1, confidential: bool = False
) -> None:
    """Call it before anything is handed over."""
    if confidential:
        require(user, Ability.SEE_CONFIDENTIAL)
    with writing(user, _NEEDS[what]) as write:
        detail = {"what": what, "people": people, "confidential": confidential}
        write.log(Action.EXPORTED, subject, detail=detail, rebuilding=False)
