"""A reviewer's answer to "Who is meant?". It changes no stored text, and can be changed."""

from django.utils.translation import gettext as _

from archive.curation.transactions import writing
from archive.matching.mentions.bearers import is_protected_id
from archive.models import Ability, Action, Mention, MentionAnswer, Tombstone, User, Victim
from archive.models.duplicates import group_of
from archive.models.subjects import TABLES
from archive.values.errors import Refused
from archive.values.subjects import About, Subject


def answer(user: User, mention_id: str, meant: str, *, everywhere: bool = False) -> None:
    """`meant` is one of the candidates, or empty for someone else. `everywhere` is wherever these exact words stand."""
    with writing(user, Ability.REVIEW) as write:
        mention = Mention.objects.filter(id=mention_id).first()
        if not mention or (meant and meant not in mention.candidates.split()):
            raise Refused(_("This text, or who it could mean, has changed since you opened it. Look at it again."))
        earlier = MentionAnswer.objects.filter(
            digest=mention.digest, start__lt=mention.end, end__gt=mention.start, discreet=mention.discreet
        )
        (earlier if everywhere else earlier.filter(record_id__in=group_of(mention.record_id))).delete()
        given = MentionAnswer.objects.create(
            record_id="" if everywhere else mention.record_id,
            digest=mention.digest,
            start=mention.start,
            end=mention.end,
            discreet=mention.discreet,
            person=Victim.objects.filter(id=meant).first(),
            protected_id=int(meant) if is_protected_id(meant) else None,
            erased=Tombstone.objects.filter(id=meant).first(),
            ruled_out=mention.candidates,
            answered_by=user,
            answered_at=write.now,
        )
        kind, id_ = mention.kind, mention.record_id
        subject = Subject(About(kind), id_) if kind in TABLES else None
        write.log(
            Action.MENTION_DECIDED, subject, source=id_ if kind == "source" else None, detail={"answer": given.pk}
        )
        write.rebuild_holders(Mention.objects.filter(digest=mention.digest).values_list("kind", "record_id"))
