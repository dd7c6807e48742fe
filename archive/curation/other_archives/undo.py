"""The part of undoing another archive's import that is not about people: its claims of events and places, and those."""

from collections.abc import Collection, Iterable
from functools import partial

from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q

from archive.curation.claims.reviews import reject
from archive.curation.erasure.plans import files_of
from archive.curation.mentions.protected_names import rebuild_protected
from archive.curation.places.wordings import forget_wordings
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write
from archive.models import (
    Ability,
    Claim,
    Event,
    HistoryEntry,
    Import,
    Place,
    PlaceLink,
    PortraitImage,
    ProtectedName,
    Source,
    State,
)
from archive.preservation.files import disk_wipe, stored_files
from archive.values.facts import REVIEWED, ClaimState
from archive.values.subjects import Subject

_AT_ONCE = 200


def forget_people(batch: Import, ids: Collection[str], created: Collection[str]) -> set[str]:
    """So that the export can be imported again. Returns the files of their pictures, for `remove_unused`."""
    theirs = batch.arrivals.filter(victim__in=list(ids))
    # Whoever came with it and stays as an empty draft must still not be taken for this archive's own.
    theirs.exclude(victim__in=list(created)).delete()
    theirs.update(decided={"made": True})
    return _files_of(PortraitImage.objects.filter(victim__in=list(ids)))


def _files_of(records: Iterable[models.Model]) -> set[str]:
    return {sha256 for each in records for sha256 in files_of(each)}


def remove_unused(hashes: Iterable[str]) -> None:
    for sha256 in disk_wipe.forget_unused(hashes):
        transaction.on_commit(partial(stored_files.remove, sha256))


def take_back_some(write: Write, batch: Import) -> bool:
    """Once its people are done. Returns whether there was anything left. What it took down stays down."""
    return _claims(write, batch) or _records(write, batch) or _arrivals(batch)


def _claims(write: Write, batch: Import) -> bool:
    ours = batch.claims.filter(victim=None)
    corrected = Exists(Claim.objects.filter(corrects=OuterRef("id")))
    if waiting := list(ours.filter(~corrected, state=ClaimState.PROPOSED)[:_AT_ONCE]):
        write.rebuild(map(Subject.of, waiting))
        Claim.objects.filter(id__in=[each.pk for each in waiting]).delete()
        forget_wordings([each.link_key for each in waiting])
        return True
    # As with people, a first import is left as it stands once it has been reviewed.
    going_back = batch.is_edition and write.user.may(Ability.REVIEW)
    standing = ours.filter(state__in=REVIEWED, source__retracted_at=None, corrects=None)
    if going_back and (ids := list(standing.values_list("id", flat=True)[:_AT_ONCE])):
        reject(write.user, Claim.objects.filter(id__in=ids), archive_gettext("Import %d was undone.") % batch.pk)
        return True
    return False


def _records(write: Write, batch: Import) -> bool:
    made = batch.arrivals.filter(decided__has_key="made").values("record_id")
    others = HistoryEntry.objects.exclude(
        detail__isnull=False, detail__has_key="import", **{"detail__import": batch.pk}
    )
    this = OuterRef("id")
    in_use = {
        Place: Exists(Claim.objects.filter(place=this))
        | Exists(Claim.objects.filter(field="within", value=this))
        | Exists(PlaceLink.objects.filter(place=this))
        | Exists(Place.objects.filter(merged_into=this))
        | Exists(others.filter(place=this))
        | Q(state=State.PUBLISHED),
        Event: Exists(Claim.objects.filter(event=this))
        | Exists(Claim.objects.filter(linked_event=this))
        | Exists(Event.objects.filter(parent=this))
        | Exists(others.filter(event=this))
        | Q(state=State.PUBLISHED),
        Source: Exists(Claim.objects.filter(source=this))
        | Exists(Source.objects.filter(derives_from=this))
        | Exists(Import.objects.filter(source=this))
        | Exists(others.filter(source=this)),
    }
    for model, used in in_use.items():
        if unused := list(model._default_manager.filter(id__in=made).exclude(used)[:_AT_ONCE]):
            ids, files = [each.pk for each in unused], _files_of(unused)
            protected = set(ProtectedName.objects.filter(event__in=ids).values_list("spelling", flat=True))
            model._default_manager.filter(id__in=ids).delete()
            write.rebuild_sources(ids if model is Source else ())
            rebuild_protected(write, protected)
            remove_unused(files)
            return True
    return False


def _arrivals(batch: Import) -> bool:
    """Those of the records that stay are kept, so that a later export's withdrawals still reach them."""
    stays = Q(decided__has_key="made") & Q(
        *(Exists(model._default_manager.filter(id=OuterRef("record_id"))) for model in (Place, Event, Source)),
        _connector=Q.OR,
    )
    ids = list(batch.arrivals.filter(victim=None).exclude(stays).values_list("id", flat=True)[: 25 * _AT_ONCE])
    return bool(batch.arrivals.filter(id__in=ids).delete()[0])
