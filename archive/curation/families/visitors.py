"""All that someone with no account can do: send a letter, read its outcome, and use a family's private link."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.accounts.tokens import digest_of
from archive.curation.transactions import writing
from archive.db.write_lock import urgently
from archive.models import (
    Ability,
    ArchiveSettings,
    FamilyContact,
    Gone,
    Letter,
    LetterKind,
    PublicPerson,
    Standing,
    WishState,
)
from archive.models.duplicates import head_of
from archive.preservation.attachments import limits as attachment_limits
from archive.public.build.preview import preview_person
from archive.public.documents import Bundle, PersonDocument
from archive.public.read import NotPublic
from archive.public.read.lookups import as_id
from archive.public.read.portraits import image_on
from archive.values.wishes import Matter

from .mail_notices import tell_moderators
from .submissions import LINE_LIMIT, TEXT_LIMIT, Post, TooMany, is_closed, receive
from .wishes import state_wishes

__all__ = ["LINE_LIMIT", "TEXT_LIMIT", "LetterKind", "Post", "TooMany", "attachment_limits", "is_closed", "receive"]


def was_public(person_id: str) -> bool:
    """A letter can be about someone who was taken down. It must not tell a draft from an id that never was."""
    return any(model.objects.filter(id=as_id(person_id)).exists() for model in (PublicPerson, Gone))


def days_that_senders_are_kept() -> int:
    return ArchiveSettings.load().sender_days


@dataclass(frozen=True, slots=True)
class Receipt:
    """It holds none of the letter's words, so that a link which goes astray gives nothing away."""

    kind: str
    received_on: datetime.date
    state: str
    answer: str


def receipt(token: str) -> Receipt:
    if not (letter := Letter.objects.filter(receipt_digest=digest_of(token)).first()):
        raise NotPublic
    return Receipt(letter.kind, letter.received_at.date(), letter.state, letter.answer)


@dataclass(frozen=True, slots=True)
class Said:
    """A relative's latest word on one matter."""

    show: bool
    name: str
    state: str


@dataclass(frozen=True, slots=True)
class Family:
    """What a private link opens. It tells of this relative's wishes, and of nobody else's."""

    token: str

    def _contact(self) -> FamilyContact:
        usable = FamilyContact.objects.filter(standing=Standing.CONFIRMED, link_expires_at__gt=timezone.now())
        if not (contact := usable.filter(link_digest=digest_of(self.token)).first()):
            raise NotPublic
        return contact

    def expires_on(self) -> datetime.date:
        return (self._contact().link_expires_at or timezone.now()).date()

    def is_public(self) -> bool:
        return PublicPerson.objects.filter(id=head_of(self._contact().victim_id)).exists()

    def page(self) -> tuple[PersonDocument, Bundle] | None:
        """As it is or would be shown, with nothing that has not been reviewed."""
        return preview_person(self._contact().victim_id, accepting=False)

    def image(self, image_id: str, width: int) -> bytes:
        if not (built := self.page()):
            raise NotPublic
        return image_on(built[0], image_id, width)

    def wishes(self) -> dict[Matter, Said]:
        wishes = self._contact().wishes.exclude(state=WishState.REPLACED).order_by("id")
        return {Matter(each.matter): Said(each.show, each.name, each.state) for each in wishes}

    def has_taken_down(self) -> bool:
        return self._contact().wishes.filter(matter=Matter.PAGE, show=False, state=WishState.IN_FORCE).exists()

    def wish(self, answers: Mapping[Matter, bool], name: str = "") -> None:
        # The link is checked under the lock, so that one revoked a moment ago does nothing.
        with urgently(False in answers.values()), writing(operator(), Ability.PROPOSE) as write:
            taking_down = answers.get(Matter.PAGE) is False
            if state_wishes(write.user, self._contact().pk, answers, name) or taking_down:
                tell_moderators(urgent=taking_down)

    def offer(self, post: Post, token: str) -> None:
        contact = self._contact()
        receive(replace(post, person_id=contact.victim_id, contact_id=contact.pk), token, f"contact {contact.pk}")
