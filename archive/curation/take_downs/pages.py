"""The take-downs that concern the memorial's own pages."""

from collections.abc import Sequence

from archive.curation.pages.versions import withdraw_page
from archive.curation.transactions import Write
from archive.models import Action, PageVersion, State
from archive.models.pages import VersionState

from .kinds import Down, Kind, allowing, for_each, reason


def _shown(ids: Sequence[str]) -> list[tuple[str, int]]:
    shown = PageVersion.objects.filter(page__in=ids, page__state=State.PUBLISHED, state=VersionState.ACCEPTED)
    return list(shown.values_list("page", "id"))


def _withdraw(write: Write, down: Down) -> int:
    """A page that was rewritten goes too. The new version may have taken something out, and is not in the backup."""
    outdated = (id_ for id_, version in _shown(list(down)) if str(version) not in down[id_])
    return for_each(outdated, lambda id_: withdraw_page(write.user, id_, reason()))


OF_PAGES = Kind(
    "page-changed",
    "page",
    lambda ids: allowing(ids, _shown(ids)),
    _withdraw,
    [Action.PAGE_WITHDRAWN, Action.PAGE_PUBLISHED],
    record=lambda entry: entry.detail["page"],
)
