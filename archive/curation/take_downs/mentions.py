"""The take-down that is an answer to "Who is meant?": a name that context had let stand may then be withheld."""

from collections.abc import Iterable, Sequence

from archive.curation.transactions import Write
from archive.models import Action, Mention, MentionAnswer, ProtectedName, Tombstone, Victim

from .kinds import Down, Entry, Kind, allowing

_EVERYWHERE = "everywhere"
_COLUMNS = ("digest", "start", "end", "discreet", "person", "protected__event", "protected__spelling")


def _record(entry: Entry) -> object:
    found = MentionAnswer.objects.filter(id=entry.detail.get("answer", 0)).values_list("record_id", flat=True).first()
    return None if found is None else found or _EVERYWHERE


def _answers(ids: Iterable[str]) -> list[tuple[str, str]]:
    """Those that name somebody. "Someone else" takes nothing down. A restore gives a protected name another id."""
    answers = MentionAnswer.objects.filter(record_id__in=[each.replace(_EVERYWHERE, "") for each in ids])
    rows = answers.exclude(person=None, protected=None).values_list("record_id", *_COLUMNS)
    return [(id_ or _EVERYWHERE, " ".join(str(each or 0) for each in columns)) for id_, *columns in rows]


def _answer_again(write: Write, down: Down) -> int:
    known = set(_answers(down))
    lost: Sequence[tuple[str, str]] = [(id_, each) for id_ in down for each in down[id_] if (id_, each) not in known]
    for id_, item in lost:
        digest, start, end, discreet, person, event, spelling = item.split(" ", len(_COLUMNS) - 1)
        protected = ProtectedName.objects.filter(event=event, spelling=spelling, ended_at=None)
        meant = Victim.objects.filter(id=person).first(), protected.first()
        if any(meant):
            MentionAnswer.objects.create(
                record_id=id_.replace(_EVERYWHERE, ""),
                digest=digest,
                start=start,
                end=end,
                discreet=discreet != "0",
                person=meant[0],
                protected=meant[1],
                answered_by=write.user,
                answered_at=write.now,
            )
            write.rebuild_holders(Mention.objects.filter(digest=digest).values_list("kind", "record_id"))
    return len(lost)


# Sealed, since a short text could be guessed from its digest.
ANSWERED = Kind(
    "mention-answered", "text", _answers, _answer_again, [Action.MENTION_DECIDED], record=_record, sealed=True
)


def _taken_out(ids: Sequence[str]) -> list[tuple[object, object]]:
    stones = dict(Tombstone.objects.filter(id__in=ids).values_list("id", "taken_out"))
    return allowing(stones, ((id_, key) for id_, keys in stones.items() for key in keys))


# The backup may know fewer namesakes than the erasure did. `replay.erase_again` reads these lines itself.
TAKEN_OUT = Kind(
    "taken-out",
    "tombstone",
    _taken_out,
    lambda write, down: 0,
    [Action.ERASED, Action.MENTION_DECIDED],
    record=lambda entry: entry.detail.get("person"),
    sealed=True,
)
