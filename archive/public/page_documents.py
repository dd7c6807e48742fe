"""The shape of the public record of one of the memorial's own pages."""

import datetime
import re
from html import unescape

import msgspec
from django.utils.html import strip_tags

from .documents import Document

SETTING = "setting"  # The kind of a document that holds one of the settings' longer texts. Its id is that key.
LINES = "lines"  # The id of the one such document that holds the versions of short texts instead.


def tag_line(name: str) -> str:
    return f"tag:{name}"


def field_line(key: str) -> str:
    return f"field:{key}"


class PageText(Document, frozen=True):
    title: str = ""
    html: str = ""  # Its addresses on this site begin with "/", and have no language.
    where: str = ""

    def plain(self) -> str:
        """With a blank line between paragraphs, and without its pictures."""
        words = re.sub(r"(?s)<span .*?</span>", "", self.html).replace("</p>", "\n")
        return re.sub(r"\n{3,}", "\n\n", unescape(strip_tags(words))).strip()


class PageDocument(Document, frozen=True):
    id: str
    kind: str  # A `PageKind`, or SETTING.
    texts: dict[str, PageText]  # By language, in the memorial's order of languages.
    slug: str = ""
    menu: int | None = None
    pictures: tuple[str, ...] = ()
    for_search_engines: bool = True  # Not if it leads to someone who is kept from them.
    # Only for a notice.
    starts_at: datetime.datetime | None = None
    ends_at: datetime.datetime | None = None
    zone: str = ""
    past: bool = False
    version: int = 0
    reviewed_at: datetime.datetime | None = None
    # Only for LINES. By a setting's key, a `tag_line` or a `field_line`, and then by language.
    lines: dict[str, dict[str, str]] = {}

    def in_language(self, code: str) -> tuple[str, PageText]:
        """With its own language, which is the memorial's first if there is none in this one."""
        found = next((each for each in self.texts if each.partition("-")[0] == code), next(iter(self.texts)))
        return found, self.texts[found]


decode_page = msgspec.json.Decoder(PageDocument).decode
