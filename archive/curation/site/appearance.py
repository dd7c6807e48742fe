"""Choose how the memorial looks, on what terms it may be reused, and which stored copies readers may have."""

import io
import re
from typing import IO

from django.utils.translation import gettext as _

from archive.curation.transactions import need_reason, writing
from archive.models import Ability, Action, PublicSource, Source, User
from archive.preservation.files.stored_files import store
from archive.preservation.images.logos import read_logo
from archive.public.build.copies import describe_copy, stored_copies
from archive.public.build.differences import current_watch
from archive.values.errors import BadValue, Refused
from archive.values.licences import LICENCES

from .settings import change_settings


def read_colour(text: str) -> str:
    """As #rrggbb, or "" for the usual colour."""
    if not (text := text.strip().lower()):
        return ""
    if not (match := re.fullmatch("#?([0-9a-f]{6}|[0-9a-f]{3})", text)):
        raise BadValue(_("“%s” is not a colour. Write it like #17466f.") % text[:20])
    return "#" + (match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1]))


def change_presentation(user: User, *, licence: str, terms: str, accent: str) -> None:
    if licence and licence not in LICENCES:
        raise BadValue(_("Choose one of the licences offered, or write your own terms."))
    change_settings(user, {"licence": licence, "terms": terms, "accent": read_colour(accent)})


def change_logo(user: User, file: IO[bytes] | None) -> None:
    """None takes the logo away."""
    logo = read_logo(file) if file else None
    with writing(user, Ability.ADMINISTER):
        change_settings(user, {"logo_id": store(io.BytesIO(logo), user).sha256 if logo else None})


def _offered(source_id: str) -> str:
    copy = describe_copy(source_id) if PublicSource.objects.filter(id=source_id).exists() else None
    return copy.sha256 if copy and copy.offered else ""


def clear_copy(user: User, source_id: str, sha256: str | None, reason: str) -> None:
    """Let readers download one of the source's files. None makes it private again."""
    with writing(user, Ability.REVIEW) as write:
        if sha256:
            source = Source.objects.get(id=source_id)
            if source.confidential:
                raise Refused(_("A confidential source’s copy can never be public."))
            if sha256 not in stored_copies(source_id):
                raise Refused(_("That file is not one of this source’s copies."))
            reason = need_reason(reason)
        before = _offered(source_id)
        Source.objects.filter(id=source_id).update(cleared_file=sha256)
        if (watch := current_watch()) and before != (now := _offered(source_id)):
            watch.copies[source_id] = before, now
        write.log(Action.COPY_CLEARED if sha256 else Action.COPY_KEPT_PRIVATE, source=source_id, reason=reason)
        write.change_public_settings()
