"""Take back the name that a wording lent to the place it was linked to, once only private facts have that wording."""

from collections.abc import Collection

from archive.curation.transactions import Write
from archive.db.bulk import id_list
from archive.models import Claim, PlaceLink
from archive.models.places import place_group
from archive.public.build.record_data import statements_of
from archive.public.build.rules import may_show
from archive.values.facts import OPEN
from archive.values.types.wordings import name_key


def take_back_names(write: Write, claim_ids: Collection[int]) -> None:
    """After these were made private. Every moderator sees the names of places, whatever their source.

    A place keeps the name that it was made with: without it, it would go by the next wording, which may be an address.
    """
    keys = Claim.objects.filter(id__in=id_list(claim_ids)).values("link_key")
    for link in PlaceLink.objects.filter(key__in=keys).exclude(place=None):
        group, words = place_group(str(link.place_id)), name_key(link.where.chain()[0])
        names = list(Claim.objects.filter(place__in=group, field="name").order_by("-id"))
        made_with = {each.place_id: each.pk for each in names}.values()
        theirs = (each.pk for each in names if each.source_id == link.source_id and name_key(each.value) == words)
        lent = Claim.objects.filter(id__in=set(theirs) - set(made_with), detail__contains='"listed"', corrections=None)
        if lent.exists() and _only_private(link.source_id, group, words):
            write.rebuild_subjects_of(lent)
            lent.delete()


def _only_private(source: str, places: Collection[str], words: str) -> bool:
    links = PlaceLink.objects.filter(source=source, place__in=places)
    keys = [each.key for each in links if name_key(each.where.chain()[0]) == words]
    said = Claim.objects.filter(link_key__in=id_list(keys), state__in=OPEN).exclude(shown=False)
    return not any(may_show(each) for _subject, each in statements_of(said))
