"""An event's people, set against its leading toll. What the public page counts is taken from that page."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from archive.models import Claim, PersonLabel, PublicPart, State
from archive.models.duplicates import MERGED, with_heads
from archive.public import read
from archive.values.facts import OPEN
from archive.values.types.choices import Outcome
from archive.values.types.counts import Toll


@dataclass(frozen=True, slots=True)
class Unseen:
    """The event's people whom its page does not count."""

    drafts: int
    withheld: int
    living: int  # Counted apart from the two above, and from any toll.
    in_toll: int  # Of the drafts and the withheld, with those who have a page and no name.


@dataclass(frozen=True, slots=True)
class TollComparison:
    page: read.Remembered
    unseen: Unseen | None  # None where they are too many to count unasked.

    @property
    def toll(self) -> Toll | None:
        value = self.page.leading_toll.value.typed() if self.page.leading_toll else None
        return value if isinstance(value, Toll) else None

    @property
    def difference(self) -> int:
        """How many of the toll the archive does not hold. Below zero, it holds more than the toll."""
        if not (self.toll and self.unseen):
            return 0
        held = self.page.named_in_toll + self.unseen.in_toll
        return self.toll.lowest - held if held < self.toll.lowest else min(0, (self.toll.highest or held) - held)

    @property
    def excess(self) -> int:
        return max(0, -self.difference)


def count_unseen(event_id: str, links: QuerySet[Claim]) -> Unseen:
    links = links.filter(state__in=OPEN, source__retracted_at=None)
    counted = PublicPart.objects.filter(event_id=event_id, person=OuterRef("victim"))
    unseen, unnamed = ~Q(Exists(counted)), ~Q(Exists(counted.filter(person__named=True)))
    outside = with_heads(
        links.filter(linked_event=event_id, detail__contains="outside_toll").values("victim"), "victim"
    )
    living, draft = Q(outcome__in=Outcome.LIVING), Q(state=State.DRAFT)
    labels = PersonLabel.objects.filter(with_heads(links.values("victim"), "victim")).exclude(state=MERGED)
    return Unseen(
        **labels.aggregate(
            drafts=Sum("people", filter=unseen & ~living & draft, default=0),
            withheld=Sum("people", filter=unseen & ~living & ~draft, default=0),
            living=Sum("people", filter=unseen & living, default=0),
            in_toll=Sum("people", filter=unnamed & ~living & ~outside, default=0),
        )
    )
