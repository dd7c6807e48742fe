"""What moderators do with letters: answer, use or dismiss them, close the door to them, and purge their senders."""

from dataclasses import replace
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.column_edits import apply
from archive.curation.site.languages import archive_gettext
from archive.curation.sources.records import SourceDetails, add_source, edit_source
from archive.curation.transactions import chunks, writing
from archive.models import (
    Ability,
    Action,
    ArchiveSettings,
    Letter,
    LetterState,
    Sending,
    Source,
    SourceKind,
    User,
    Victim,
)
from archive.models.subjects import TABLES
from archive.preservation.files import disk_wipe, stored_files
from archive.values.errors import Refused
from archive.values.subjects import Subject
from archive.values.types.dates import Date

from .mail_notices import tell_sender
from .submissions import REMEMBERED_FOR, matches, tidy_paragraphs, word_list

_PURGED_AT_ONCE = 200


def visible_to(user: User) -> QuerySet[Letter]:
    """Reviewers read letters. Those from a confirmed relative are as private as the relative."""
    letters = Letter.objects.all() if user.may(Ability.REVIEW) else Letter.objects.none()
    return (
        letters
        if user.may(Ability.SEE_CONFIDENTIAL)
        else letters.filter(contact=None).filter(Q(source=None) | Q(source__in=Source.all_visible_to(user)))
    )


def _letter(user: User, letter_id: int) -> Letter:
    if not (letter := visible_to(user).filter(id=letter_id).first()):
        raise Refused(_("This letter is no longer here, or is not yours to read."))
    return letter


def decide(user: User, letter_id: int, state: LetterState, answer: str = "") -> None:
    """The sender's private link shows the outcome, and the answer."""
    with writing(user, Ability.REVIEW) as write:
        letter = _letter(user, letter_id)
        if state == LetterState.WAITING and letter.purged and not letter.text:
            raise Refused(_("This letter's words have been purged, so there is nothing to look at again."))
        news = (state, tidy_paragraphs(answer)) != (letter.state, letter.answer)
        letter.state, letter.answer = state, tidy_paragraphs(answer)
        letter.decided_by, letter.decided_at = (None, None) if state == LetterState.WAITING else (user, write.now)
        letter.save()
        about = Subject.person(letter.victim_id) if letter.victim_id and not letter.contact_id else None
        write.log(Action.LETTER_DECIDED, about, detail={"letter": letter.id, "state": state.value})
        if news and state in (LetterState.ACTED_ON, LetterState.DECLINED):
            tell_sender(letter)


def tie(user: User, letter_id: int, person_id: str | None) -> None:
    """Say whom a letter is about. One from a relative's private link is about that relative's person."""
    with writing(user, Ability.REVIEW) as write:
        letter = _letter(user, letter_id)
        if letter.contact_id or (person_id and not Victim.objects.filter(id=person_id).exists()):
            raise Refused(_("This letter cannot be tied to that person."))
        Letter.objects.filter(id=letter_id).update(victim=person_id)
        for id_ in {letter.victim_id, person_id} if letter.victim_id != person_id else ():
            write.log(Action.LETTER_DECIDED, Subject.person(id_) if id_ else None, detail={"letter": letter_id})


def dismiss(user: User, letters: QuerySet[Letter]) -> int:
    """Unread, and with no notice to anyone. They can be brought back until they are purged."""
    with writing(user, Ability.REVIEW) as write:
        waiting = visible_to(user).filter(id__in=letters.values("id"), state=LetterState.WAITING)
        count = waiting.update(state=LetterState.DISMISSED, decided_by=user, decided_at=write.now)
        write.log(Action.LETTER_DECIDED, detail={"dismissed": count})
    return count


def as_source(user: User, letter_id: int, *, confidential: bool = False) -> Source:
    """The letter as a source, made once. Its title names nobody, and its words and attachment stay with the letter."""
    with writing(user, Ability.REVIEW):
        letter = _letter(user, letter_id)
        if source := letter.source:
            if confidential and not source.confidential:
                details = SourceDetails(
                    source.title, source.kind, date=Date.parse(source.date) if source.date else None
                )
                edit_source(user, source.id, replace(details, confidential=True, note=source.note))
            return letter.source
        title, kind = (
            (archive_gettext("Letter from the family"), SourceKind.FAMILY)
            if letter.contact_id
            else (archive_gettext("Letter to the archive"), SourceKind.TESTIMONY)
        )
        day = Date.parse(letter.received_at.date().isoformat())
        letter.source = add_source(user, SourceDetails(title, kind, date=day, confidential=confidential))
        letter.save()
        return letter.source


def set_closed(user: User, about: Subject | None, closed: bool) -> None:
    """For a person, an event or, with neither, the whole site. Requests to remove always get through."""
    with writing(user, Ability.REVIEW) as write:
        if about:
            tables = TABLES[about.about]
            tables.records.objects.filter(id__in=tables.group_of(about.id)).update(letters_closed=closed)
        else:
            apply(ArchiveSettings.load(), {"letters_closed": closed})
        write.log(Action.LETTERS_CLOSED if closed else Action.LETTERS_OPENED, about)


def set_word_list(user: User, words: str) -> None:
    """It applies at once to the letters that are waiting."""
    with writing(user, Ability.REVIEW) as write:
        apply(settings := ArchiveSettings.load(), {"folded_words": tidy_paragraphs(words)})
        write.log(Action.WORD_LIST_CHANGED)
        wanted, waiting = word_list(settings), Letter.objects.filter(state=LetterState.WAITING)
        folded = [each.id for each in waiting.iterator() if matches(each, wanted)]
        waiting.update(folded=False)
        for ids in chunks(folded):
            Letter.objects.filter(id__in=ids).update(folded=True)


def purge_some() -> bool:
    """Forget the senders of letters that were dealt with long enough ago, and all of those that were dismissed."""
    now = timezone.now()
    due = Letter.objects.filter(purged=False, decided_at__lt=now - timedelta(days=ArchiveSettings.load().sender_days))
    counted = Sending.objects.filter(at__lt=now - REMEMBERED_FOR)
    if not due.exists() and not counted.exists():
        return False
    with writing(operator(), Ability.REVIEW):
        counted.delete()
        some = Letter.objects.filter(id__in=list(due.values_list("id", flat=True)[:_PURGED_AT_ONCE]))
        dismissed = some.filter(state=LetterState.DISMISSED, source=None)
        attached = list(dismissed.values_list("file", flat=True))
        dismissed.update(text="", signature="", file=None, file_type="")
        some.update(sender="", reach="", purged=True)
        unused = disk_wipe.forget_unused(attached)
    for sha256 in unused:
        stored_files.remove(sha256)
    return True
