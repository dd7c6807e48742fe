"""How one of a source's files is shown at the desk: its player or one of its pages, and why there may be none yet."""

from dataclasses import dataclass, replace

from archive.curation.media.troubles import notice_of
from archive.models import FileKind, SourceFile, SourcePage
from archive.values.locators import Spot


@dataclass(frozen=True, slots=True)
class Viewer:
    file: SourceFile
    spot: Spot  # In this file.
    page: SourcePage | None
    notice: str

    @property
    def page_number(self) -> int:
        return self.spot.page

    @property
    def locator(self) -> str:
        """Of the page or, for a recording, of the file. A region or a time is added to it."""
        return replace(self.spot, region=None, time=None).words()

    @property
    def seconds(self) -> int:
        return (self.spot.time or 0) // 1000

    @property
    def before(self) -> str:
        return Spot(self.spot.file, self.spot.page - 1).words() if self.spot.page > 1 else ""

    @property
    def after(self) -> str:
        return Spot(self.spot.file, self.spot.page + 1).words() if self.spot.page < self.file.page_count else ""

    @property
    def is_waiting(self) -> bool:
        """For what it is to show."""
        return bool(self.file.due_at) and not (self.page or self.file.access_copy_id)


def viewer_of(file: SourceFile, asked: Spot) -> Viewer:
    number = min(max(1, asked.page), file.page_count)
    spot = Spot(file.in_locators, number, 0, asked.time, asked.region, file.kind == FileKind.PICTURE)
    return Viewer(file, spot, file.pages.filter(number=number).first() if number else None, notice_of(file))
