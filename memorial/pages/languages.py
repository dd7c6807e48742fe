"""The reader's language is the first part of the address: /es/people/. With none, it is the archive's own.

The part is taken off before the address is resolved and put back by `reverse`, so every public route has it.
"""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar

from babel import Locale, UnknownLocaleError
from django.conf import settings
from django.db import Error as DatabaseFailure
from django.http import HttpRequest
from django.urls import get_script_prefix, reverse, set_script_prefix
from django.utils import translation
from msgspec import Struct

from archive.public import read
from archive.values.addresses import is_local
from archive.values.names.collation import SCRIPTS
from archive.values.site_languages import opening_language

R = TypeVar("R", bound=HttpRequest)
T = TypeVar("T")

LANGUAGES = tuple(SCRIPTS)
# What is for moderators or for machines has one address, and is in English.
_ONE_ADDRESS = ("/admin/", "/api/", "/static/", "/healthz", "/robots.txt", "/sitemap")

# Stands for an id in an address that is worked out once for everyone.
_ANY_ID = "0" * 12

_path: ContextVar[str] = ContextVar("path_without_language", default="/")
_site: ContextVar[read.Site | None] = ContextVar("site", default=None)
# Set while a static copy is made for another host.
other_origin: ContextVar[str] = ContextVar("other_origin", default="")


def language() -> str:
    """The reader's."""
    code = (translation.get_language() or "").partition("-")[0]
    return code if code in LANGUAGES else LANGUAGES[0]


def site_in_hand() -> read.Site:
    """That which was read for this request, if it is a reader's."""
    return _site.get() or read.site()


def own_language(site: read.Site | None) -> str:
    return opening_language(site.languages, site.offered_languages) if site else LANGUAGES[0]


@lru_cache(maxsize=1024)
def language_name(code: str, *, in_language: str = "") -> str:
    """In itself, unless another is asked for."""
    try:
        name = Locale.parse(code, sep="-").get_display_name(in_language or None) or code
    except (ValueError, UnknownLocaleError):
        return code
    return name if in_language else name[:1].upper() + name[1:]


def address_of(name: str, *arguments: object) -> str:
    """Django's `reverse`, in the reader's language. Most of a page's addresses are on every page."""
    return address_under(get_script_prefix(), name, *arguments)


def address_under(prefix: str, name: str, *arguments: object) -> str:
    """For a caller that has the request's prefix in hand."""
    if arguments and isinstance(id_ := arguments[0], str) and id_.isascii() and id_.isalnum():
        return _reversed(prefix, name, (_ANY_ID, *arguments[1:])).replace(_ANY_ID, id_, 1)
    return _reversed(prefix, name, arguments)


@lru_cache(maxsize=4096)
def _reversed(_prefix: str, name: str, arguments: tuple[object, ...]) -> str:
    return reverse(name, args=arguments)


def plain_address(name: str, *arguments: object) -> str:
    """An address with no language in it, for what is the same in all of them."""
    return "/" + address_of(name, *arguments).removeprefix(get_script_prefix())


def origin() -> str:
    return other_origin.get() or settings.MEMORIAL_URL


def permanent_address(name: str, *arguments: object) -> str:
    """For a citation or a printed code. Where the archive is on a laptop, readers find it at its static copy."""
    copy = settings.MEMORIAL_COPY
    return (copy.url if copy and is_local(origin()) else origin()) + plain_address(name, *arguments)


class Version(Struct, frozen=True):
    """This page, in one language."""

    code: str
    name: str
    address: str


def version_in(code: str, site: read.Site | None, path: str = "") -> Version:
    path = path or _path.get()
    return Version(code, language_name(code), path if code == own_language(site) else f"/{code}{path}")


def versions(site: read.Site | None, path: str = "") -> list[Version]:
    """Those that the archive offers. The others still answer, so that no link breaks, but nothing leads to them."""
    return [version_in(code, site, path) for code in (site.offered_languages if site else [language()])]


def in_the_readers_language(get_response: Callable[[R], T]) -> Callable[[R], T]:
    def middleware(request: R) -> T:
        if request.path_info.startswith(_ONE_ADDRESS):
            return get_response(request)
        code, slash, rest = request.path_info[1:].partition("/")
        root = prefix = get_script_prefix()
        if code in LANGUAGES and not f"/{rest}".startswith((*_ONE_ADDRESS, "//")):
            # With no slash, Django's redirect adds one.
            request.path_info, prefix = slash + rest, f"{root}{code}/"
        else:
            code = LANGUAGES[0]
            # A view that cannot read the archive says so itself.
            with suppress(DatabaseFailure):
                site = getattr(request, "site", None) or read.site()
                code = own_language(site)
        token, site_token = _path.set(request.path_info), _site.set(getattr(request, "site", None))
        set_script_prefix(prefix)
        try:
            with translation.override(code):
                return get_response(request)
        finally:
            set_script_prefix(root)
            _path.reset(token)
            _site.reset(site_token)

    return middleware
