"""Fill in the public templates. They are Jinja's, which takes a tenth of the time that Django's own language does."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any

import jinja2
from django.contrib.humanize.templatetags.humanize import apnumber
from django.template import Engine, defaultfilters
from django.templatetags.static import static
from django.urls import get_script_prefix
from django.utils import translation
from jinja2 import ChainableUndefined, ChoiceLoader, DictLoader, FileSystemLoader, PrefixLoader
from markupsafe import Markup, escape

from archive.values.words.numbers import number_words
from archive.values.words.prose import linked, paragraphs_of
from archive.values.words.text import WITHHELD_NAME, WITHHELD_TEXT

from .jinja_environment import Environment
from .languages import address_under, language
from .own_words import menu_of, setting_words
from .phrases import withheld_name, withheld_text
from .text_versions import language_attribute, language_of_originals, line_of, tag_words, title_of

# In place of the frame, for a page that is to stand within another.
_PART = '<div class="part {% block kind %}{% endblock %}">{% block content %}{% endblock %}</div>'


def render(template: str, context: Mapping[str, Any], *, as_part: bool = False) -> str:
    environment = _environment(language(), get_script_prefix(), as_part)
    token = language_of_originals.set(site.languages[0] if (site := context.get("site")) else "")
    try:
        html = environment.get_template(f"memorial/{template}.html").render(context)
    finally:
        language_of_originals.reset(token)
    # A public record is the same in every language, and the mark can stand in any of its texts.
    for mark, words in ((WITHHELD_NAME, withheld_name), (WITHHELD_TEXT, withheld_text)):
        html = html.replace(mark, escape(words())) if mark in html else html
    return html


def _in_a_sentence(number: int) -> str:
    """English spells a small number out. Other languages would have to make it agree with what it counts."""
    return str(apnumber(number)) if 0 < number < 10 and language() == "en" else number_words(number)


def _words(text: str, **given: object) -> Markup:
    """Our own words are trusted as markup. Whatever is put into them is escaped."""
    return Markup(translation.gettext(text)) % given


def _escaped(rows: Sequence[Any], *attributes: str) -> Iterator[tuple[Any, ...]]:
    """Each row's texts, or those of its attributes, and then the row. Escaping them together is five times as quick."""
    texts = map(attrgetter(*attributes), rows) if attributes else rows
    escaped = iter(str(escape("\0".join(chain.from_iterable(texts)))).split("\0"))
    return zip(*[escaped] * len(attributes or rows[0]), rows, strict=True) if rows else iter(())


class _Unindented(FileSystemLoader):
    """Our templates are indented for whoever edits them, and readers need not download that."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source, path, is_current = super().get_source(environment, template)
        return re.sub(r"(?m)^ +", "", source), path, is_current


@lru_cache(maxsize=64)
def _environment(code: str, prefix: str, as_part: bool) -> Environment:
    """One for each language and each beginning of an address, so that fixed words and links are worked out once."""
    *theirs, ours = Engine.get_default().dirs  # The operator's, and then ours.
    originals = PrefixLoader({"original": _Unindented(Path(ours, "memorial"))})
    frame = DictLoader({"memorial/base.html": _PART} if as_part else {})
    functions: dict[str, Callable[..., Any]] = {
        "_": lru_cache(maxsize=2000, typed=True)(_words),
        "url": partial(address_under, prefix),
        "setting": setting_words,
        "line_of": line_of,
        "tag_words": tag_words,
        "title_of": title_of,
        "menu_of": menu_of,
        "static": cache(static),
    }
    environment = Environment(
        functions,
        loader=ChoiceLoader([frame, FileSystemLoader(theirs), _Unindented(ours), originals]),
        autoescape=True,
        auto_reload=False,
        cache_size=-1,
        keep_trailing_newline=True,
        undefined=ChainableUndefined,
        extensions=["jinja2.ext.i18n"],
    )
    environment.install_gettext_translations(translation, newstyle=True)  # type: ignore[attr-defined]
    environment.globals = {
        **{name: environment.globals[name] for name in ("gettext", "ngettext")},
        **functions,
        "language": code,
        "rtl": translation.get_language_info(code)["bidi"],
    }
    environment.filters |= {
        "capfirst": lambda text: text[:1].upper() + text[1:],
        "escaped": _escaped,
        "filesizeformat": defaultfilters.filesizeformat,
        "in_a_sentence": _in_a_sentence,
        "lang": language_attribute,
        "linebreaks": partial(defaultfilters.linebreaks_filter, autoescape=True),
        "linked": linked,
        "number": number_words,
        "paragraphs": paragraphs_of,
        "urlize": partial(defaultfilters.urlize, autoescape=True),
    }
    return environment
