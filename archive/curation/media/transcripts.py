"""Type, import, correct or translate the text of a source or of one of its files. Earlier texts stay stored."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.curation.sources.records import may_add_text, source_for
from archive.curation.transactions import Write, require, writing
from archive.matching.mentions.spans import Form, find_spans
from archive.matching.mentions.verdicts import Effect
from archive.models import Ability, Action, ErasureDoubt, Source, SourceFile, SourceText, User
from archive.models.mentions import digest_of
from archive.preservation.captures.texts import lines_in, paragraphs_of
from archive.preservation.media.subtitles import read_transcript
from archive.public.build.mentions.erased import ErasedNames
from archive.values.errors import BadValue, Refused
from archive.values.transcripts import Transcript, as_typed, lines_heard, lines_outside
from archive.values.words.text import language_tag

from .excerpts import standing


@dataclass(frozen=True, slots=True)
class Sheet:
    """What is edited at once: a whole text, or one page's."""

    source: Source
    file: SourceFile | None = None
    page: int = 0
    translation: bool = False

    def text(self) -> SourceText | None:
        texts = SourceText.current().filter(source=self.source, source_file=self.file, is_translation=self.translation)
        return texts.first()

    def page_of(self, text: SourceText | None) -> int:
        """0 if the text is edited whole. One that was pasted for a whole scan has no pages."""
        paged = self.file and self.file.page_count and (not text or "\f" in text.text)
        return max(1, self.page) if paged else 0

    def typed(self, text: SourceText | None) -> str:
        if text and (page := self.page_of(text)):
            return pages_of(text, page)[page - 1]
        return as_typed(text.text, text.times).replace("\f", "\n") if text else ""

    def mark(self, text: SourceText | None) -> str:
        """A form carries this, to say which words its user began from."""
        return digest_of(self.typed(text))

    def may_be_edited_by(self, user: User) -> bool:
        """Anyone may put right what a machine has misread, or fill a page that it could not read."""
        if self.file and standing(self.file).exists():
            return user.may(Ability.REVIEW)
        text = self.text()
        if text and (page := self.page_of(text)) and (page in text.machine_pages or not self.typed(text)):
            return True
        texts = self.source.texts.filter(source_file=self.file, is_translation=self.translation)
        return may_add_text(user, self.source, texts)


def pages_of(text: SourceText | None, count: int) -> list[str]:
    """At least so many."""
    pages = text.text.split("\f")[:-1] if text else []
    return pages + [""] * (count - len(pages))


def is_in_question(text: SourceText) -> bool:
    """An erasure's questions point into this very row. A new one would keep the name, and be asked about by nobody."""
    return ErasureDoubt.objects.filter(table=SourceText._meta.label_lower, row=str(text.pk)).exists()


def ask_about_the_erased(text: SourceText) -> None:
    """No erasure has seen this text: its scan had yet to be read, or it was made elsewhere."""
    if erased := ErasedNames([text.text]).named_in([text.text]):
        place = {"table": SourceText._meta.label_lower, "row": str(text.pk), "digest": digest_of(text.text)}
        ErasureDoubt.objects.bulk_create(
            ErasureDoubt(
                tombstone_id=id_,
                record_id=text.source_id,
                start=span.start,
                end=span.end,
                effect=Effect.MASKED,
                **place,
            )
            for span in find_spans(text.text, erased)
            for id_ in {fit.bearer.id for fit in span.fits if fit.form is Form.NAME}
        )


def _check_replacing(old: SourceText | None, new: Transcript) -> None:
    if old and is_in_question(old):
        raise Refused(_("An erasure has left a question about this text. An administrator must answer it first."))
    if not (old and old.source_file) or old.is_translation:
        return
    # The speaker agreed to a part. A line that has lost its time would join that part, and nobody would be shown so.
    for each in standing(old.source_file):
        before, now = (
            " ".join(line.words for line in lines_heard(text, times, each.start, each.end))
            for text, times in ((old.text, old.times), new)
        )
        uncleared = (line.words for line in lines_outside(old.text, old.times, each.start, each.end))
        # A word or two may well be said twice.
        if new.times and any(len(words) > 10 and words in now and words not in before for words in uncleared):
            raise Refused(_("Readers would get words from outside the cleared part. Mend the times, or take it down."))


def save_text(user: User, sheet: Sheet, typed: str, language: str, began_from: str | None = None) -> None:
    """`began_from` is a `Sheet.mark`."""
    with writing(user, Ability.PROPOSE) as write:
        source_for(user, sheet.source.id)
        old, file = sheet.text(), sheet.file
        if not sheet.may_be_edited_by(user):
            require(user, Ability.REVIEW)
        if began_from not in (None, sheet.mark(old)):
            raise Refused(_("While you had this open, the text was changed. Copy yours, and open the text again."))
        page = sheet.page_of(old)
        if file and page:
            if page > file.page_count:
                raise Refused(_("The file has no such page."))
            pages = pages_of(old, file.page_count)
            pages[page - 1] = lines_in(typed)
            new = Transcript("".join(f"{each}\f" for each in pages), [])
        elif file and file.is_recording:
            new = read_transcript(typed, file.milliseconds, old.times if old else ())
        else:
            new = Transcript(paragraphs_of(typed), [])
        if not new.text:
            raise BadValue(_("Type the text, or choose a file."))
        _check_replacing(old, new)
        SourceText.objects.create(
            source=sheet.source,
            source_file=file,
            text=new.text,
            times=new.times,
            language=language_tag(language),
            is_translation=sheet.translation,
            machine_pages=[each for each in old.machine_pages if each != page] if old and page else [],
            added_by=user,
            added_at=write.now,
        )
        if old and page and _is_a_step(old, sheet, user):
            old.delete()
        _log(write, sheet)


def replace_transcript(write: Write, file: SourceFile, new: Transcript, language: str) -> None:
    """For a file that is given again, this time with its words."""
    old = (sheet := Sheet(file.source, file)).text()
    if standing(file).exists():
        require(write.user, Ability.REVIEW)
    if not old or (old.text, old.times) != new:
        added = {"language": language, "added_by": write.user, "added_at": write.now}
        _check_replacing(old, new)
        text = SourceText.objects.create(source=file.source, source_file=file, text=new.text, times=new.times, **added)
        ask_about_the_erased(text)
        _log(write, sheet)


def _log(write: Write, sheet: Sheet) -> None:
    if sheet.file and standing(sheet.file).exists():
        write.log(Action.EXCERPT_REWORDED, source=sheet.source.id)
        write.change_public_settings()
    else:
        write.log(Action.TEXT_ADDED, source=sheet.source.id)


def _is_a_step(old: SourceText, sheet: Sheet, user: User) -> bool:
    """Going through a long register must not store all of it anew for every page.

    So the user's own last text goes, if all that it has and the new one lacks is in the one before it too.
    """
    texts = sheet.source.texts.filter(source_file=sheet.file, is_translation=sheet.translation)
    before = texts.filter(id__lt=old.id).order_by("id").last()
    return old.added_by_id == user.pk and not old.file_id and sheet.typed(old) == sheet.typed(before)
