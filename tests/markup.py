"""Read a page as a browser does, so that no test depends on how a template is laid out."""

from selectolax.lexbor import LexborHTMLParser


def select(html, selector):
    return LexborHTMLParser(html).css(selector)


def attributes(html, selector, name):
    return [node.attributes[name] or "" for node in select(html, selector)]


def texts(html, selector):
    return [" ".join(node.text().split()) for node in select(html, selector)]


def input_values(html, name):
    return attributes(html, f'input[name="{name}"]', "value")


def link_to(html, words):
    """The address of the first link with these words, if there is one."""
    return next((node.attributes["href"] for node in select(html, "a") if node.text().strip() == words), None)


def figures(html):
    """The tables of figures on a page of the desk: each row's heading with its value."""
    return dict(zip(texts(html, ".figures th"), texts(html, ".figures td"), strict=True))
