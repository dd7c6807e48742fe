"""What a moderator writes on one of the memorial's own pages."""

from enum import StrEnum

import msgspec
from anyascii import anyascii
from django.utils.text import slugify

TITLE_LIMIT, BODY_LIMIT, ADDRESS_LIMIT = 120, 30_000, 60
MOST_IN_THE_MENU = 5
MOST_PAGES = 500


class PageKind(StrEnum):
    HOME = "home"
    PAGE = "page"
    NOTICE = "notice"


class PageWords(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str
    body: str = ""  # Markdown.
    where: str = ""  # Only in a notice.


class PageContent(msgspec.Struct, frozen=True, omit_defaults=True):
    texts: dict[str, PageWords]  # By language.
    address: str = ""  # Words, so that a name is found in them as in any others.


def slug_of(words: str) -> str:
    return slugify(anyascii(words)).replace("_", "-")[:ADDRESS_LIMIT].strip("-")
