"""One person, event or place as an export gives it, and what an import of it knows as a whole."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from archive.models import User
from archive.models.columns import EVERY_ID, id_numbered
from archive.values.subjects import About
from archive.values.working_tables import (
    ClaimRow,
    ContactRow,
    EventRow,
    FieldRow,
    HoldRow,
    MergeRow,
    Origin,
    PairRow,
    PersonRow,
    PlaceRow,
    PortraitRow,
    ProtectedRow,
    TagRow,
    WishRow,
)


@dataclass(slots=True)
class Incoming:
    """Its lists are named for their tables."""

    about: About
    number: int  # Its place in the import, from 1.
    row: PersonRow | EventRow | PlaceRow
    claims: Sequence[ClaimRow] = ()
    merges: Sequence[MergeRow] = ()
    pairs: Sequence[PairRow] = ()
    holds: Sequence[HoldRow] = ()
    wishes: Sequence[WishRow] = ()
    contacts: Sequence[ContactRow] = ()
    tags: Sequence[TagRow] = ()
    portraits: Sequence[PortraitRow] = ()
    protected_names: Sequence[ProtectedRow] = ()

    @property
    def records(self) -> list[str]:
        return list(dict.fromkeys([self.row.id, *(each.record for each in self.merges)]))


@dataclass(slots=True)
class Terms:
    user: User
    origin: Origin
    fields: Mapping[tuple[str, str], FieldRow]  # Theirs, by what they are about and their key.
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # Their ids in the export, and here.
    # What the import will have added by the time that it is needed: for a preview, which adds nothing.
    coming: set[str] = field(default_factory=set)

    def source_id(self, theirs: str) -> str:
        return self.stand_ins.get(theirs, theirs)

    def says(self, words: str) -> str:
        """A reason, for the history."""
        return f"{self.origin.name}: {words}"[:4000]


def stand_in_id(archive: str, theirs: str) -> str:
    """Each archive's confidential sources of one kind are one source here."""
    return id_numbered(int.from_bytes(hashlib.sha256(f"{archive} {theirs}".encode()).digest()) % len(EVERY_ID))


def digest(*parts: object) -> str:
    """It is stored, and compared with a later export's, so it must never change."""
    return hashlib.blake2b("\x1f".join(map(str, parts)).encode(errors="replace"), digest_size=8).hexdigest()
