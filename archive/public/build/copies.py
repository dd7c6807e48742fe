"""What readers may know of a source's stored copy, and whether they may have it.

Nothing can be withheld from inside a file, so this is judged afresh whenever the file is asked for.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PurePosixPath

from django.db.models import Q
from django.db.models.functions import Coalesce

from archive.matching.mentions.bearers import NameState
from archive.matching.mentions.verdicts import Context, Effect, Passage, judge
from archive.matching.mentions.words import anchors_in
from archive.models import Claim, Gone, Import, KnownName, PublicPerson, Source, SourceText, State, StoredFile, Wish
from archive.models.duplicates import with_heads
from archive.models.imports import Kind

from .mentions.lookup import NameLookup


class WhyPrivate(Enum):
    """Why a copy that was cleared is not offered."""

    PEOPLE = auto()  # It speaks of someone who is not public, or whose family has stated wishes.
    PROTECTED = auto()  # It holds a name that is withheld, or has no text by which to tell.


@dataclass(frozen=True, slots=True)
class Copy:
    sha256: str
    size: int
    extension: str  # With its dot. The file's own name is private.
    offered: bool


def stored_copies(source_id: str) -> dict[str, str]:
    """The name of each of the source's files by its hash, the latest first."""
    texts = (
        SourceText.objects.filter(source=source_id, file__isnull=False)
        .exclude(source_file__set_aside=True)
        .values_list("added_at", "file", "file_name")
    )
    lists = Import.objects.filter(source=source_id, kind=Kind.LIST, file__isnull=False, undone_at=None)
    files = sorted([*texts, *lists.values_list("started_at", "file", "file_name")], reverse=True)
    return {str(sha256): name for _at, sha256, name in files}


def why_private(source_id: str, sha256: str) -> WhyPrivate | None:
    stale = PublicPerson.objects.filter(stale=True)
    about_people = Claim.objects.filter(source=source_id, victim__isnull=False).alias(
        head=Coalesce("victim__merge__head", "victim"), standing=Coalesce("victim__merge__head__state", "victim__state")
    )
    not_shown = ~Q(standing=State.PUBLISHED) | Q(head__in=Gone.objects.values("id"))
    wishing = with_heads(Wish.objects.values("contact__victim"), "head")
    if about_people.filter(not_shown | wishing | Q(head__in=stale.values("id"))).exists():
        return WhyPrivate.PEOPLE
    lookup = NameLookup()
    text = SourceText.objects.filter(source=source_id, file=sha256).values_list("text", flat=True).first() or ""
    if not text.strip():
        taken_down = KnownName.objects.filter(state=NameState.TAKEN_DOWN).exists()
        if taken_down or lookup.protected.every:
            return WhyPrivate.PROTECTED
    # What was read from its scanned pages may have missed a name, so it can only add to the reasons.
    read = SourceText.current().filter(source=source_id, source_file__original=sha256).exclude(file=sha256)
    text = "\n".join([text, *read.values_list("text", flat=True)])
    passage, anchors = Passage(text, source=source_id), anchors_in(text)
    hidden = [e for e in (*lookup.protected_in(anchors), *lookup.people_in(anchors, hidden=True)) if e.vouched]
    if not hidden:
        return None
    others = [each for each in lookup.rivals_in(text, hidden) if not each.hidden]
    others += [rival for each in hidden if each.protected for rival in lookup.sharing_a_surname(each)]
    verdicts = judge([passage], [*hidden, *dict.fromkeys(others)], Context()).get(passage, ())
    return WhyPrivate.PROTECTED if any(each.effect is not Effect.SHOWN for each in verdicts) else None


def describe_copy(source_id: str) -> Copy | None:
    """The cleared copy, or else the latest."""
    if not (copies := stored_copies(source_id)):
        return None
    cleared = Source.objects.values_list("cleared_file", flat=True).get(id=source_id)
    sha256 = str(cleared) if cleared in copies else next(iter(copies))
    extension = PurePosixPath(copies[sha256]).suffix.lower()
    return Copy(
        sha256,
        StoredFile.objects.get(sha256=sha256).size,
        extension if re.fullmatch(r"\.[a-z0-9]{1,4}", extension) else "",
        offered=sha256 == cleared and not why_private(source_id, sha256),
    )
