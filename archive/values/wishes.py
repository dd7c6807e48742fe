"""What a family can wish. "No" shows less, and "yes" shows more."""

from enum import StrEnum

from django.utils.translation import gettext_lazy as _

from .fields import PLACE_ROLES


class Matter(StrEnum):
    PAGE = "page"
    NAME = "name"  # The one that leads the page. The only wish that is neither yes nor no.
    OTHER_NAMES = "other-names"
    PORTRAIT = "portrait"
    STORY = "story"
    CIRCUMSTANCES = "circumstances"
    BORN = "born"
    TRIBUTES = "tributes"
    SEARCH_ENGINES = "search-engines"
    DOWNLOADS = "downloads"

    @property
    def label(self) -> str:
        return str(_LABELS[self])


_LABELS = {
    Matter.PAGE: _("The page itself"),
    Matter.NAME: _("The name that leads the page"),
    Matter.OTHER_NAMES: _("Their other names and spellings"),
    Matter.PORTRAIT: _("Their portrait"),
    Matter.STORY: _("The story of their life"),
    Matter.CIRCUMSTANCES: _("How and where it happened"),
    Matter.BORN: _("Their date of birth"),
    Matter.TRIBUTES: _("Words of remembrance from others"),
    Matter.SEARCH_ENGINES: _("Being found through search engines"),
    Matter.DOWNLOADS: _("Being in the data that researchers download"),
}

YES_OR_NO: tuple[Matter, ...] = tuple(each for each in Matter if each is not Matter.NAME)
# The fields that a "no" takes off the page.
FIELDS_OF = {
    Matter.PORTRAIT: ("portrait",),
    Matter.STORY: ("story",),
    Matter.CIRCUMSTANCES: (
        "cause",
        "incident",
        "held",
        *(key for key in PLACE_ROLES if key not in ("home", "born.place")),
    ),
    Matter.BORN: ("born",),
    Matter.TRIBUTES: ("tribute",),
}
# Any quotation might tell one of these, so a "no" to it takes them all off the page.
TOLD_BY_QUOTATIONS = frozenset({Matter.OTHER_NAMES, Matter.STORY, Matter.CIRCUMSTANCES, Matter.BORN})
