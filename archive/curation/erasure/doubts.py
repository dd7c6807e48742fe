"""Take an erased person's name out of the texts that mean them, and keep the rest as questions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from django.apps import apps
from django.db import models
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.people.tags import rebuild_tagged
from archive.curation.transactions import Write, batches, writing
from archive.db.bulk import insert
from archive.matching.mentions.masks import masked
from archive.models import (
    Ability,
    Action,
    Claim,
    ErasureDoubt,
    Letter,
    MentionAnswer,
    Source,
    SourceText,
    Tag,
    Tombstone,
    User,
)
from archive.models.duplicates import head_of
from archive.models.mentions import SITE, digest_of
from archive.preservation.files import disk_wipe
from archive.values.errors import Refused

from .access_copies import drop_copies
from .name_traces import Naming, key_of, record_of
from .text_columns import Place, mask, scrub, texts_of

M = TypeVar("M", bound=models.Model)

# Each takes several queries.
CLAIMS_AT_ONCE = 200


def queue(stone: Tombstone, namings: Iterable[Naming]) -> None:
    """Do this before `take_out`, which moves the questions along with the words."""
    rows = [
        (
            *(stone.id, each.row._meta.label_lower, str(each.row.pk), each.record_id),
            *(digest_of(each.text), each.start, each.end, str(each.effect)),
        )
        for each in namings
    ]
    insert(ErasureDoubt, ("tombstone", "table", "row", "record_id", "digest", "start", "end", "effect"), rows)


def spare(write: Write, stone: Tombstone, namings: Iterable[Naming]) -> None:
    """These words mean someone else, and readers may see them."""
    MentionAnswer.objects.bulk_create(
        MentionAnswer(
            record_id=head_of(each.record_id),
            digest=digest_of(each.text),
            start=each.start,
            end=each.end,
            ruled_out=stone.id,
            answered_by=write.user,
            answered_at=write.now,
        )
        for each in namings
    )


def take_out(stone: Tombstone, namings: Iterable[Naming]) -> set[str]:
    """A letter that means them loses its attachment too, and a recording or a page its copy. Returns those files.

    Where very many claims name them, most are only put out of view, until `take_out_the_rest` reaches them.
    """
    namings = list(namings)
    stone.taken_out += [each.key for each in namings]
    stone.save(update_fields=["taken_out"])
    claims = dict.fromkeys(each.row for each in namings if isinstance(each.row, Claim))
    later = set(list(claims)[CLAIMS_AT_ONCE:])
    queue(stone, (each for each in namings if each.row in later))
    return _scrub(each for each in namings if each.row not in later)


def take_out_the_rest(stone: Tombstone) -> None:
    """Those that wait as questions, though the tombstone says that the name is taken from them."""
    keys, doubts = set(stone.taken_out), ErasureDoubt.objects.filter(tombstone=stone, table=Claim._meta.label_lower)

    waiting = defaultdict(list)
    for each in doubts.iterator():
        if key_of(each.record_id, each.digest, each.start) in keys:
            waiting[each.row].append(each.pk)
    for rows in batches(list(waiting), CLAIMS_AT_ONCE):
        with writing(operator(), Ability.ADMINISTER) as write:
            some = doubts.filter(pk__in=[pk for row in rows for pk in waiting[row]])
            namings = [naming for _doubt, naming in namings_of(some) if naming]
            some.delete()
            _scrub(namings)
            rebuild_what_shows(write, {each.row for each in namings})


def _scrub(namings: Iterable[Naming]) -> set[str]:
    places: dict[models.Model, dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
    for each in namings:
        places[each.row][each.text].append((each.start, each.end))
    attached = set()
    for row, texts in places.items():
        # Deleting their records may have changed it, or taken it too.
        if fresh := type(row)._default_manager.filter(pk=row.pk).first():
            if isinstance(fresh, Letter) and fresh.file_id and fresh.text in texts:
                attached.add(fresh.file_id)
                fresh.file, fresh.file_type = None, ""
            if isinstance(fresh, SourceText) and fresh.source_file and fresh.text in texts:
                pages = {fresh.text.count("\f", 0, start) + 1 for start, _end in texts[fresh.text]}
                attached |= drop_copies(fresh.source_file, pages if "\f" in fresh.text else ())
            scrub(fresh, record_of(fresh)[1], texts)
            # A file that speaks of them must never be offered to readers again.
            Source.objects.filter(id=getattr(fresh, "source_id", None) or "").update(cleared_file=None)
    return attached


def rebuild_what_shows(write: Write, rows: Iterable[models.Model]) -> None:
    for row in rows:
        kind, id_ = record_of(row)
        if isinstance(row, Tag):
            rebuild_tagged(write, row.pk)
        elif kind == "source":
            write.rebuild_sources([id_])
        elif kind == SITE:
            write.change_public_settings()
        elif kind:
            write.rebuild_holders([(kind, id_)])


def namings_of(doubts: Iterable[ErasureDoubt]) -> Iterator[tuple[ErasureDoubt, Naming | None]]:
    """There is none where the text has since been changed or deleted."""
    for each in doubts:
        row = apps.get_model(each.table)._default_manager.filter(pk=each.row).first()
        text = next((text for _column, text in texts_of(row) if digest_of(text) == each.digest), "") if row else ""
        yield each, Naming(row, each.record_id, text, each.start, each.end) if row and text else None


def settle(user: User, doubt_ids: Collection[int], *, theirs: bool) -> None:
    """If the words mean the erased person they are destroyed. If not, they stay, and may be shown."""
    with writing(user, Ability.ADMINISTER) as write:
        doubts = ErasureDoubt.objects.filter(id__in=doubt_ids)
        found = [(doubt.tombstone_id, naming) for doubt, naming in namings_of(doubts) if naming]
        if not all(naming.visible_to(user) for _stone, naming in found):
            raise Refused(_("This concerns a confidential source. Ask an administrator for access."))
        stones = list(Tombstone.objects.filter(id__in=doubts.values("tombstone")))
        doubts.delete()
        for stone in stones:
            namings = [naming for id_, naming in found if id_ == stone.id]
            if theirs:
                stone.files_left += disk_wipe.forget_unused(take_out(stone, namings))
                stone.compacted = stone.wiped = False
                stone.save()
            else:
                spare(write, stone, namings)
            write.log(Action.MENTION_DECIDED, detail={"person": stone.id, "theirs": theirs})
        rebuild_what_shows(write, {naming.row for _stone, naming in found})


class Unanswered:
    """The questions that are open now, for whatever leaves the archive meanwhile."""

    def __init__(self) -> None:
        self.records: set[str] = set()
        self._places: dict[tuple[str, str], dict[str, list[Place]]] = {}
        self._in_texts: dict[str, set[Place]] = defaultdict(set)
        for each in ErasureDoubt.objects.iterator():
            self._in_texts[each.digest].add((each.start, each.end))
            self.records.add(each.record_id)
            self._places.setdefault((each.table, each.row), defaultdict(list))[each.digest].append(
                (each.start, each.end)
            )

    def masked_text(self, text: str) -> str:
        """For a label, a title or a name that is given apart from its row."""
        places = self._in_texts.get(digest_of(text)) if self._in_texts else None
        return masked(text, sorted(places)) if places else text

    def masked(self, model: type[M], pk: object) -> M | None:
        """The row as it would be if each meant the erased person. None if there is no question about it."""
        places = self._places.get((model._meta.label_lower, str(pk)))
        if not places or not (row := model._default_manager.filter(pk=pk).first()):
            return None
        mask(row, {text: some for _column, text in texts_of(row) if (some := places.get(digest_of(text)))})
        return row
