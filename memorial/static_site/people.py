"""A person's page as a file. It holds their sheet to print, how to cite it and the references, which are pages and
files of their own on the live site: nearly all of a copy's files are people's, and hosts limit the number."""

import re
from urllib.parse import quote

from archive.public import read
from archive.public.documents import Bundle, PersonDocument
from memorial.pages.people.person import person_context
from memorial.pages.people.printed import sheet_context
from memorial.pages.responses import page
from memorial.pages.sources.cite import cite_context, person_work
from memorial.pages.sources.references import FORMATS
from memorial.pages.templates import render

_END_OF_THE_CONTENT = re.compile(r"(?=</main>|</body>|\Z)")
_WITHIN_THE_PAGE = re.compile(r'( id="| href="#| aria-labelledby=")')


def own_bundle(person: PersonDocument, bundle: Bundle) -> Bundle:
    """Of one that was read for many. It must cover the person."""
    relatives = (fact.value.text for fact in person.facts_of("relative"))
    return Bundle(
        {id_: bundle.events[id_] for id_ in person.event_ids()},
        {id_: bundle.sources[id_] for id_ in person.source_ids()},
        {id_: bundle.relatives[id_] for id_ in relatives if id_ in bundle.relatives},
    )


def whole_page(person: PersonDocument, bundle: Bundle, site: read.Site) -> str:
    """site.css shows a part, in place of the rest, when a link leads to it."""
    parts = ""
    for name, context in (("remembrance", sheet_context(person, bundle, site)), ("cite", cite_context(person, site))):
        # The sheet numbers its sources afresh.
        part = _WITHIN_THE_PAGE.sub(rf"\1{name}-", render(name, {**context, "site": site}, as_part=True))
        parts += part.replace("<div", f'<div id="{name}"', 1)
    html = page(site, "person", person_context(person, bundle)).text
    return _END_OF_THE_CONTENT.sub(lambda _end: parts, html, count=1)


def references(person: PersonDocument, site: read.Site) -> dict[str, tuple[str, str]]:
    """By the extension of each file: its name, and an address that holds it."""
    work = person_work(person, site)
    return {
        extension: (f"{work.id}.{extension}", f"data:{kind};charset=utf-8,{quote(write(work), safe=':/,=')}")
        for extension, (_name, kind, write) in FORMATS.items()
    }
