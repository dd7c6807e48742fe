"""The one row that orders all writers, and tells readers when anything public has changed."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, models

from archive.db.bulk import select, update
from archive.db.write_lock import in_turn

_STAMPS_KEPT = 200


class Revision(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    written = models.BigIntegerField(default=0)
    public = models.BigIntegerField(default=0)
    # Changes with `public`. It is random, so that a restored archive never repeats an ETag for other content.
    stamp = models.CharField(max_length=16, default="")
    # Claim ids are handed out here, so that a batch knows its ids before it is inserted.
    last_claim = models.BigIntegerField(default=0)
    # The stamps before this one, the latest first. A database that was put back to an earlier day repeats numbers.
    earlier = models.TextField(default="")
    # Random, and new with each restore. Public revisions of one era say nothing of those of another.
    era = models.CharField(max_length=8, default="")
    # It was restored, and may show what has since been taken down. Readers are kept out.
    closed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_revision")]

    @classmethod
    @contextmanager
    def locked(cls) -> Iterator[None]:
        """A transaction that holds the lock."""
        with in_turn():
            cls.lock()
            yield

    @classmethod
    def lock(cls) -> None:
        """Wait for every earlier writer. The lock is held until the transaction ends."""
        with connection.cursor() as cursor:
            cursor.execute(f"UPDATE {cls._meta.db_table} SET written = written + 1")
            missing = not cursor.rowcount
        if missing:
            cls.objects.get_or_create(id=1)
            cls.lock()

    @classmethod
    def advance_public(cls) -> int:
        """Call it while the lock is held."""
        ((public, stamp, earlier),) = select(cls, "public", "stamp", "earlier")
        earlier = " ".join([stamp, *earlier.split()][:_STAMPS_KEPT])
        update(cls, {"public": public + 1, "stamp": secrets.token_hex(8), "earlier": earlier})
        return int(public) + 1

    def public_at(self, stamp: str) -> int | None:
        """The public revision that had this stamp, if it is among the last few that led to this one."""
        stamps = [self.stamp, *self.earlier.split()]
        return self.public - stamps.index(stamp) if stamp in stamps else None

    @classmethod
    def take_claim_ids(cls, count: int) -> range:
        """Call it while the lock is held."""
        ((last,),) = select(cls, "last_claim")
        update(cls, {"last_claim": last + count})
        return range(last + 1, last + count + 1)
