"""Find words on a screen that are in no translation and that nobody typed: English, in practice."""

import re
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import django
from babel import Locale
from babel.messages.mofile import read_mo

from archive.values.names.collation import SCRIPTS
from memorial.catalogues import PUBLIC_SITE, THE_DESK

_SPOKEN = ("alt", "aria-label", "label", "placeholder", "title")
_UNREAD = ("script", "style", "code", "svg")
# Addresses and paths, and ids, which have digits among their letters or are ten long.
_NOT_WORDS = re.compile(r"\S*/\S*|\w*\d\w*|\b[b-df-hj-np-tv-z]{10}\b")


def words_of(text):
    return set(re.findall(r"[^\W\d_]{2,}", _NOT_WORDS.sub(" ", text).lower()))


@cache
def vocabulary(language):
    catalogues = [PUBLIC_SITE.read(language), THE_DESK.read(language)]
    for folder in ("conf", "contrib/auth"):
        with Path(django.__file__).parent.joinpath(folder, "locale", language, "LC_MESSAGES/django.mo").open("rb") as f:
            catalogues.append(read_mo(f))
    strings = (message.string for catalogue in catalogues for message in catalogue if message.id)
    text = " ".join(each if isinstance(each, str) else " ".join(each) for each in strings)
    names = " ".join([*Locale(language).languages.values(), *Locale(language).territories.values()])
    return words_of(" ".join([re.sub(r"%\(\w+\)\w|<[^<>]*>", " ", text), names, *SCRIPTS, "UTC CC BY NC ND SA"]))


class _Reader(HTMLParser):
    """Passes over whatever is marked as being in another language, such as the names in the choice of language."""

    def __init__(self, language):
        super().__init__()
        self.language, self.texts, self.skipping = language, [], None

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if self.skipping is None:
            self.texts += [given[name] for name in _SPOKEN if given.get(name)]
            # What the scripts will say.
            self.texts += [v for k, v in attrs if k.startswith("data-") and re.match(r"[A-Z][a-z]+\b", v or "")]
            foreign = tag not in ("html", "input") and given.get("lang") not in (None, "", self.language)
            self.skipping = tag if tag in _UNREAD or foreign or given.get("translate") == "no" else None

    def handle_endtag(self, tag):
        if tag == self.skipping:
            self.skipping = None

    def handle_data(self, data):
        if self.skipping is None:
            self.texts.append(data)


def untranslated(html, language, typed=()):
    """The pieces of text that have such a word. `typed` is whatever the archive's users wrote."""
    (reader := _Reader(language)).feed(html)
    theirs = re.compile("|".join(map(re.escape, sorted(typed, key=len, reverse=True))) or "$^")
    texts = {" ".join(each.split()) for each in reader.texts}
    return sorted(each for each in texts if words_of(theirs.sub(" ", each)) - vocabulary(language))
