"""Where each address lies among the files, and pages with their links made to lead there.

Links are relative and name `index.html`, so a copy works at any depth of any host, and from a disk.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from memorial.pages.languages import LANGUAGES

# Closed to search engines by robots.txt, since a file host sends no X-Robots-Tag.
UNLISTED = "unlisted"
DOWNLOADS = "downloads"
# What the live site says in headers. Only the search page and the screen have a script.
_HEAD = (
    '<meta charset="utf-8">\n<meta name="referrer" content="same-origin">\n<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'self' file:; img-src 'self' file:; script-src 'self' file:; "
    "media-src 'self' file:; connect-src 'self'; base-uri 'none'\">"
)
LANGUAGE = rf"(?:/(?:{'|'.join(LANGUAGES)})(?=/))?"
_OWNED = re.compile(rf"{LANGUAGE}/(?:people/(?!page/)([^/]+)/|({DOWNLOADS})/(?:people|places)\.)")
_ATTACHMENT = re.compile(rf"{LANGUAGE}(/.*/(?:reference\.\w+|copy|recordings/.+))")
# Elements that have an address on this site in an attribute.
_LINKING = {name: f'[{name}^="/"]:not([{name}^="//"])' for name in ("href", "src", "action", "srcset")}


@lru_cache(maxsize=1024)
def owner_of(address: str) -> str:
    """The id of the person whose page or file it is, or DOWNLOADS, or nothing."""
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
        found.append(address := _copied_as(link))
        query, fragment = urlsplit(link)[3:]
        release = f"?{query}" if query and address.startswith("/static/") else ""
        return way_to(file_of(address, discreet=discreet)) + release + (fragment and f"#{fragment}")

    page = LexborHTMLParser(html)
    for name, selector in _LINKING.items():
        for node in page.css(selector):
            link = node.attrs[name] or ""
            if node.tag == "a" and not _copied_as(link):
                node.unwrap(delete_empty=True)
            elif name == "srcset":
                node.attrs[name] = re.sub(r"/[^\s,]+", lambda each: moved(each[0]), link)
            else:
                node.attrs[name] = moved(link)
    return (page.html or "").replace('<meta charset="utf-8">', _HEAD, 1), [each for each in found if each]
