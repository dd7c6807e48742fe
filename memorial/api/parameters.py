"""Tell a program when a parameter is not known or makes no sense. It would take everyone for the few it asked about."""

from collections.abc import Collection
from difflib import get_close_matches

from django.http import HttpRequest

from archive.public import read
from memorial.pages.lists.parameters import FILTERS, given, own_parameters, parameters_of, people_asked
from memorial.pages.responses import PublicRequest, is_tracking


class BadParameter(Exception):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"{name[:60]}: {why}")


def check_names(request: HttpRequest, known: Collection[str]) -> None:
    for name, values in request.GET.lists():
        if name not in known and not is_tracking(name):
            close = get_close_matches(name[:60].lower(), known, n=1)
            others = f"This address takes {', '.join(known)}." if known else "This address takes none."
            raise BadParameter(name, f"There is no such parameter. {f'Did you mean {close[0]}?' if close else others}")
        if name in known and len(set(values)) > 1:
            raise BadParameter(name, "It can be given only once.")


def filter_names(site: read.Site) -> list[str]:
    return [*FILTERS, *own_parameters(site)]


def chosen_people(request: PublicRequest) -> read.People:
    """Of those who are in downloads."""
    chosen = people_asked(request, for_downloads=True)
    understood = parameters_of(chosen)
    for name in FILTERS.keys() - {"event"}:
        if given(request, name) and name not in understood:
            raise BadParameter(name, f"It should be {FILTERS[name]}.")
    return chosen
