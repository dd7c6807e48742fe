"""Take in a letter: whether letters are open, how many one sender may write, and which are folded away."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import IO

from django.db.models import Q, Sum
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.accounts.tokens import digest_of
from archive.curation.transactions import writing
from archive.db.disk_reserve import has_room, require_room_for_a_request
from archive.db.write_lock import urgently
from archive.models import Ability, ArchiveSettings, Event, Letter, LetterKind, PublicPart, Sending, Victim
from archive.models.duplicates import group_of
from archive.preservation.attachments import kind_of
from archive.preservation.files import stored_files
from archive.values.errors import BadValue, Refused
from archive.values.names.occurrences import Phrases, squeeze
from archive.values.words.numbers import number_words
from archive.values.words.text import fold, tidy, tidy_lines

from .mail_notices import tell_moderators

TEXT_LIMIT = 20_000
LINE_LIMIT = 300
# From one address. Many people can share one, at a school or on a phone network. Requests to remove count apart.
MOST_IN_AN_HOUR = 10
MOST_IN_A_DAY = 30
# From everyone together. Requests to remove are never turned away for this, but their attachments can be.
MOST_FROM_ALL_IN_AN_HOUR = 500
MOST_BYTES_IN_A_DAY = 1024**3
REMEMBERED_FOR = timedelta(days=1)


class TooMany(Refused):
    """The sender must wait."""


@dataclass(frozen=True, slots=True)
class Post:
    """A letter as it arrives."""

    kind: str
    text: str
    person_id: str | None = None
    event_id: str | None = None
    contact_id: int | None = None
    signature: str = ""
    sender: str = ""
    reach: str = ""
    file: IO[bytes] | None = None


def is_closed(person_id: str | None, event_id: str | None) -> bool:
    """To all but requests to remove. Closing an event closes its parts, and everyone remembered under them."""
    records = group_of(person_id) if person_id else []
    events = set(PublicPart.objects.filter(person__in=records).values_list("event_id", flat=True))
    while event_id:
        events.add(event_id)
        event_id = Event.objects.filter(id=event_id).values_list("parent", flat=True).first()
    return (
        ArchiveSettings.load().letters_closed
        or Victim.objects.filter(id__in=records, letters_closed=True).exists()
        or Event.objects.filter(id__in=events, letters_closed=True).exists()
    )


def word_list(settings: ArchiveSettings) -> Phrases:
    return Phrases(form for line in re.split("[\n,]", settings.folded_words) if len(form := squeeze(line)) > 1)


def matches(letter: Letter, words: Phrases) -> bool:
    """A confirmed relative's letter never does: they may be quoting what was said to them."""
    return not letter.contact_id and any(
        words.among(fold(f"{letter.text} {letter.signature} {letter.sender} {letter.reach}").split())
    )


def tidy_paragraphs(text: str) -> str:
    text = tidy_lines(text, len(text) + TEXT_LIMIT)
    if len(text) > TEXT_LIMIT:
        raise BadValue(_("This is longer than the limit of %s characters.") % number_words(TEXT_LIMIT))
    return text


def receive(post: Post, token: str, address: str) -> None:
    """Keep the letter, whose private link ends in `token`. Sent twice with one token, it is kept once."""
    letter = Letter(
        kind=LetterKind(post.kind),
        # A name to add is someone else's, from whichever page it is sent.
        victim_id=None if post.kind == LetterKind.NAME else post.person_id,
        event_id=post.event_id,
        contact_id=post.contact_id,
        text=tidy_paragraphs(post.text),
        signature=tidy(post.signature, LINE_LIMIT),
        sender=tidy(post.sender, LINE_LIMIT),
        reach=tidy(post.reach, LINE_LIMIT),
        file_type=kind_of(post.file) if post.file else "",
        receipt_digest=digest_of(token),
        language=get_language() or "",
    )
    if not letter.text and not post.file:
        raise BadValue(_("Please write a few words."))
    sent_already = Letter.objects.filter(receipt_digest=letter.receipt_digest)
    if sent_already.exists():
        return
    urgent = post.kind == LetterKind.REMOVAL
    who = salted_hmac("archive.sending", f"{urgent} {address}", algorithm="sha256").hexdigest()
    size = post.file.seek(0, 2) if post.file else 0
    # Looked at without the lock first, so that a flood of refused letters holds up nobody's save.
    _check_limits(who, size, exempt=urgent or bool(post.contact_id))
    if urgent:
        _check_room(size)
    with urgently(urgent, from_anyone=True), writing(operator(), Ability.PROPOSE) as write:
        if sent_already.exists():
            return
        _check_limits(who, size, exempt=urgent or bool(post.contact_id))
        if not urgent and not post.contact_id and is_closed(post.person_id, post.event_id):
            raise Refused(_("We are not taking letters about this just now, except for requests to remove."))
        if post.person_id and not Victim.objects.filter(id=post.person_id).exists():
            letter.victim = None
        Sending.objects.create(who=who, size=size, at=write.now)
        letter.file = stored_files.store(post.file, write.user) if post.file else None
        letter.folded = matches(letter, word_list(ArchiveSettings.load()))
        letter.received_at = write.now
        letter.save()
        if urgent or not letter.folded:
            tell_moderators(urgent=urgent)


def _check_room(size: int) -> None:
    """On a full disk, the words of a request to remove are still kept."""
    require_room_for_a_request()
    if size and not has_room():
        raise _no_more_attachments()


def _no_more_attachments() -> TooMany:
    return TooMany(_("We cannot take more attachments today. Please send your letter without it, or tomorrow."))


def _check_limits(who: str, size: int, *, exempt: bool) -> None:
    now = timezone.now()
    today, this_hour = Sending.objects.filter(at__gt=now - REMEMBERED_FOR), Q(at__gt=now - timedelta(hours=1))
    if today.filter(who=who).count() >= MOST_IN_A_DAY:
        raise TooMany(_("Many letters have come from your connection today. Please send this one tomorrow."))
    if today.filter(this_hour, who=who).count() >= MOST_IN_AN_HOUR:
        raise TooMany(_("Several letters have just come from your connection. Please send this one in an hour."))
    if not exempt and today.filter(this_hour).count() >= MOST_FROM_ALL_IN_AN_HOUR:
        raise TooMany(_("A great many letters are arriving just now. Please send this one in an hour."))
    if size and today.aggregate(bytes=Sum("size", default=0))["bytes"] + size > MOST_BYTES_IN_A_DAY:
        raise _no_more_attachments()
