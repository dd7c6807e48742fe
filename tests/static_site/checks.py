"""Build a static copy, and check its links as a browser would follow them."""

import io
import json
from functools import cache
from urllib.parse import unquote, urljoin, urlsplit

from django.core.management import call_command
from selectolax.lexbor import LexborHTMLParser


def build(folder, *arguments):
    call_command("build_static", folder, "--json", *arguments, stdout=(output := io.StringIO()), stderr=io.StringIO())
    return json.loads(output.getvalue())


class Page:
    def __init__(self, path):
        page = LexborHTMLParser(path.read_bytes())

        def values(name, selector=""):
            return [node.attributes.get(name) or "" for node in page.css(selector or f"[{name}]")]

        self.ids, self.forms = set(values("id")), values("role", "form")
        self.links = [*values("href"), *values("src"), *values("action")]
        self.links += [each.split()[0] for srcset in values("srcset") for each in srcset.split(",")]
        self.links += [each.partition("url=")[2] for each in values("content", "[http-equiv=refresh]")]


def broken_links(folder, url):
    """Each link that leads to no file or no place in it, and each link or form that needs a server."""
    page_at, broken = cache(Page), []
    for path in folder.rglob("*.html"):
        name = path.relative_to(folder).as_posix()
        broken += [(name, "form") for role in page_at(path).forms if role != "search"]
        for link in page_at(path).links:
            whole = urljoin(f"{url}/{name}", link)
            if not whole.startswith(f"{url}/"):
                broken += [] if urlsplit(link).scheme else [(name, link)]
                continue
            parts = urlsplit(whole.removeprefix(url))
            target = folder / (unquote(parts.path[1:]) + ("index.html" if parts.path.endswith("/") else ""))
            if (
                not target.is_file()
                or (parts.query and not parts.path.startswith("/static/"))
                or (parts.fragment and parts.fragment not in page_at(target).ids)
            ):
                broken.append((name, link))
    return broken
