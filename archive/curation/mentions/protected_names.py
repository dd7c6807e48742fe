"""Protect a name from an event's public material, or stop protecting it. Both take effect at once."""

from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _

from archive.curation.transactions import Write, need_reason, writing
from archive.db.write_lock import urgently
from archive.matching.parts import written_words
from archive.models import Ability, Action, Event, LabelWord, PersonLabel, ProtectedName, User, Victim
from archive.public.build.mentions.lookup import keys_of_protected
from archive.public.build.mentions.text_index import holders_of
from archive.values.errors import Refused
from archive.values.subjects import Subject
from archive.values.types.names import Name
from archive.values.words.text import fold


def read_spellings(text: str) -> list[str]:
    """One name on each line."""
    spellings = [Name(line).checked().text for line in text.splitlines() if line.strip()]
    if short := [each for each in spellings if len(fold(each)) < 2]:
        raise Refused(_("“%s” is too short to protect. Write the name in full.") % short[0])
    return spellings


@urgently()
def protect_names(user: User, event_id: str, spellings: Sequence[str], reason: str = "") -> int:
    """Returns how many were new. A contributor's wait for a reviewer, and until then change no page that is public."""
    with writing(user, Ability.PROPOSE) as write:
        standing, waiting = ProtectedName.objects.filter(event=event_id, ended_at=None), not user.may(Ability.REVIEW)
        wanted = list(dict.fromkeys(read_spellings("\n".join(spellings))))
        known = set(standing.values_list("spelling", flat=True))
        fresh = ProtectedName.objects.bulk_create(
            ProtectedName(event_id=event_id, spelling=each, waiting=waiting, added_by=user, added_at=write.now)
            for each in wanted
            if each not in known
        )
        agreed = 0 if waiting else standing.filter(spelling__in=wanted, waiting=True).update(waiting=False)
        if fresh or agreed:
            write.log(Action.NAME_PROTECTED, Subject.event(event_id), reason=reason)
            rebuild_protected(write, wanted)
        return len(fresh) + agreed


def end_protection(user: User, name_id: int, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        name = ProtectedName.objects.get(id=name_id)
        if ProtectedName.objects.filter(id=name_id, ended_at=None).update(ended_at=write.now):
            write.log(Action.PROTECTION_ENDED, Subject.event(name.event_id), reason=need_reason(reason))
            rebuild_protected(write, [name.spelling])


def set_attribution(user: User, event_id: str, published: bool, name_ids: Collection[int], reason: str) -> None:
    """Whether the event's page says who is held responsible, and which of its protected names may stand there alone."""
    with writing(user, Ability.ADMINISTER) as write:
        Event.objects.filter(id=event_id).update(attributes_responsibility=published)
        names = ProtectedName.objects.filter(event=event_id)
        names.update(attributed=False)
        names.filter(id__in=name_ids if published else ()).update(attributed=True)
        write.log(
            Action.ATTRIBUTION_CHANGED, Subject.event(event_id), reason=need_reason(reason), detail={"on": published}
        )


def rebuild_protected(write: Write, spellings: Collection[str] | None = None) -> None:
    """Rebuild whatever may hold these names, and whoever bears one. With None, that is every protected name."""
    if spellings is None:
        spellings = set(ProtectedName.objects.filter(ended_at=None).values_list("spelling", flat=True))
    if not spellings:
        return
    write.rebuild_holders(holders_of([key for each in spellings for key in keys_of_protected(each)]))
    write.rebuild_people(Victim.objects.filter(label__unseen=True))
    for family, _comma, given in (each.partition(",") for each in spellings):
        words = written_words(f"{given} {family}")
        ends = [*words[:1], *words[-1:]]
        bearers = PersonLabel.objects.filter(LabelWord.having(ends, whole=True))
        write.rebuild_people(Victim.objects.filter(id__in=bearers.values("victim")))
