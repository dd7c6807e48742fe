"""Record a relative's wishes. One to show less binds at once, and one to show more waits for a reviewer."""

from collections.abc import Mapping

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import Says, propose
from archive.curation.claims.reviews import accept
from archive.curation.claims.visibility import set_shown
from archive.curation.site.languages import archive_gettext
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.transactions import Write
from archive.db.write_lock import urgently
from archive.models import (
    Ability,
    Action,
    Claim,
    FamilyContact,
    PortraitImage,
    SourceKind,
    Standing,
    User,
    Wish,
    WishState,
)
from archive.public.build.record_data import load_people
from archive.public.build.rules import may_show
from archive.values.errors import Refused
from archive.values.facts import REVIEWED, Citation
from archive.values.subjects import Subject
from archive.values.types.names import Name
from archive.values.wishes import Matter

from .contacts import log, retract_statements, with_contact

_OPEN = (WishState.IN_FORCE, WishState.WAITING)


def state_wishes(user: User, contact_id: int, answers: Mapping[Matter, bool], name: str = "") -> int:
    """Matters that are left out stay as they are. Returns how many wishes now wait for a reviewer."""
    with urgently(False in answers.values()), with_contact(user, contact_id, Ability.PROPOSE) as (write, contact):
        if contact.standing == Standing.REJECTED:
            raise Refused(_("This person was found not to be family."))
        wishes: list[tuple[Matter, bool, str]] = [
            (matter, show, "") for matter, show in answers.items() if matter is not Matter.NAME
        ]
        if name.strip():
            wishes.append((Matter.NAME, True, Name(name).checked().text))
        made = [wish for each in wishes if (wish := _record(write, contact, *each))]
        if made:
            log(write, Action.WISHED, contact, wishes=[each.pk for each in made], by_link=user.is_operator)
    return sum(each.state == WishState.WAITING for each in made)


def _record(write: Write, contact: FamilyContact, matter: Matter, show: bool, name: str) -> Wish | None:
    earlier = contact.wishes.filter(matter=matter, state__in=_OPEN)
    latest = earlier.order_by("id").last()
    if latest and (latest.show, latest.name) == (show, name):
        return None
    # Their own "no" holds until a reviewer has seen the "yes" that is to replace it.
    (earlier.filter(state=WishState.WAITING) if show else earlier).update(state=WishState.REPLACED)
    state = WishState.WAITING if show else WishState.IN_FORCE
    return Wish.objects.create(contact=contact, matter=matter, show=show, name=name, state=state, made_at=write.now)


def waiting_wishes() -> QuerySet[Wish]:
    return Wish.objects.filter(state=WishState.WAITING, contact__standing=Standing.CONFIRMED)


def claims_to_show(wish: Wish) -> list[int]:
    """The reviewed claims that granting this wish would bring to the page."""
    (person,) = load_people([wish.contact.victim_id])
    reviewed = [each for each in person.statements if each.state in REVIEWED]
    if wish.matter == Matter.CIRCUMSTANCES:
        return [each.id for each in reviewed if each.field.key == "cause" and each.shown is None]
    if wish.matter == Matter.PORTRAIT:
        portraits = (each for each in reviewed if each.field.key == "portrait" and may_show(each))
        return [each.id for each in portraits if person.image_consents.get(each.value.store().text, False) is None]
    return []


def decide_wish(user: User, wish_id: int, *, granted: bool) -> None:
    """Granting a wish never overrules another relative's "no"."""
    contact_id = Wish.objects.filter(id=wish_id).values_list("contact", flat=True).first() or 0
    with with_contact(user, contact_id, Ability.REVIEW) as (write, contact):
        if not (wish := waiting_wishes().filter(id=wish_id).first()):
            raise Refused(_("This wish is not waiting any more, or the relative has yet to be confirmed."))
        if granted:
            earlier = contact.wishes.filter(matter=wish.matter, state=WishState.IN_FORCE)
            retract_statements(user, earlier, archive_gettext("The family asked for another name."))
            earlier.update(state=WishState.REPLACED)
            wish.effects = _carry_out(user, wish)
        wish.state = WishState.IN_FORCE if granted else WishState.DECLINED
        wish.save()
        log(write, Action.WISH_GRANTED if granted else Action.WISH_DECLINED, contact, wishes=[wish.pk])


def _carry_out(user: User, wish: Wish) -> dict[str, object]:
    claims = Claim.objects.filter(id__in=claims_to_show(wish))
    if wish.matter == Matter.CIRCUMSTANCES:
        ids = list(claims.values_list("id", flat=True))
        set_shown(user, claims, True)
        return {"claims": ids}
    if wish.matter == Matter.PORTRAIT:
        images = list(claims.values_list("value", flat=True))
        PortraitImage.objects.filter(id__in=images).update(consent=True)
        return {"images": images}
    if wish.matter == Matter.NAME:
        # The relative is the source, and the reviewer is the second person to see it.
        source = add_source(user, SourceDetails(archive_gettext("Statement from the family"), SourceKind.FAMILY))
        says = Says("name", Name(wish.name), Citation(source.id))
        named = Claim.objects.filter(id__in=propose(operator(), [(Subject.person(wish.contact.victim_id), says)]))
        accept(user, named)
        # It may have been kept private until now.
        set_shown(user, named, True)
        return {"source": source.id}
    return {}
