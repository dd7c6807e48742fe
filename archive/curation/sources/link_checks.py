"""Ask for a copy of a source's web page, and say whether its link is dead. `captures` does the fetching."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.transactions import Write, batches, require, writing
from archive.models import Ability, Action, Source, SourceLink, User
from archive.values.errors import Refused


def watch(write: Write, source: Source) -> None:
    """For a source whose address is new. A confidential one is never visited: that would tell its site of us."""
    SourceLink.objects.filter(source=source).delete()
    if source.url and not source.confidential:
        SourceLink.objects.create(source=source, due_at=write.now, copy_wanted_by=write.user)


def with_links(user: User) -> QuerySet[Source]:
    return Source.all_visible_to(user).filter(confidential=False).exclude(url="")


def ask_for_copies(user: User, sources: QuerySet[Source]) -> int:
    require(user, Ability.PROPOSE)
    wanted = list(with_links(user).filter(id__in=sources.values("id")).values_list("id", flat=True))
    for ids in batches(wanted):
        with writing(user, Ability.PROPOSE) as write:
            SourceLink.objects.bulk_create(
                (SourceLink(source_id=id_, due_at=write.now, copy_wanted_by=user) for id_ in ids),
                update_conflicts=True,
                unique_fields=["source"],
                update_fields=["due_at", "copy_wanted_by", "tries", "copy_failure"],
            )
    return len(wanted)


def decide(user: User, source_id: str, dead: bool | None) -> None:
    """A reviewer's word, for a site that answers with some other page. None leaves it to the visits again."""
    with writing(user, Ability.REVIEW) as write:
        if not with_links(user).filter(id=source_id).exists():
            raise Refused(_("This source has no public web address."))
        link = SourceLink.objects.get_or_create(source_id=source_id, defaults={"due_at": write.now})[0]
        link.decided = dead is not None
        if dead is None:
            link.due_at = write.now
        else:
            set_dead(write, link, dead)
        link.save()


def set_dead(write: Write, link: SourceLink, dead: bool) -> None:
    if link.dead != dead:
        link.dead = dead
        write.log(Action.LINK_DIED if dead else Action.LINK_WORKS, source=link.source_id)
