"""Records that are of one person, and pairs that may be. A merge is a link: it moves nothing."""

from collections import defaultdict
from collections.abc import Collection

from django.db import models
from django.db.models import F, Q

from archive.db.bulk import select
from archive.db.statements import among, fetch, listed

from .accounts import User
from .columns import one_of, where_set
from .people import Victim

# The state of the label, and of the `PersonData`, of a record that has been merged into another.
MERGED = "merged"


class Merge(models.Model):
    victim = models.OneToOneField(Victim, models.CASCADE, primary_key=True, related_name="merge")
    into = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    # Where the chain of links ends: the record under whose id the whole group is listed and shown.
    head = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    merged_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    merged_at = models.DateTimeField()
    last_entry = models.BigIntegerField()  # The latest history entry before it.
    # Only for one of many: when they were confirmed together, and who has since asked for them all to be undone.
    confirmed_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [where_set("undone_by", "merge_to_undo")]
        constraints = [
            models.CheckConstraint(condition=~Q(victim=F("into")) & ~Q(victim=F("head")), name="merge_joins_two")
        ]

    def __str__(self) -> str:
        return f"Merge of {self.pk}"


def heads_of(ids: Collection[str]) -> dict[str, str]:
    """For each id, that of the record which stands for its group: most often itself."""
    return {id_: id_ for id_ in ids} | dict(select(Merge, "victim", "head", victim=ids))


def head_of(person_id: str) -> str:
    return heads_of([person_id])[person_id]


def groups_of(ids: Collection[str]) -> dict[str, list[str]]:
    """The groups that these ids belong to, by their heads. Each begins with its head."""
    # Written out, because every write asks it several times, and Django takes far longer to build it than it runs.
    sql = (
        f"SELECT victim_id, head_id FROM archive_merge WHERE {among('head_id')} "
        f"OR head_id IN (SELECT head_id FROM archive_merge WHERE {among('victim_id')}) ORDER BY last_entry, victim_id"
    )
    links = dict(fetch(sql, listed(ids), listed(ids))) if ids else {}
    heads, members = {links.get(id_, id_) for id_ in ids}, defaultdict(list)
    for member, head in links.items():
        members[head].append(member)
    return {head: [head, *members[head]] for head in sorted(heads)}


def group_of(*ids: str) -> list[str]:
    """The ids of every record of these people. For one person, the head comes first."""
    return [member for group in groups_of(ids).values() for member in group]


def with_heads(ids: models.QuerySet[models.Model, object], column: str = "id") -> Q:
    """Matches the people whom a subquery of ids names, and those into whom any of them has been merged."""
    named = Q(**{f"{column}__in": ids})
    if not Merge.objects.exists():
        return named
    return named | Q(**{f"{column}__in": Merge.objects.filter(victim__in=ids).values("head")})


class Decision(models.TextChoices):
    SAME = "same"
    DIFFERENT = "different"
    UNSURE = "unsure"
    CONFIRMED = "confirmed"  # As one of many, and waiting for its turn to be merged.


class Pair(models.Model):
    """Two records that may be of one person. Undecided pairs are derived, and come and go; a decision is kept."""

    a = models.ForeignKey(Victim, models.CASCADE, related_name="+", db_index=False)
    b = models.ForeignKey(Victim, models.CASCADE, related_name="+")
    score = models.FloatField()
    reasons = models.TextField()  # Keys of `matching.evidence.REASONS`, with spaces between.
    decision = models.CharField(max_length=10, blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["decision", "-score", "id"], name="pair_order")]
        constraints = [
            models.UniqueConstraint(fields=["a", "b"], name="pair_once"),
            models.CheckConstraint(condition=Q(a__lt=F("b")), name="pair_in_order"),
            one_of("decision", ["", *Decision.values], "pair_decision_known"),
            models.CheckConstraint(
                condition=Q(decision="") | Q(decided_by__isnull=False, decided_at__isnull=False),
                name="decided_pair_has_reviewer",
            ),
        ]

    def __str__(self) -> str:
        return f"Pair {self.pk}"

    @classmethod
    def apart(cls) -> models.QuerySet["Pair"]:
        """Those of which neither has since been merged into anyone."""
        return cls.objects.filter(a__merge=None, b__merge=None)
