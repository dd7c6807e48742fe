"""Where the site stands, for a copy of it: whether anything has been taken down since, and from which records."""

from dataclasses import dataclass

from django.db.models import Max, Q, QuerySet

from archive.db.snapshots import snapshot
from archive.models import Gone, PublicEvent, PublicPerson, PublicPlace, PublicSource, Revision, TakeDown

# Lines of the log of take-downs that hide nothing from readers. A dead link may be on every page of a long list.
_HIDE_NOTHING = ("link-dead", "link-ended", "letters-closed", "backup-key")


@dataclass(frozen=True, slots=True)
class Mark:
    era: str = ""
    revision: int = 0
    take_down: int = 0  # The number of the last one in the log.
    gone: int = 0  # The revision at which a record last left the site. A merge logs no take-down.
    stamp: str = ""
    written: int = 0
    updating: bool = False
    closed: bool = False

    def follows(self, earlier: "Mark") -> bool:
        """Not so after a restore, when nothing can be said of what has changed."""
        return self.era == earlier.era and self.revision >= earlier.revision and self.take_down >= earlier.take_down

    def may_show_less_than(self, earlier: "Mark") -> bool:
        return not self.follows(earlier) or self.take_down > earlier.take_down or self.gone > earlier.revision


def take_downs() -> QuerySet[TakeDown]:
    return TakeDown.objects.exclude(Q(*(Q(about__startswith=f"{each} ") for each in _HIDE_NOTHING), _connector=Q.OR))


def mark() -> Mark:
    with snapshot():
        now = Revision.objects.defer("earlier").first() or Revision()
        return Mark(
            era=now.era,
            revision=now.public,
            take_down=take_downs().order_by("-id").values_list("id", flat=True).first() or 0,
            gone=Gone.objects.aggregate(last=Max("revision"))["last"] or 0,
            stamp=now.stamp,
            written=now.written,
            updating=PublicPerson.any_stale(),
            closed=now.closed,
        )


def changed_since(revision: int) -> set[str]:
    """The ids of the records that have changed or left the site, and of the stale, who may be about to."""
    with snapshot():
        found = set(PublicPerson.objects.filter(stale=True).values_list("id", flat=True))
        for model in (PublicPerson, PublicEvent, PublicPlace, PublicSource, Gone):
            found.update(model._default_manager.filter(revision__gt=revision).values_list("id", flat=True))
        return found


def events_changed_since(revision: int) -> set[str]:
    return set(PublicEvent.objects.filter(revision__gt=revision).values_list("id", flat=True))
