"""What a person's record says beside each portrait: whether the public sees it, and if not, why."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.curation.portraits import may_have_original
from archive.models import PortraitImage, State, User
from archive.public.building.dossiers import PersonDossier
from archive.public.building.portraits import Withheld, withheld
from archive.public.building.rules import may_show, obstacles
from archive.values.portraits import CHILD, Portrait, Size
from archive.values.settling import ClaimState, Statement

from .records import Record


@dataclass(frozen=True, slots=True)
class Standing:
    image_id: str
    thumbnail: Size
    largest: Size
    reasons: list[str]  # Why it is not shown. Empty for one that is, and for one that has been set aside.
    consented: bool
    asks_consent: bool
    said_to_be: str
    downloadable: bool


def standings(record: Record, statements: Iterable[Statement], user: User) -> dict[int, Standing]:
    """For each statement that is a portrait, by its id."""
    portraits = {each.id: each.value for each in statements if isinstance(each.value, Portrait)}
    if not portraits:
        return {}
    person = record.dossier
    standing = {each.id: each for each in person.statements}
    downloadable = {
        each.id for each in PortraitImage.objects.filter(id__in=person.image_consents) if may_have_original(user, each)
    }
    found = {}
    for id_, portrait in portraits.items():
        consent = person.image_consents.get(portrait.image_id)
        why = withheld(person, standing[id_]) if id_ in standing else None
        shows = portrait.caption.shows
        found[id_] = Standing(
            portrait.image_id,
            portrait.sizes[0],
            portrait.sizes[-1],
            _reasons(person, standing[id_], why) if id_ in standing else [],
            consented=bool(consent),
            asks_consent=consent is not None or why in (Withheld.CHILD, Withheld.AGE_NOT_KNOWN),
            said_to_be=shows and (_("entered as perhaps a child’s") if shows == CHILD else _("entered as an adult’s")),
            downloadable=portrait.image_id in downloadable,
        )
    return found


def _reasons(person: PersonDossier, statement: Statement, why: Withheld | None) -> list[str]:
    reasons = []
    if why:
        reasons.append(
            {
                Withheld.REFUSED: _("Consent for this picture was refused, or has ended."),
                Withheld.DISPUTED: _("It is disputed, so it may be of someone else."),
                Withheld.CHILD: _(
                    "This is, or may be, a child’s portrait, which needs the family’s consent. "
                    "The page can be published without it."
                ),
                Withheld.AGE_NOT_KNOWN: _(
                    "No reviewed source gives their age, so this may be a child’s portrait. Add their age, correct "
                    "the portrait to say that they were an adult, or record the family’s consent."
                ),
            }[why]
        )
    if statement.state == ClaimState.PROPOSED:
        reasons.append(_("A reviewer has yet to accept it."))
    if not may_show(statement):
        reasons.append(_("A reviewer chose to keep it private."))
    if person.state != State.PUBLISHED or obstacles(person):
        reasons.append(_("This person’s page is not public."))
    return reasons
