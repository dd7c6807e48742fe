"""Give each wording of a place its link as it is entered, and clear away those that no claim has any more."""

from collections.abc import Collection, Mapping

from django.db.models import Exists, OuterRef, Q

from archive.curation.transactions import chunks
from archive.db.bulk import insert, select_flat
from archive.models import Claim, LinkState, Place, PlaceLink, PublicPlace, Question, State
from archive.values.types.wordings import Where, name_key


def note_wordings(wordings: Mapping[str, tuple[str, Where]]) -> None:
    """By the key of each link: its source's id, and the value."""
    known = select_flat(PlaceLink, "key", key=wordings)
    new = ((key, *wording) for key, wording in wordings.items() if key not in known)
    insert(
        PlaceLink,
        ("key", "source", "wording", "levels", "spot", "name_key", "state"),
        [(key, id_, e.text, e.levels, e.spot, name_key(e.text), LinkState.NEW.value) for key, id_, e in new],
    )


def forget_wordings(keys: Collection[str | None], *, erasing: bool = False) -> None:
    """After claims with these links were deleted. A place that was made from them alone, and has no page, goes too.

    One that a moderator has named, located or withdrawn stays, unless it may be the address of someone who is erased.
    """
    places: set[str | None] = set()
    for some in chunks([key for key in set(keys) if key]):
        unused = PlaceLink.objects.filter(~Exists(Claim.objects.filter(link_key=OuterRef("key"))), key__in=some)
        places.update(unused.values_list("place", flat=True))
        # A moderator may have led the wording to another place than the one that was made from it.
        made = Place.objects.filter(name_key__in=unused.values("name_key"), made_from__in=unused.values("source"))
        places.update(made.values_list("id", flat=True))
        unused.delete()
    while level := [id_ for id_ in places if id_]:
        places = {larger for some in chunks(level) for larger in _delete_unused(some, erasing)}


def _delete_unused(ids: Collection[str], erasing: bool) -> list[str | None]:
    """Returns the places that they were part of, or merged into."""
    in_use = (
        Exists(PlaceLink.objects.filter(place=OuterRef("id")))
        | Exists(Question.objects.filter(place=OuterRef("id")))
        | Exists(PublicPlace.objects.filter(id=OuterRef("id")))
        | Exists(Place.objects.filter(merged_into=OuterRef("id")))
        | Exists(Claim.objects.filter(field="within", value=OuterRef("id")))
        | Exists(Claim.objects.filter(place=OuterRef("id"), field__in=("account", "note")))
    )
    if not erasing:
        entered = Claim.objects.filter(place=OuterRef("id"), field__in=("name", "kind", "coordinates"), batch=None)
        in_use |= Exists(entered.exclude(detail__contains='"listed"')) | Q(state=State.WITHDRAWN)
    unused = Place.objects.filter(id__in=ids).exclude(in_use | Q(made_from="") | Q(stands_alone=True))
    found = list(unused.values_list("id", "merged_into"))
    gone = [id_ for id_, _into in found]
    larger = list(Claim.objects.filter(place__in=gone, field="within").values_list("value", flat=True))
    Place.objects.filter(id__in=gone).delete()
    return [*larger, *(into for _id, into in found)]
