"""The order in which a long list's rows are written.

Ids are random, so a batch of new people would touch pages all over every index, and each commit would write them all.
Instead each batch takes its ids from the next narrow part of their range. Publishing goes by id, and then finds a
batch's claims side by side too. The rows are first shuffled by a secret key, so that an id still says nothing of where
its person stands in the list, or beside whom.
"""

import hashlib
import secrets
import struct
from array import array
from collections.abc import Sequence

# A shorter list is written in a moment either way.
SHUFFLED_FROM = 5000


def new_order_key(rows: int) -> str:
    return secrets.token_hex(16) if rows >= SHUFFLED_FROM else ""


def order_of(rows: int, key: str) -> Sequence[int]:
    """The index of each row in turn. Resuming depends on it, and `random.shuffle` may change with Python's version."""
    if not key:
        return range(rows)
    order = array("I", range(rows))
    for at, (draw,) in enumerate(struct.iter_unpack("<Q", hashlib.shake_256(key.encode()).digest(8 * rows))):
        other = draw % (at + 1)
        order[at], order[other] = order[other], order[at]
    return order
