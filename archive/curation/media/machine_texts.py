"""Which of a file's pages a machine should read, and keeping what it has read. It never overwrites a person's words."""

from archive.curation.transactions import Write
from archive.models import Action, SourceFile, SourceText

from .transcripts import Sheet, ask_about_the_erased, is_in_question, pages_of

# A scanned page may have so much text of its own: a page number, or the scanner's stamp.
_STAMP = 50


def pages_to_read(file: SourceFile) -> list[int]:
    text = Sheet(file.source, file).text()
    if text and ("\f" not in text.text or is_in_question(text)):
        return []
    own = pages_of(file.texts.exclude(file=None).order_by("id").first(), file.page_count)
    return [
        number
        for number, words in enumerate(pages_of(text, file.page_count), start=1)
        if (text and number in text.machine_pages) or (words == own[number - 1] and len(words) < _STAMP)
    ]


def store_reading(write: Write, file: SourceFile, language: str) -> None:
    old = Sheet(file.source, file).text()
    pages, machine = pages_of(old, file.page_count), set(old.machine_pages if old else ())
    before = list(pages)
    for number, words in file.pages.filter(number__in=pages_to_read(file)).values_list("number", "words"):
        if words and (number in machine or len(words) > 1.5 * len(pages[number - 1])):
            pages[number - 1] = words
            machine.add(number)
    file.pages.update(words="")
    if pages != before:
        text = SourceText.objects.create(
            source_id=file.source_id,
            source_file=file,
            text="".join(f"{each}\f" for each in pages),
            language=language,
            machine_pages=sorted(machine),
            added_by_id=file.added_by_id,
            added_at=write.now,
        )
        ask_about_the_erased(text)
        write.log(Action.TEXT_ADDED, source=file.source_id)
