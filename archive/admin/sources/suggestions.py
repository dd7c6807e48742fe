"""The sources that may mention a person, on their record. They are suggestions, and make no claim."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, admin_view, done
from archive.curation.sources import search
from archive.models import Ability, User


def suggestions_context(user: User, person_id: str) -> dict[str, Any]:
    """What admin/sources/suggested.html needs."""
    return {
        "suggested": search.may_mention(user, person_id),
        "dismissed": search.dismissed_for(user, person_id).count(),
    }


@admin_view(Ability.PROPOSE, post_only=True)
def answer(request: DeskRequest, person_id: str) -> HttpResponse:
    record = Record.person(person_id)
    if source_id := request.POST.get("dismiss", "").replace("\x00", ""):
        search.dismiss(request.user, record.id, Record.source(source_id, request.user).id)
        return done(request, _("That source will not be suggested for them again."), f"{record.url}#suggested")
    search.suggest_again(request.user, record.id)
    return done(request, _("They are suggested again."), f"{record.url}#suggested")
