"""Read the columns that are no fact about a person: the row's number, its tags, and where it was found."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.curation.people.tags import TAG_LIMIT
from archive.curation.sources.records import web_address
from archive.importing.rows.tables import storable
from archive.values.errors import Refused
from archive.values.types.texts import Line
from archive.values.words.text import required

from .base import ColumnReader, Said, as_number
from .samples import share

_LOCATOR_LIMIT = 200


class RefReader(ColumnReader):
    KEYS = ("ref",)

    def parts(self, text: str) -> list[str]:
        return [as_number(text)]


class IdReader(ColumnReader):
    """`importing.updates` does the rest."""

    KEYS = ("id",)
    LABEL = gettext_lazy("The person’s id in this archive")

    def check_what_was_typed(self) -> None:
        if not self.feed.column or self.feed.meanings:
            raise Refused(_("Each row’s id must stand in a column, as it is."))

    def read(self, text: str) -> tuple[Said, ...]:
        return (Said(self.feed.key, Line(storable(text))),) if text else ()


class TagReader(ColumnReader):
    KEYS = ("tags",)
    LABEL = gettext_lazy("Tags")

    def lines(self, text: str) -> list[str]:
        return [required(tag, TAG_LIMIT) for tag in re.split(r"[,;|\n，；、،؛]", text) if tag.strip()]


class LocatorReader(ColumnReader):
    KEYS = ("locator",)
    LABEL = gettext_lazy("Where the list found this")

    @classmethod
    def confirm(cls, key: str, header: str, sample: Sequence[str]) -> str | None:
        return "url" if sample and share(sample, lambda text: text.startswith("http")) > 0.8 else key

    def lines(self, text: str) -> list[str]:
        return [required(text, _LOCATOR_LIMIT)]


class UrlReader(ColumnReader):
    KEYS = ("url",)
    LABEL = gettext_lazy("Address of a further source")

    @classmethod
    def guess(cls, header: str, sample: Sequence[str]) -> str | None:
        return (
            "url" if not header and share(sample, lambda text: text.startswith(("http://", "https://"))) > 0.8 else None
        )

    def lines(self, text: str) -> list[str]:
        return [web_address(url) for url in re.split(r"[\s,;|]+(?=https?://)", text)]
