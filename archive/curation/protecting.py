"""Protect a name from an event's public material, or stop protecting it. Both take effect at once."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from archive.models import Ability, Action, ProtectedName, PublicCitation, State, User, Victim
from archive.public.building.protecting import has_no_event
from archive.values.errors import Refused
from archive.values.names import Name
from archive.values.wording import fold

from .events import rebuild_around
from .writing import Subject, Write, need_reason, writing


def read_spellings(text: str) -> list[str]:
    """One name on each line."""
    spellings = [Name(line).checked().text for line in text.splitlines() if line.strip()]
    if short := [each for each in spellings if len(fold(each)) < 2]:
        raise Refused(_("“%s” is too short to protect. Write the name in full.") % short[0])
    return spellings


def protect_names(user: User, event_id: str, spellings: Sequence[str]) -> None:
    """Any moderator may, because it only ever shows less."""
    with writing(user, Ability.PROPOSE) as write:
        known = set(ProtectedName.objects.filter(event=event_id, ended_at=None).values_list("spelling", flat=True))
        if fresh := [each for each in dict.fromkeys(read_spellings("\n".join(spellings))) if each not in known]:
            ProtectedName.objects.bulk_create(
                ProtectedName(event_id=event_id, spelling=each, added_by=user, added_at=write.now) for each in fresh
            )
            write.log(Action.NAME_PROTECTED, Subject.event(event_id))
            _rebuild(write, event_id)


def end_protection(user: User, name_id: int, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        name = ProtectedName.objects.get(id=name_id)
        if ProtectedName.objects.filter(id=name_id, ended_at=None).update(ended_at=write.now):
            write.log(Action.PROTECTION_ENDED, Subject.event(name.event_id), reason=need_reason(reason))
            _rebuild(write, name.event_id)


def _rebuild(write: Write, event_id: str) -> None:
    rebuild_around(write, [event_id])
    write.rebuild_people(Victim.objects.filter(has_no_event("id"), state=State.PUBLISHED))
    cited = PublicCitation.objects.filter(has_no_event("person"), person__isnull=False)
    write.rebuild_sources(cited.values_list("source_id", flat=True).distinct())
