"""The memorial's own texts, in the reader's language where the moderators have written that."""

from dataclasses import dataclass

from django.urls import get_script_prefix
from markupsafe import Markup

from archive.public import read
from archive.public.page_documents import SETTING, PageDocument, PageText

from .languages import language


@dataclass(frozen=True, slots=True)
class OwnWords:
    language: str
    title: str
    html: Markup
    where: str

    def plain(self) -> str:
        return PageText(html=self.html).plain()


def own_words(document: PageDocument) -> OwnWords:
    code, text = document.in_language(language())
    # The builder has cleaned it. Its links lead on in the reader's language.
    return OwnWords(
        code, text.title, Markup(text.html.replace('<a href="/', f'<a href="{get_script_prefix()}')), text.where
    )


def setting_words(site: read.Site, key: str) -> OwnWords | None:
    return next((own_words(each) for each in site.pages if (each.kind, each.id) == (SETTING, key)), None)


def menu_of(site: read.Site | None) -> list[tuple[str, OwnWords]]:
    """Each page's slug, and its words."""
    return [(each.slug, own_words(each)) for each in site.menu] if site else []
