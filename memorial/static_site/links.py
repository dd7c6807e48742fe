"""Where each address lies among the files, and pages with their links made to lead there.

Links are relative and name `index.html`, so a copy works at any depth of any host, and from a disk.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from urllib.parse import urlsplit

from memorial.pages.languages import LANGUAGES

# Closed to search engines by robots.txt, since a file host sends no X-Robots-Tag.
UNLISTED = "unlisted"
# What the live site says in headers. Only the search page has a script.
_HEAD = (
    '<meta charset="utf-8">\n<meta name="referrer" content="same-origin">\n<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'self' file:; img-src 'self' file:; script-src 'self' file:; "
    "base-uri 'none'\">"
)
_LANGUAGE = rf"(?:/(?:{'|'.join(LANGUAGES)})(?=/))?"
_OWNED = re.compile(rf"{_LANGUAGE}/(?:people/(?!page/)([^/]+)/|(downloads)/people\.)")
_ATTACHMENT = re.compile(rf"{_LANGUAGE}(/.*/(?:reference\.\w+|copy))")
# Whatever people wrote has been escaped, so these meet only the templates' own tags.
_ANCHOR = re.compile(r'<a\s[^>]*?\bhref="(/(?!/)[^"]*)"[^>]*>(.*?)</a>', re.S)
_TAG = re.compile(r"<(?:a|link|img|form|script|source)\s[^>]*>")
_ATTRIBUTE = re.compile(r'(\s(href|src|action|srcset)=")(/(?!/)[^"]*)')


@lru_cache(maxsize=1024)
def owner_of(address: str) -> str:
    """The id of the person whose page or file it is, or "downloads", or nothing."""
    return (match[1] or match[2]) if (match := _OWNED.match(address)) else ""


@lru_cache(maxsize=1024)
def file_of(address: str, *, discreet: bool = False) -> str:
    """`discreet` is for the files of a person who is kept from search engines."""
    path = address.removeprefix("/")
    if address.endswith("/"):
        return f"{path}index.html"
    if address.endswith("/copy"):
        return f"{UNLISTED}/{path}.zip"
    return f"{UNLISTED}/{path}" if _ATTACHMENT.fullmatch(address) or (discreet and "/portraits/" in path) else path


@lru_cache(maxsize=1024)
def _copied_as(link: str) -> str:
    """The address that stands for a link in the copy, or nothing if only a server could answer it."""
    path, query = urlsplit(link)[2:4]
    if path.startswith(("/api/", "/admin/")) or (query and not path.endswith(("/write/", ".css", ".js"))):
        return ""
    # A reference manager's file, or a source's copy, is kept once, not in each language.
    return match[1] if (match := _ATTACHMENT.fullmatch(path)) else path


def way_from(page: str) -> Callable[[str], str]:
    folders = page.split("/")[:-1]

    def way_to(file: str) -> str:
        parts, shared = file.split("/"), 0
        while shared < min(len(folders), len(parts) - 1) and folders[shared] == parts[shared]:
            shared += 1
        return "../" * (len(folders) - shared) + "/".join(parts[shared:])

    return way_to


def relinked(html: str, way_to: Callable[[str], str], *, discreet: bool = False) -> tuple[str, list[str]]:
    """The page as a file, and the addresses that it leads to. A link that needs the server is left as its words."""
    found: list[str] = []

    def moved(link: str) -> str:
        found.append(address := _copied_as(link := unescape(link)))
        query, fragment = urlsplit(link)[3:]
        release = f"?{query}" if query and address.startswith("/static/") else ""
        return escape(way_to(file_of(address, discreet=discreet)) + release + (fragment and f"#{fragment}"))

    def attribute(match: re.Match[str]) -> str:
        if match[2] == "srcset":
            return match[1] + re.sub(r"/[^\s,]+", lambda each: moved(each[0]), match[3])
        return match[1] + moved(match[3])

    html = _ANCHOR.sub(lambda match: match[0] if _copied_as(unescape(match[1])) else match[2], html)
    html = _TAG.sub(lambda tag: _ATTRIBUTE.sub(attribute, tag[0]), html)
    return html.replace('<meta charset="utf-8">', _HEAD, 1), [each for each in found if each]
