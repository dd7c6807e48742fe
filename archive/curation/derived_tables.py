"""Make every derived table afresh, through the same code that every write uses."""

from collections.abc import Iterator, Sequence

from django.db import models

from archive.models import (
    Ability,
    Gone,
    LabelWord,
    Place,
    PublicSource,
    PublicWord,
    Revision,
    Source,
    TextWord,
    User,
    Victim,
)
from archive.models.mentions import SITE
from archive.models.subjects import TABLES
from archive.preservation.backups.tables import derived_models, empty
from archive.public.build import repairs
from archive.public.build.differences import watching
from archive.public.build.tallies import miscounted
from archive.values.spool import Spool
from archive.values.subjects import Subject

from .sources.word_index import forget_texts
from .stale_records import refresh_all, refresh_some
from .transactions import BATCH_SIZE, batches, require, writing

# The kept tables that a rebuild writes to as well. A trial rebuild works on copies of them.
ALSO_WRITTEN = (Revision, Gone, Victim)
# Django asks for composite keys with a chain of ORs, and SQLite takes fewer than 1,000.
_KEYS_AT_ONCE = 500


def keys_in_batches(model: type[models.Model]) -> Iterator[list[str]]:
    every, last = model._default_manager.order_by("pk").values_list("pk", flat=True), ""
    while some := list(every.filter(pk__gt=last)[:BATCH_SIZE]):
        yield some
        last = some[-1]


def _rebuild(user: User, *, only_public: bool) -> None:
    for about, tables in TABLES.items():
        for ids in keys_in_batches(tables.public if only_public else tables.records):
            with writing(user, Ability.REVIEW) as write:
                write.rebuild(Subject(about, id_) for id_ in ids)
    for ids in keys_in_batches(PublicSource if only_public else Source):
        with writing(user, Ability.REVIEW) as write:
            write.rebuild_sources(ids)


def fill_derived(user: User) -> None:
    """The derived tables must be empty. Call it in a transaction, but not inside a write, which would put it off."""
    with watching(None):
        _rebuild(user, only_public=False)
        with writing(user, Ability.REVIEW) as write:
            write.rebuild_holders([(SITE, SITE)])
        # One record can bear on many others, which are then only marked.
        while refresh_some():
            pass


def replace_derived(user: User) -> None:
    """For an upgrade, before the archive is opened: all at once, since this release cannot read what another made."""
    with Revision.locked():
        # First over what is public, so that an address which should not have been answers "gone" afterwards.
        _rebuild(user, only_public=True)
        empty(*derived_models())
        fill_derived(user)
        Revision.advance_public()


def _steps(model: type[models.Model]) -> Iterator[Sequence[str]]:
    return batches(Spool(id_ for some in keys_in_batches(model) for id_ in some))


def rebuild_everything(user: User) -> None:
    """For an archive in use: a few records at a time. It is nowhere the worse for being cut short."""
    require(user, Ability.ADMINISTER)
    with watching(None):
        for orphans in repairs.orphans():
            for keys in batches(list(orphans.values_list("pk", flat=True)), _KEYS_AT_ONCE):
                with writing(user, Ability.REVIEW):
                    orphans.filter(pk__in=keys).delete()
        # Everyone's names come before any page, which withholds only those that are in the index.
        for ids in _steps(Victim):
            with writing(user, Ability.REVIEW):
                repairs.index_afresh(ids)
        for about, tables in TABLES.items():
            for ids in _steps(tables.records):
                with writing(user, Ability.REVIEW) as write:
                    repairs.forget(tables.public, ids)
                    write.rebuild(Subject(about, id_) for id_ in ids)
        for ids in _steps(Source):
            with writing(user, Ability.REVIEW) as write:
                repairs.forget(PublicSource, ids)
                forget_texts(ids)
                write.rebuild_sources(ids)
        # The sources that stand for confidential ones are in no kept table.
        shared = list(PublicSource.objects.exclude(id__in=Source.objects.values("id")).values_list("id", flat=True))
        with writing(user, Ability.REVIEW) as write:
            repairs.forget(PublicSource, [*shared, SITE])
            write.rebuild_sources(shared)
            write.change_public_settings()
        refresh_all()
        _recount(user)


def _recount(user: User) -> None:
    """What is wrong is found without the lock, and only that is written."""
    for index in (PublicWord, LabelWord, TextWord):
        for words in batches(repairs.miscounted_words(index)):
            with writing(user, Ability.REVIEW) as write:
                repairs.recount_words(index, words)
                write.change_public_settings()
    for digest in repairs.damaged_anchor_sets():
        with writing(user, Ability.REVIEW) as write:
            write.rebuild_holders(repairs.forget_anchor_set(digest))
    for keys in batches(list(repairs.unused_anchors().values_list("pk", flat=True)), _KEYS_AT_ONCE):
        with writing(user, Ability.REVIEW):
            repairs.unused_anchors().filter(pk__in=keys).delete()
    # Other writes move the counts and what is counted alike, so the error stays what it was.
    if error := miscounted():
        with writing(user, Ability.REVIEW) as write:
            error.save()
            write.change_public_settings()
        # Whether a place is shown is read from those counts.
        for ids in _steps(Place):
            with writing(user, Ability.REVIEW) as write:
                write.rebuild(map(Subject.place, ids))
        refresh_all()
