"""Add, edit and retract sources."""

from dataclasses import dataclass
from typing import IO

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from archive.curation.column_edits import apply, leads_back
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write, need_reason, require, writing
from archive.db.write_lock import urgently
from archive.models import Ability, Action, Claim, Source, SourceKind, SourceText, User
from archive.preservation.captures.copies import Copy
from archive.preservation.files.stored_files import store
from archive.values.errors import BadValue, Refused
from archive.values.facts import OPEN, ClaimState
from archive.values.types.dates import Date
from archive.values.words.text import PARAGRAPH_LIMIT, required, tidy

from .link_checks import watch


@dataclass(frozen=True, slots=True)
class SourceDetails:
    """Leave out whatever is not known."""

    title: str
    kind: str = SourceKind.OTHER
    author: str = ""
    publisher: str = ""
    date: Date | None = None
    url: str = ""
    derives_from_id: str | None = None
    confidential: bool = False
    note: str = ""

    def columns(self) -> dict[str, object]:
        return {
            "title": required(self.title),
            "kind": str(self.kind),
            "author": tidy(self.author),
            "publisher": tidy(self.publisher),
            "date": self.date.edtf if self.date else "",
            "url": web_address(self.url),
            "derives_from_id": self.derives_from_id,
            "confidential": self.confidential,
            "note": tidy(self.note, PARAGRAPH_LIMIT),
        }


def web_address(text: str) -> str:
    """The address, if a reader can safely be sent to it, or "" for none."""
    try:
        if text := tidy(text, 2000):
            URLValidator(schemes=["http", "https"])(text)
    except ValidationError:
        raise BadValue(_("“%s” is not a web address. It should begin with https:// or http://.") % text[:80]) from None
    return text


def add_source(user: User, details: SourceDetails) -> Source:
    with writing(user, Ability.PROPOSE) as write:
        source = Source(entered_by=user, entered_at=write.now)
        apply(source, details.columns())
        write.log(Action.ADDED, source=source.id)
        if source.url:
            watch(write, source)
    return source


def personal_knowledge(user: User) -> Source:
    """The source for "I knew this person". Each moderator has one, and the public is not told whose it is."""
    with writing(user, Ability.PROPOSE):
        title = archive_gettext("Recollection of someone who knew them")
        own = Source.objects.filter(entered_by=user, kind=SourceKind.PERSONAL, title=title, retracted_at=None)
        return own.first() or add_source(user, SourceDetails(title, SourceKind.PERSONAL))


def source_for(user: User, source_id: str) -> Source:
    source = Source.objects.get(id=source_id)
    if not source.visible_to(user):
        require(user, Ability.SEE_CONFIDENTIAL)
    return source


def edit_source(user: User, source_id: str, details: SourceDetails) -> None:
    """Once a reviewed fact rests on a source, only a reviewer can."""
    with writing(user, Ability.PROPOSE) as write:
        source = source_for(user, source_id)
        if source.claims.exclude(state=ClaimState.PROPOSED).exists():
            require(user, Ability.REVIEW)
        origins = Source.objects.values_list("derives_from_id", flat=True)
        if leads_back(details.derives_from_id, source_id, lambda id_: origins.filter(id=id_).first()):
            raise Refused(_("A source cannot derive from itself, or from one that derives from it."))
        if changes := apply(source, details.columns()):
            write.log(Action.EDITED, source=source_id, detail={"changes": changes})
        if changes.keys() & {"url", "confidential"}:
            watch(write, source)
        if "confidential" in changes or (source.confidential and "kind" in changes):
            _rebuild_citing(write, source_id)


def may_add_text(user: User, source: Source, texts: QuerySet[SourceText] | None = None) -> bool:
    """A later text takes the place of an earlier, and reviewers check facts against it.

    So a contributor may replace only their own, and only until a fact that rests on the source has been reviewed.
    `texts` are those that would be replaced, if not all of the source's.
    """
    texts = (source.texts.all() if texts is None else texts).exclude(text="")
    if user.may(Ability.REVIEW) or not texts.exists():
        return True
    return not (texts.exclude(added_by=user).exists() or source.claims.exclude(state=ClaimState.PROPOSED).exists())


def add_text(
    user: User, source_id: str, text: str, file: IO[bytes] | None = None, file_name: str = "", copy: Copy | None = None
) -> None:
    """`text` is as `archive.preservation.captures.texts` gives it. The file that it came from is kept unaltered."""
    with writing(user, Ability.PROPOSE) as write:
        if not may_add_text(user, source := source_for(user, source_id)):
            require(user, Ability.REVIEW)
        SourceText.objects.create(
            source=source,
            text=text,
            file=store(file, user) if file else None,
            file_name=tidy(file_name[-255:]),
            origin=copy.origin if copy else "",
            offers=copy.offers if copy else {},
            added_by=user,
            added_at=write.now,
        )
        write.log(Action.TEXT_ADDED, source=source_id)


@urgently()
def retract_source(user: User, source_id: str, reason: str) -> None:
    """Facts with no other support leave the public pages at once. The claims themselves are kept."""
    _set_retracted(user, source_id, reason, retracted=True)


def reinstate_source(user: User, source_id: str, reason: str) -> None:
    _set_retracted(user, source_id, reason, retracted=False)


def _set_retracted(user: User, source_id: str, reason: str, *, retracted: bool) -> None:
    with writing(user, Ability.REVIEW) as write:
        if bool(source_for(user, source_id).retracted_at) == retracted:
            raise Refused(_("This source is already retracted.") if retracted else _("This source is not retracted."))
        Source.objects.filter(id=source_id).update(retracted_at=write.now if retracted else None)
        write.log(Action.RETRACTED if retracted else Action.REINSTATED, source=source_id, reason=need_reason(reason))
        _rebuild_citing(write, source_id)


def _rebuild_citing(write: Write, source_id: str) -> None:
    # An event cites the sources of its earlier tolls too.
    write.rebuild_subjects_of(Claim.objects.filter(Q(state__in=OPEN) | Q(victim=None), source=source_id))
