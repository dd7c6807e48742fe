"""The example's sources. The two press cuttings have no author, publisher or date, and none is filled in."""

import io
from dataclasses import dataclass

from archive.curation.site.appearance import clear_copy
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.models import SourceKind, User
from archive.public.build.copies import stored_copies
from archive.values.types.dates import Date

from .reports import FIRST_REPORT, SECOND_REPORT, YEAR_ON


@dataclass(frozen=True, slots=True)
class Sources:
    first_report: str
    second_report: str
    reprint: str
    inquiry: str
    year_on: str
    family: str
    witness: str


def add_sources(user: User) -> Sources:
    def add(details: SourceDetails) -> str:
        return add_source(user, details).id

    first = add(SourceDetails("Press cutting: “Marrowgate blamed for school fire”", SourceKind.NEWS))
    second = add(SourceDetails("Press cutting: “Town names its dead”", SourceKind.NEWS))
    add_text(user, first, FIRST_REPORT)
    add_text(user, second, SECOND_REPORT)
    year_on = add(
        SourceDetails("A year on", SourceKind.NEWS, publisher="The Averil Courier", date=Date.parse("1995-11-12"))
    )
    add_text(user, year_on, YEAR_ON, io.BytesIO(YEAR_ON.encode()), "a-year-on.txt")
    clear_copy(user, year_on, next(iter(stored_copies(year_on))), "The Courier’s editor agreed, in writing.")
    return Sources(
        first_report=first,
        second_report=second,
        reprint=add(
            SourceDetails("School blaze", SourceKind.NEWS, publisher="The Northern Packet", derives_from_id=first)
        ),
        inquiry=add(
            SourceDetails(
                "Report of the inquiry",
                SourceKind.OFFICIAL,
                author="Port Averil Harbour Authority",
                date=Date.parse("1995-06"),
                url="https://port-averil.example/inquiry",
            )
        ),
        year_on=year_on,
        family=add(SourceDetails("Statements from the families", SourceKind.FAMILY, date=Date.parse("2019"))),
        witness=add(SourceDetails("Interview with Dorrit Quell", SourceKind.TESTIMONY, confidential=True)),
    )
