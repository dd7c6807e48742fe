"""The simple Markdown of the memorial's own texts: headings, emphasis, lists, quotations, links and pictures."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import escape

from .prose import linked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PICTURE = "picture:"  # With the picture's id, where its address would be.

_RULES = ("heading", "list", "blockquote", "hr", "emphasis", "link", "autolink", "image", "newline", "escape")
_TAGS = {"p", "br", "h2", "h3", "ul", "ol", "li", "blockquote", "hr", "em", "strong", "a", "img", "span", "small"}
_ATTRIBUTES = {"a": {"href", "dir"}, "ol": {"start"}, "img": {"src", "srcset", "sizes", "alt", "width", "height"}}
_BLANK = re.compile(r"<p>(?:\s|<br>)*</p>\s*")


class Image(NamedTuple):
    sizes: Sequence[tuple[str, int, int]]  # Each address with its width and height, the smallest first.


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # HTML, entities and code are off: whatever stands in the text is words that a reader sees.
    return MarkdownIt("zero", {"breaks": True}).enable(_RULES)


def parse(text: str) -> list["Token"]:
    return _parser().parse(text)


def blocks_of(tokens: Sequence["Token"]) -> Iterator["Token"]:
    """Each paragraph, heading or item, whose `children` are its words, links and pictures."""
    return (each for each in tokens if each.type == "inline")


def plain(block: "Token") -> str:
    """As a reader reads it, with no marks."""
    return "".join(e.content if e.type == "text" else "\n" * e.type.endswith("break") for e in block.children or ())


def captioned(tokens: Sequence["Token"]) -> list["Token"]:
    """The pictures that have a `title`. Escapes and entities in it have been read."""
    children = (child for block in blocks_of(tokens) for child in block.children or ())
    return [each for each in children if each.type == "image" and each.attrs.get("title")]


def set_plain(block: "Token", text: str) -> None:
    block.children = [block.copy(type="text", content=text, children=None)]


def targets(text: str) -> Iterator[tuple[str, str]]:
    """What each link and picture leads to, after "link_open" or "image"."""
    for each in (child for block in blocks_of(parse(text)) for child in block.children or ()):
        if each.type in ("link_open", "image"):
            yield each.type, str(each.attrs.get("href") or each.attrs.get("src") or "")


def html_of(
    tokens: Sequence["Token"], link: Callable[[str], tuple[str, str | None]], image: Callable[[str], Image | None]
) -> str:
    """`link` gives the address to lead to, or "" for none, and any words to put in place of the link's own."""
    import nh3

    parser = _parser()
    for each in tokens:
        if each.type.startswith("heading"):
            # The page's own title is its only first heading.
            each.tag = "h2" if each.tag in ("h1", "h2") else "h3"
    levels = [each for each in tokens if each.type.startswith("heading")]
    for each in levels[: next((at for at, one in enumerate(levels) if one.tag == "h2"), len(levels))]:
        each.tag = "h2"
    for block in blocks_of(tokens):
        block.children = [
            block.copy(type="html_inline", content=_inline(block.children or (), link, image), children=None)
        ]
    html = parser.renderer.render(tokens, parser.options, {})
    schemes = {"http", "https", "mailto", "tel"}
    cleaned = nh3.clean(
        html,
        _TAGS,
        attributes=_ATTRIBUTES,
        url_schemes=schemes,
        link_rel="noreferrer",
        allowed_classes={"span": {"picture"}},
    )
    return _BLANK.sub("", cleaned).strip()


def _inline(
    children: Sequence["Token"], link: Callable[[str], tuple[str, str | None]], image: Callable[[str], Any]
) -> str:
    parts: list[str] = []
    inside: tuple[str, str | None] | None = None
    for each in children:
        if each.type == "link_open":
            address, words = inside = link(str(each.attrs["href"]))
            parts.append(f'<a href="{escape(address)}">' if address else escape(words or ""))
        elif each.type == "link_close":
            parts.append("</a>" if inside and inside[0] else "")
            inside = None
        elif inside and inside[1] is not None:
            continue
        elif each.type == "image":
            parts.append(_picture(each, found) if (found := image(str(each.attrs["src"]))) else "")
        elif each.type.endswith("break"):
            parts.append("<br>\n")
        else:
            parts.append(
                f"<{'/' * (each.nesting < 0)}{each.tag}>"
                if each.nesting
                else (escape if inside else linked)(each.content)
            )
    return "".join(map(str, parts))


def _picture(token: "Token", image: Image) -> str:
    address, width, height = image.sizes[-1]
    choices = ", ".join(f"{each} {wide}w" for each, wide, _high in image.sizes)
    caption = f"<small>{escape(token.attrs['title'])}</small>" if token.attrs.get("title") else ""
    return (
        f'<span class="picture"><img src="{address}" srcset="{choices}" sizes="(max-width: 40rem) 100vw, 38rem" '
        f'width="{width}" height="{height}" alt="{escape(plain(token))}">{caption}</span>'
    )
