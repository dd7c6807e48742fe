"""Clear a recording, or a part of one, for readers, and take it down. `public.build.recordings` may keep it back."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.transactions import Write, need_reason, writing
from archive.db.write_lock import urgently
from archive.models import Ability, Action, Excerpt, FileKind, SourceFile, SourceText, User
from archive.values.errors import BadValue, Refused
from archive.values.locators import clock
from archive.values.transcripts import in_whole_lines, lines_heard
from archive.values.words.text import PARAGRAPH_LIMIT, required, tidy

LINE_LIMIT = 300


@dataclass(frozen=True, slots=True)
class Clearance:
    title: str
    credit: str
    consent: str  # Who agreed, how and when.
    start: int = 0  # In milliseconds.
    end: int | None = None  # None for the end of the recording.
    sound_only: bool = False


def draft_excerpt(recording: SourceFile, asked: Clearance) -> Excerpt:
    """Checked, and not saved."""
    if recording.source.confidential:
        raise Refused(_("A confidential source’s recording can never be public."))
    if not recording.is_recording or recording.set_aside or recording.source.retracted_at:
        raise Refused(_("Only a recording of a source that stands can be cleared."))
    if recording.names_the_erased:
        raise Refused(_("This recording names someone who was erased, so it can never be public."))
    length = recording.milliseconds
    # Times are typed in whole seconds, so the last may reach a little past the end.
    end = length if asked.end is None or length - 1000 < asked.end < length + 1000 else asked.end
    if not 0 <= asked.start < end <= length:
        raise BadValue(_("The excerpt must end after it starts, and within the recording’s %s.") % clock(length))
    if not (consent := tidy(asked.consent, PARAGRAPH_LIMIT)):
        raise BadValue(_("Record the speaker’s consent: who agreed, how and when."))
    transcript = SourceText.current().filter(source_file=recording, is_translation=False).first()
    if transcript and not transcript.times and (asked.start, end) != (0, length):
        raise Refused(_("The transcript has no times. Add them to clear a part, or clear the whole recording."))
    if transcript:
        _check_whole_lines(transcript, asked.start, end, length)
    if not (transcript and lines_heard(transcript.text, transcript.times, asked.start, end)):
        raise Refused(_("This has no transcript, so nobody can tell whom it names. Type or import one first."))
    return Excerpt(
        source_file=recording,
        start=asked.start,
        end=end,
        with_picture=recording.kind == FileKind.VIDEO and not asked.sound_only,
        title=required(asked.title, LINE_LIMIT),
        credit=required(asked.credit, LINE_LIMIT),
        consent=consent,
    )


def _check_whole_lines(transcript: SourceText, start: int, end: int, length: int) -> None:
    if (whole := in_whole_lines(transcript.text, transcript.times, start, end, length)) != (start, end):
        words = _(
            "This cuts a line of the transcript in two, and readers would get all of its words. Clear from %(start)s "
            "to %(end)s, if the speaker agreed to all of that. Otherwise split the line in the transcript."
        )
        raise Refused(words % {"start": clock(whole[0]), "end": clock(whole[1])})


def clear_excerpt(user: User, file_id: int, asked: Clearance) -> Excerpt:
    """Readers get it once it has been cut, in the background."""
    with writing(user, Ability.REVIEW) as write:
        excerpt = draft_excerpt(SourceFile.objects.get(id=file_id), asked)
        if standing(excerpt.source_file).filter(start=excerpt.start, end=excerpt.end).exists():
            raise Refused(_("This part is cleared already. To change what is said of it, take it down first."))
        excerpt.cleared_by, excerpt.cleared_at, excerpt.due_at = user, write.now, write.now
        excerpt.save(force_insert=True)
        write.log(Action.EXCERPT_CLEARED, source=excerpt.source_id, detail={"excerpt": excerpt.id})
    return excerpt


def standing(recording: SourceFile) -> QuerySet[Excerpt]:
    return recording.excerpts.filter(ended_at=None).order_by("start", "id")


@urgently()
def end_excerpt(user: User, excerpt_id: str, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        if not (excerpts := Excerpt.objects.filter(id=excerpt_id, ended_at=None)).exists():
            raise Refused(_("This recording has been taken down already."))
        end_excerpts(write, excerpts, need_reason(reason))


def end_excerpts(write: Write, excerpts: QuerySet[Excerpt], reason: str) -> None:
    for excerpt in excerpts.filter(ended_at=None).select_related("source_file"):
        Excerpt.objects.filter(id=excerpt.id).update(ended_at=write.now, due_at=None)
        write.log(Action.EXCERPT_ENDED, source=excerpt.source_id, reason=reason, detail={"excerpt": excerpt.id})
        write.change_public_settings()
