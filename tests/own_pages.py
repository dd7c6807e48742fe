"""Shorthand for the memorial's own pages."""

from archive.curation.accounts.setup import operator
from archive.curation.pages.versions import add_page, publish_page, write_page
from archive.values.pages import PageKind, PageWords


def a_page(body, title="The garden", kind=PageKind.PAGE, gathering=None):
    page = add_page(operator(), kind).id
    words = PageWords(title, body, "The quay" if gathering else "")
    publish_page(operator(), write_page(operator(), page, {"en": words}, gathering=gathering).pk)
    return page
