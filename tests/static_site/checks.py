"""Build a static copy, and check its links with a parser that shares nothing with the builder."""

import io
import json
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from django.core.management import call_command


def build(folder, *arguments):
    call_command("build_static", folder, "--json", *arguments, stdout=(output := io.StringIO()), stderr=io.StringIO())
    return json.loads(output.getvalue())


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.forms = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.ids.add(given.get("id"))
        self.links += [given[each] for each in ("href", "src", "action") if each in given]
        self.links += [each.split()[0] for each in given.get("srcset", "").split(",") if each]
        if given.get("http-equiv") == "refresh":
            self.links.append(given["content"].partition("url=")[2])
        if tag == "form":
            self.forms.append(given.get("role"))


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
