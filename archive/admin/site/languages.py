"""Name languages at the desk, and say what readers will see where the site does not speak one."""

from babel import Locale
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from archive.models import ArchiveSettings
from archive.values.names.collation import SCRIPTS
from archive.values.site_languages import base_of, opening_language
from archive.values.words.text import language_tag


def name_of(code: str) -> str:
    """In the moderator's language."""
    return str(Locale.parse(base_of(get_language() or "en")).languages.get(base_of(code), code))


def site_language_choices() -> list[tuple[str, str]]:
    return [(code, f"{name_of(code)} ({code})") for code in SCRIPTS]


def checked_codes(typed: str) -> str:
    return ", ".join(dict.fromkeys(map(language_tag, typed.replace(",", " ").split())))


def what_readers_see(settings: ArchiveSettings) -> list[str]:
    """A sentence for each of the archive's languages that the site does not speak."""
    languages = settings.languages.split(", ")
    instead = name_of(opening_language(languages, settings.offered_languages.split(", ")))
    sentence = _(
        "The site’s own words, such as its menus and dates, are not available in %(language)s. Readers will see "
        "them in %(instead)s, and your own texts as you wrote them."
    )
    unspoken = (code for code in languages if base_of(code) not in SCRIPTS)
    return [sentence % {"language": f"{name_of(code)} ({code})", "instead": instead} for code in unspoken]
