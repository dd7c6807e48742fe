"""Keep a view of the table of people under a name, for its owner or for everyone at the desk."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from archive.curation.transactions import require, writing
from archive.models import Ability, SavedView, User
from archive.values.errors import Refused
from archive.values.words.text import required

NAME_LIMIT = 80
MOST_VIEWS = 100  # Of one moderator.


def save_view(user: User, name: str, parameters: Mapping[str, str], *, shared: bool = False) -> SavedView:
    """It takes the place of the user's own view of that name."""
    with writing(user, Ability.PROPOSE):
        name, own = required(name, NAME_LIMIT), SavedView.objects.filter(owner=user)
        if own.exclude(name=name).count() >= MOST_VIEWS:
            raise Refused(_("You have %d saved views, which is the limit. Delete one first.") % MOST_VIEWS)
        view = own.filter(name=name).first() or SavedView(owner=user, name=name)
        view.parameters, view.shared = dict(parameters), shared
        view.save()
    return view


def may_delete(user: User, view: SavedView) -> bool:
    return view.owner_id == user.pk or user.may(Ability.ADMINISTER)


def delete_view(user: User, view: SavedView) -> None:
    with writing(user, Ability.PROPOSE):
        if not may_delete(user, view):
            require(user, Ability.ADMINISTER)
        SavedView.objects.filter(id=view.pk).delete()
