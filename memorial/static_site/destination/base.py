"""What every destination does, and how those whose files we can see, a folder and a bucket, are sent the outbox."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from django.utils.translation import gettext as _

from archive.values.errors import Refused
from memorial.static_site.digests import digest_of

from .outbox import Outbox

# It holds the token of the ledger that knows the files around it, and a word that changes with each move.
# So a place that we have left, and that has missed removals since, cannot pass for the one that the ledger describes.
MARKER = ".memorial-copy-id"

# Raises if the work in hand must give way.
Check = Callable[[], None]


class Destination(ABC):
    """Each method raises `Refused`, with words that any moderator may read."""

    identity: str  # Changes when the operator names another place.

    @abstractmethod
    def prepare(self, outbox: Outbox, *, afresh: bool) -> None:
        """Make sure that it is as the ledger says, as far as that can be seen."""

    @abstractmethod
    def send(self, outbox: Outbox, check: Check, *, urgent: bool) -> list[str]:
        """Send all that is unsent, or only what is urgent. Returns the files of someone else's that are in the way."""


class VisibleDestination(Destination):
    AT_ONCE = 200

    @abstractmethod
    def marker(self) -> str: ...

    @abstractmethod
    def write_marker(self, marker: str) -> None: ...

    @abstractmethod
    def occupied(self, paths: list[str]) -> set[str]: ...

    @abstractmethod
    def write(self, root: Path, paths: list[str], check: Check, *, urgent: bool) -> None: ...

    @abstractmethod
    def delete(self, paths: list[str], check: Check) -> None: ...

    def prepare(self, outbox: Outbox, *, afresh: bool) -> None:
        marker, expected = self.marker(), outbox.recall("marker")
        is_another = outbox.recall("destination") != self.identity
        # For files that the operator has brought here. Not random, so that it is known again after a kill.
        after_a_move = f"{outbox.token} {digest_of(f'{expected} {self.identity}'.encode())}"
        if marker and marker in (expected, after_a_move):
            if is_another:
                self.write_marker(after_a_move)
                outbox.arrive(self.identity, after_a_move)
            if afresh or (outbox.is_delivered("index.html") and not self.occupied(["index.html"])):
                outbox.send_all_again()
        elif self.occupied(["index.html", "people/index.html"]) or (
            marker and not marker.startswith(outbox.token) and not afresh
        ):
            raise Refused(
                _(
                    "The destination holds a site of which this server has no list, so nobody could be removed from "
                    "it. Empty the destination, and run “memorial update_static --afresh”."
                )
            )
        elif outbox.has_sent_any() and not is_another and not afresh:
            # The disk that holds it may only be unplugged, and come back with everything on it.
            raise Refused(
                _(
                    "The copy is no longer at its destination. If its disk is not connected, connect it. If it was "
                    "emptied on purpose, run “memorial update_static --afresh”."
                )
            )
        else:
            # The marker comes first: if this place is refused, the ledger must still know the last one's files.
            self.write_marker(marker := f"{outbox.token} {secrets.token_hex(16)}")
            outbox.forget_the_destination()
            outbox.arrive(self.identity, marker)

    def send(self, outbox: Outbox, check: Check, *, urgent: bool) -> list[str]:
        after, in_the_way = "", list[str]()
        while paths := outbox.unsent(after, self.AT_ONCE, urgent=urgent):
            after = paths[-1]
            gone = [each for each in paths if not outbox.has(each)]
            self.delete([each for each in gone if outbox.was_sent(each)], check)
            outbox.delivered([], gone)
            present = [each for each in paths if outbox.has(each)]
            theirs = self.occupied([each for each in present if not outbox.was_sent(each)])
            in_the_way += sorted(theirs)
            outbox.sending(ours := [each for each in present if each not in theirs])
            try:
                self.write(outbox.root, ours, check, urgent=urgent)
            except Refused:
                if not urgent:
                    raise
                # A destination that is full can still be made to show less.
                self.delete(ours, check)
                outbox.withheld(ours)
            else:
                outbox.delivered(ours, [])
        return in_the_way
