"""What a person's record gives beside each portrait: the picture, and the consent to it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.admin.shared.records import Record
from archive.curation.media.portraits import may_have_original
from archive.models import PortraitImage, User
from archive.values.facts import Statement
from archive.values.types.portraits import CHILD, Portrait, Size


@dataclass(frozen=True, slots=True)
class Standing:
    image_id: str
    thumbnail: Size
    largest: Size
    consent: bool | None
    said_to_be: str
    downloadable: bool


def standings(record: Record, statements: Iterable[Statement], user: User) -> dict[int, Standing]:
    """For each statement that is a portrait, by its id."""
    portraits = {each.id: each.value for each in statements if isinstance(each.value, Portrait)}
    if not portraits:
        return {}
    consents = record.data.image_consents
    downloadable = {each.id for each in PortraitImage.objects.filter(id__in=consents) if may_have_original(user, each)}
    said = {"": "", CHILD: _("entered as perhaps a child’s")}
    return {
        id_: Standing(
            portrait.image_id,
            portrait.sizes[0],
            portrait.sizes[-1],
            consents.get(portrait.image_id),
            said.get(portrait.caption.shows, _("entered as an adult’s")),
            portrait.image_id in downloadable,
        )
        for id_, portrait in portraits.items()
    }
