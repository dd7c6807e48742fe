"""Make every derived table afresh, through the same code that every write uses."""

from collections.abc import Iterator

from django.db import models

from archive.models import Ability, Gone, PublicSource, Revision, Source, User, Victim
from archive.models.mentions import SITE
from archive.models.subjects import TABLES
from archive.preservation.backups.tables import derived_models, empty
from archive.public.build.differences import watching
from archive.values.subjects import Subject

from .stale_records import refresh_some
from .transactions import BATCH_SIZE, require, writing

# The kept tables that a rebuild writes to as well. A trial rebuild works on copies of them.
ALSO_WRITTEN = (Revision, Gone, Victim)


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


def rebuild_everything(user: User) -> None:
    """One transaction: readers see the old records until it ends, and nobody can save."""
    require(user, Ability.ADMINISTER)
    with Revision.locked():
        # First over what is public, so that an address which should not have been answers "gone" afterwards.
        _rebuild(user, only_public=True)
        empty(*derived_models())
        fill_derived(user)
        Revision.advance_public()
