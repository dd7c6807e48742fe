"""Store a document, a picture or a recording as a source."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.media.arrivals import Chosen, sort_out, transcript_for
from archive.curation.media.files import Arrival, add_files, made_ready
from archive.curation.media.preparation import prepare_now
from archive.curation.media.troubles import notice_of
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.transactions import writing
from archive.management.base import ArchiveCommand, WrongUsage
from archive.management.files import opened
from archive.models import Ability, Source, SourceKind
from archive.preservation.media.subtitles import text_in
from archive.values.errors import Refused
from archive.values.words.text import language_tag, required


class Command(ArchiveCommand):
    help = (
        "Store a recording, a picture, a PDF, a Word document, a text or a web page as a source, unaltered and "
        "private. Several files become parts of one source. The same files under the same title are stored once.\n\n"
        "Scans are read before it returns, if Tesseract is installed. A recording's copy for browsers is made "
        "afterwards, by the server."
    )
    example = """
        memorial add_source register.pdf --title "Burial register, 1977" --language es
        memorial add_source rosa.wav --title "Her sister's testimony" --transcript rosa.vtt --kind testimony
    """
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        parser.add_argument("--title", required=True, metavar="TITLE", help="public once a public fact cites it")
        parser.add_argument("--language", default="", metavar="CODE", help="such as es (default: the archive's own)")
        parser.add_argument("--transcript", type=Path, metavar="FILE", help="WebVTT, SRT or plain text")
        parser.add_argument("--kind", choices=SourceKind.values, default=SourceKind.OTHER.value, help="default: other")
        parser.add_argument("--confidential", action="store_true", help="for those alone who may see such sources")

    def check_usage(self, **options: Any) -> None:
        if options["transcript"] and len(options["files"]) > 1:
            raise WrongUsage("--transcript goes with one file. With several, name each recording's subtitles after it.")
        required(options["title"])
        language_tag(options["language"])
        for path in filter(None, (*options["files"], options["transcript"])):
            opened(Path(path)).close()

    def creates_archive(self, **options: Any) -> bool:
        return True

    def handle(self, *args: Any, files: list[Path], transcript: Path | None, **options: Any) -> None:
        user, details = (
            operator(),
            SourceDetails(options["title"], options["kind"], confidential=options["confidential"]),
        )
        with ExitStack() as stack:
            arrivals = sort_out(
                [Chosen(stack.enter_context(opened(each)), each.name, each.resolve()) for each in files]
            )
            if transcript:
                with opened(Path(transcript)) as file:
                    if not (words := transcript_for(arrivals[0].given, text_in(file))):
                        raise Refused("The transcript is empty.")
                arrivals = [Arrival(arrivals[0].given, words)]
            with made_ready(user, arrivals) as ready, writing(user, Ability.PROPOSE):
                source = _holding(details, {stowed.sha256 for _arrival, stowed in ready})
                if is_new := source is None:
                    source = add_source(user, details)
                assert source
                if is_new or transcript:
                    add_files(user, source.id, ready, options["language"])
        for each in source.files.filter(page_count__gt=0).order_by("number"):
            if notice := notice_of(prepare_now(each)):
                self.stderr.write(f"File {each.number}: {notice}")
        self.report({"source": source.id}, f"{'Stored' if is_new else 'It is here already,'} as source {source.id}.")


def _holding(details: SourceDetails, hashes: set[str]) -> Source | None:
    same = Source.objects.filter(title=required(details.title), confidential=details.confidential, retracted_at=None)
    for source in same.order_by("entered_at"):
        held = {
            *source.files.filter(set_aside=False).values_list("original", flat=True),
            *source.texts.values_list("file", flat=True),
        }
        if hashes <= held:
            return source
    return None
