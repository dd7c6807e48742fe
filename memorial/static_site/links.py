"""Where each address lies among the files, and pages with their links made to lead there.

Links are relative and name `index.html`, so a copy works at any depth of any host, and from a disk.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from memorial.pages.languages import LANGUAGES

# Closed to search engines by robots.txt, since a file host sends no X-Robots-Tag.
UNLISTED = "unlisted"
DOWNLOADS = "downloads"
# What the live site says in headers. Only the search page, the screen and 404.html have a script.
_HEAD = (
    '<meta charset="utf-8">\n<meta name="referrer" content="same-origin">\n<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'self' file:; img-src 'self' file:; script-src 'self' file:; "
    "media-src 'self' file:; connect-src 'self'; base-uri 'none'\">"
)
LANGUAGE = rf"(?:/(?:{'|'.join(LANGUAGES)})(?=/))?"
_OWNED = re.compile(rf"{LANGUAGE}/(?:people/(?!page/)([^/]+)/|({DOWNLOADS})/(?:people|places)\.)")
_ATTACHMENT = re.compile(rf"{LANGUAGE}(/.*/(?:reference\.\w+|copy|recordings/.+))")
_PART = re.compile(rf"({LANGUAGE}/people/\w+/)(cite|remembrance)/")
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


@lru_cache(maxsize=4096)
def _copied_as(link: str, discreet: bool) -> tuple[str, str, str]:
    """The address that stands for a link in the copy, its file, and what follows that. Empty if it needs a server."""
    path, query, fragment = urlsplit(link)[2:]
    if path.startswith(("/api/", "/admin/")) or (query and not path.endswith(("/write/", ".css", ".js"))):
        return "", "", ""
    if part := _PART.fullmatch(path):
        path, fragment = part[1], part[2]
    elif match := _ATTACHMENT.fullmatch(path):
        path = match[1]  # A reference manager's file, or a source's copy, is kept once, not in each language.
    release = f"?{query}" if query and path.startswith("/static/") else ""
    return path, file_of(path, discreet=discreet), release + (fragment and f"#{fragment}")


def way_from(page: str) -> Callable[[str], str]:
    """It finds the innermost folder that the two share."""
    names = page.split("/")[:-1]
    folders = [("".join(f"{each}/" for each in names[: len(names) - up]), "../" * up) for up in range(len(names) + 1)]

    def way_to(file: str) -> str:
        for folder, up in folders:
            if file.startswith(folder):
                return up + file[len(folder) :]
        raise AssertionError("Every file is in the outermost folder.")

    return way_to


def relinked(
    html: str, way_to: Callable[[str], str], *, discreet: bool = False, held: Mapping[str, tuple[str, str]] = {}
) -> tuple[str, set[str]]:
    """The page as a file, and the addresses that it leads to. A link that needs the server is left as its words.

    `held` has the links to files that the page is to hold itself, each with its name and its `data:` address.
    """
    found: set[str] = set()

    def moved(link: str) -> str:
        address, file, after = _copied_as(link, discreet)
        found.add(address)
        return address and way_to(file) + after

    page = LexborHTMLParser(html)
    for name, selector in _LINKING.items():
        for node in page.css(selector) if name in html else ():
            link = (attributes := node.attrs)[name] or ""
            if name == "srcset":
                attributes[name] = re.sub(r"/[^\s,]+", lambda each: moved(each[0]), link)
            elif link in held:
                attributes["download"], attributes[name] = held[link]
            elif (there := moved(link)) or node.tag != "a":
                attributes[name] = there
            else:
                node.unwrap(delete_empty=True)
    return (page.html or "").replace('<meta charset="utf-8">', _HEAD, 1), found - {""}
