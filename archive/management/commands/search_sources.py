"""Search inside sources from the command line."""

from typing import Any

from django.core.management.base import CommandParser

from archive.curation.accounts.setup import operator
from archive.curation.sources.search import MOST_SOURCES, search_sources, sources_titled
from archive.management.base import ArchiveCommand, WrongUsage
from archive.values.words.text import tidy


class Command(ArchiveCommand):
    help = (
        "Find a name, or any words, in the texts and transcripts of all sources, the confidential ones too. A name is "
        "found in other spellings and scripts, as in a search for people. The best passages come first, and up to "
        "three from each source. Sources whose title, author or "
        "publisher has the words come last."
    )
    example = 'memorial search_sources "Ines Valderrey"'
    reports = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", metavar="QUERY")
        parser.add_argument(
            "--limit", type=int, default=MOST_SOURCES, metavar="N", help="sources (default: %(default)s)"
        )

    def check_usage(self, **options: Any) -> None:
        if options["limit"] < 1:
            raise WrongUsage("--limit must be 1 or more.")

    def handle(self, *args: Any, query: str, limit: int, **options: Any) -> None:
        results = search_sources(operator(), tidy(query), limit)
        hits = sorted((hit for some in results.by_source for hit in some), key=lambda each: -each.score)
        found = [
            {
                "source": each.source.id,
                "title": each.source.title,
                "locator": each.spot.words(),
                "passage": each.passage,
            }
            for each in hits
        ]
        titled = sources_titled(operator(), tidy(query)).exclude(id__in=[each.source.id for each in hits])
        room = limit - len(results.by_source)
        found += [
            {"source": each.id, "title": each.title, "locator": "", "passage": each.title} for each in titled[:room]
        ]
        if results.more or titled[room:].exists():
            self.stderr.write(f"More than {limit} sources have it. Raise --limit to see the rest.")
        lines = (
            f"{each['source']}  {each['title']}\n    {each['locator'] or 'title'}: {each['passage']}" for each in found
        )
        self.report(found, "\n".join(lines) or "Nothing was found.")
