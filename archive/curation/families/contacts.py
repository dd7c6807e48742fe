"""A person's relatives: recording them, confirming or rejecting them, and their private link."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.accounts.tokens import digest_of
from archive.curation.site.languages import archive_gettext
from archive.curation.sources.records import retract_source
from archive.curation.transactions import Write, need_reason, require, writing
from archive.models import (
    Ability,
    Action,
    Claim,
    FamilyContact,
    LetterState,
    PortraitImage,
    Source,
    Standing,
    User,
    Wish,
    WishState,
)
from archive.models.duplicates import group_of
from archive.values.errors import Refused
from archive.values.subjects import Subject
from archive.values.words.text import required, tidy

LINK_DAYS = 30


@contextmanager
def with_contact(user: User, contact_id: int, ability: Ability) -> Iterator[tuple[Write, FamilyContact]]:
    require(user, Ability.SEE_CONFIDENTIAL)
    with writing(user, ability) as write:
        if not (contact := FamilyContact.objects.filter(id=contact_id).first()):
            raise Refused(_("This relative is no longer in the archive."))
        yield write, contact


def log(write: Write, action: Action, contact: FamilyContact, **detail: object) -> None:
    """Every moderator reads the history, so it says nothing of who the relative is."""
    write.log(action, Subject.person(contact.victim_id), detail={"contact": contact.pk, **detail})


def add_contact(user: User, person_id: str, name: str, relation: str, reach: str = "") -> FamilyContact:
    """Someone who says that they are family. Their wishes bind once they are confirmed."""
    require(user, Ability.SEE_CONFIDENTIAL)
    with writing(user, Ability.PROPOSE) as write:
        contact = FamilyContact.objects.create(
            victim_id=person_id,
            name=required(name, 300),
            relation=required(relation, 300),
            reach=tidy(reach),
            added_at=write.now,
        )
        log(write, Action.CONTACT_ADDED, contact)
    return contact


def change_contact(user: User, contact_id: int, name: str, relation: str, reach: str) -> None:
    """Only a reviewer, because whoever changes how they are reached can have their next link."""
    with with_contact(user, contact_id, Ability.REVIEW) as (write, contact):
        contact.name, contact.relation, contact.reach = required(name, 300), required(relation, 300), tidy(reach)
        contact.save()
        log(write, Action.CONTACT_CHANGED, contact)


def confirm_contact(user: User, contact_id: int, how: str) -> None:
    with with_contact(user, contact_id, Ability.REVIEW) as (write, contact):
        contact.standing, contact.grounds, contact.decided_by = Standing.CONFIRMED, need_reason(how), user
        contact.save()
        log(write, Action.CONTACT_CONFIRMED, contact)


def reject_contact(user: User, contact_id: int, why: str) -> None:
    """They are not who they said. Their link ends, their wishes no longer bind, and what they gave is retracted."""
    with with_contact(user, contact_id, Ability.REVIEW) as (write, contact):
        contact.standing, contact.grounds, contact.decided_by = Standing.REJECTED, need_reason(why), user
        contact.link_digest, contact.link_expires_at = "", None
        contact.save()
        for wish in contact.wishes.exclude(effects={}):
            _undo(wish)
        reason = archive_gettext("It came from someone who was not the relative they said they were.")
        retract_statements(user, contact.wishes.all(), reason)
        for source in Source.objects.filter(letters__contact=contact, retracted_at=None):
            retract_source(user, source.id, reason)
        open_to_more = contact.wishes.filter(show=True, state__in=[WishState.IN_FORCE, WishState.WAITING])
        open_to_more.update(state=WishState.DECLINED, effects={})
        waiting = contact.letters.filter(state=LetterState.WAITING)
        waiting.update(state=LetterState.DISMISSED, decided_by=user, decided_at=write.now)
        log(write, Action.CONTACT_REJECTED, contact)


def _undo(wish: Wish) -> None:
    """What a wish brought to the page leaves it, unless a real relative was granted the same."""
    others = Wish.objects.filter(
        contact__victim__in=group_of(wish.contact.victim_id), contact__standing=Standing.CONFIRMED
    )
    heir = others.filter(matter=wish.matter, show=True, name="", state=WishState.IN_FORCE).first()
    if heir:
        heir.effects = {key: [*heir.effects.get(key, ()), *ids] for key, ids in wish.effects.items()}
        heir.save()
    else:
        Claim.objects.filter(id__in=wish.effects.get("claims", ()), shown=True).update(shown=None)
        # Consent passes to a picture's later crops, and leaves them too.
        for image in PortraitImage.objects.filter(id__in=wish.effects.get("images", ())):
            crops = PortraitImage.objects.filter(victim=image.victim_id, original=image.original_id)
            crops.filter(consent=True).update(consent=None)


def retract_statements(user: User, wishes: QuerySet[Wish], reason: str) -> None:
    """The sources that were made for these wishes' preferred names."""
    made = [effects["source"] for effects in wishes.values_list("effects", flat=True) if "source" in effects]
    for source in Source.objects.filter(id__in=made, retracted_at=None):
        retract_source(user, source.id, reason)


def make_link(user: User, contact_id: int) -> str:
    """Returns the link's secret, which is kept nowhere. It replaces any earlier link."""
    with with_contact(user, contact_id, Ability.REVIEW) as (write, contact):
        if contact.standing != Standing.CONFIRMED:
            raise Refused(_("First record how you confirmed that they are family."))
        token = secrets.token_urlsafe(24)
        contact.link_digest, contact.link_expires_at = digest_of(token), write.now + timedelta(days=LINK_DAYS)
        contact.save()
        log(write, Action.LINK_MADE, contact)
    return token


def renew_link(user: User, contact_id: int) -> None:
    """The link that they have works for LINK_DAYS from now, even if it had run out. One that was ended stays so."""
    with with_contact(user, contact_id, Ability.REVIEW) as (write, contact):
        if not contact.link_digest:
            raise Refused(_("They have no link to renew. Make a new one."))
        contact.link_expires_at = write.now + timedelta(days=LINK_DAYS)
        contact.save()
        log(write, Action.LINK_RENEWED, contact)


def revoke_link(user: User, contact_id: int) -> None:
    with with_contact(user, contact_id, Ability.PROPOSE) as (write, contact):
        contact.link_digest, contact.link_expires_at = "", None
        contact.save()
        log(write, Action.LINK_REVOKED, contact)
