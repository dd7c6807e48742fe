"""Write, review, publish and withdraw the memorial's own pages and notices, and order its menu."""

import datetime
import io
import re
import zoneinfo
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import needs_second_person
from archive.curation.transactions import Write, need_reason, writing
from archive.db.write_lock import urgently
from archive.models import Ability, Action, Page, PagePicture, PagePictureSize, PageVersion, State, User, Victim
from archive.models.pages import VersionState, address_digest
from archive.preservation.files.stored_files import store
from archive.preservation.images.uploads import Picture
from archive.public.build.pages.targets import is_linkable
from archive.values.errors import BadValue, Refused
from archive.values.pages import (
    ADDRESS_LIMIT,
    BODY_LIMIT,
    MOST_IN_THE_MENU,
    MOST_PAGES,
    TITLE_LIMIT,
    PageContent,
    PageKind,
    PageWords,
    slug_of,
)
from archive.values.words.markdown import PICTURE, targets
from archive.values.words.text import language_tag, required, tidy


@dataclass(frozen=True, slots=True)
class Gathering:
    """As the clocks of its own place show."""

    starts: datetime.datetime
    ends: datetime.datetime | None
    zone: str


def checked_markdown(text: str, limit: int = BODY_LIMIT) -> str:
    """Lines keep their indents, which nest a list."""
    lines = (re.match(" *", line)[0] + tidy(line, limit) for line in text.expandtabs(4).splitlines())  # type: ignore[index]
    if len(text := "\n".join(line.rstrip() for line in lines).strip("\n")) > limit:
        raise BadValue(
            _("This text has %(length)d characters, and the limit is %(limit)d.")
            % {"length": len(text), "limit": limit}
        )
    for kind, address in targets(text):
        if kind == "image" and not PagePicture.objects.filter(id=address.removeprefix(PICTURE)[:20]).exists():
            raise BadValue(_("A picture cannot come from another site. Add it under “Add a picture”."))
        if kind != "image" and not is_linkable(address):
            message = _(
                "“%s” cannot be linked to. Paste a whole web address, or that of a person, an event or a place."
            )
            raise BadValue(message % address[:100])
    return text


def version_of(page: Page, texts: Mapping[str, PageWords], address: str, gathering: Gathering | None) -> PageVersion:
    """Checked, and not saved."""
    checked = {
        language_tag(code): PageWords(required(each.title, TITLE_LIMIT), checked_markdown(each.body), tidy(each.where))
        for code, each in texts.items()
    }
    if not checked:
        raise Refused(_("Give it a title, in one language at least."))
    address = tidy(address, 2 * ADDRESS_LIMIT) or next(iter(checked.values())).title
    content = PageContent(checked, address if page.kind == PageKind.PAGE else "")
    version = PageVersion(page=page, words=msgspec.to_builtins(content), state=VersionState.PROPOSED)
    if (page.kind == PageKind.NOTICE) != bool(gathering):
        raise Refused(_("A notice needs a time, and a page has none."))
    if gathering:
        _set_times(version, gathering)
    return version


def _set_times(version: PageVersion, gathering: Gathering) -> None:
    if gathering.zone not in zoneinfo.available_timezones():
        raise BadValue(_("Choose the time zone of the place."))
    zone = zoneinfo.ZoneInfo(gathering.zone)

    def moment(local: datetime.datetime) -> datetime.datetime:
        return local.replace(tzinfo=zone).astimezone(datetime.UTC)

    for local in filter(None, (gathering.starts, gathering.ends)):
        if not 1900 < local.year < 2200 or moment(local).astimezone(zone).replace(tzinfo=None) != local:
            raise BadValue(_("The clocks there do not show that time on that day."))
    if gathering.ends and gathering.ends <= gathering.starts:
        raise BadValue(_("It must end after it begins."))
    midnight = datetime.datetime.combine(gathering.starts.date() + datetime.timedelta(days=1), datetime.time())
    version.starts_at, version.ends_at = moment(gathering.starts), gathering.ends and moment(gathering.ends)
    version.past_at, version.zone = moment(gathering.ends or midnight), gathering.zone


def _log(write: Write, action: Action, page_id: str, reason: str = "") -> None:
    write.log(action, reason=reason, detail={"page": page_id})


def add_page(user: User, kind: PageKind) -> Page:
    """There is one home page, and asking for another gives that."""
    with writing(user, Ability.PROPOSE):
        if kind is PageKind.HOME and (home := Page.objects.filter(kind=kind).first()):
            return home
        return Page.objects.create(kind=kind)


def add_picture(user: User, page_id: str, picture: Picture, people: Sequence[str]) -> str:
    """`people` are the ids of those in it. Returns its id, which a version must then name."""
    with writing(user, Ability.PROPOSE):
        if Victim.objects.filter(id__in=people).count() < len(set(people)):
            raise Refused(_("That person, event or place is no longer in the archive."))
        original = store(io.BytesIO(picture.original), user)
        added = PagePicture.objects.create(page_id=page_id, original=original, people=" ".join(sorted(set(people))))
        for (width, height), jpeg in picture.sizes.items():
            PagePictureSize.objects.create(
                picture=added, width=width, height=height, file=store(io.BytesIO(jpeg), user)
            )
    return added.id


def write_page(
    user: User, page_id: str, texts: Mapping[str, PageWords], address: str = "", gathering: Gathering | None = None
) -> PageVersion:
    """A new version, which waits for review. Readers have the old one until then."""
    with writing(user, Ability.PROPOSE) as write:
        version = version_of(Page.objects.get(id=page_id), texts, address, gathering)
        if slug := slug_of(version.content.address):
            current = PageVersion.objects.filter(state__in=(VersionState.PROPOSED, VersionState.ACCEPTED))
            others = current.filter(page__kind=PageKind.PAGE).exclude(page=page_id).exclude(page__state=State.WITHDRAWN)
            if any(slug_of(each.content.address) == slug for each in others):
                raise Refused(_("Another page has that address. Give this one other words for its address."))
        PageVersion.objects.filter(page=page_id, state=VersionState.PROPOSED).update(state=VersionState.REPLACED)
        version.entered_by, version.entered_at = user, write.now
        version.save()
        _log(write, Action.PAGE_WRITTEN, page_id)
    return version


def may_accept(user: User, version: PageVersion) -> bool:
    is_own = version.state == VersionState.PROPOSED and version.entered_by_id == user.pk
    return user.may(Ability.REVIEW) and not (is_own and needs_second_person(user))


def publish_page(user: User, version_id: int) -> None:
    """Accept the version that the reviewer has read, and show the page with it."""
    with writing(user, Ability.REVIEW) as write:
        standing = PageVersion.objects.filter(state__in=(VersionState.PROPOSED, VersionState.ACCEPTED))
        if not (version := standing.filter(id=version_id).select_related("page").first()):
            raise Refused(_("Someone has changed this page since you opened it. Look at it again."))
        if not may_accept(user, version):
            raise Refused(_("You wrote this, and this archive has everything reviewed by a second person."))
        page, public = version.page, Page.objects.filter(state=State.PUBLISHED)
        if public.exclude(id=page.id).count() >= MOST_PAGES:
            raise Refused(_("A memorial can show %d pages and notices. Withdraw an old one first.") % MOST_PAGES)
        standing.filter(page=page, state=VersionState.ACCEPTED).exclude(id=version_id).update(
            state=VersionState.REPLACED
        )
        if version.state == VersionState.PROPOSED:
            standing.filter(id=version_id).update(state=VersionState.ACCEPTED, reviewed_by=user, reviewed_at=write.now)
        addresses = {*page.was_at.split(), *map(address_digest, (page.id, slug_of(version.content.address)))}
        page.state, page.was_at = State.PUBLISHED, " ".join(sorted(addresses))
        page.past = bool(version.past_at and version.past_at <= write.now)
        page.save()
        _log(write, Action.PAGE_PUBLISHED, page.id)
        write.change_public_settings()


def reject_version(user: User, version_id: int, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        waiting = PageVersion.objects.filter(id=version_id, state=VersionState.PROPOSED)
        if not (page_id := waiting.values_list("page", flat=True).first()):
            raise Refused(_("Someone has changed this page since you opened it. Look at it again."))
        waiting.update(state=VersionState.REJECTED, reviewed_by=user, reviewed_at=write.now)
        _log(write, Action.PAGE_CHANGE_REJECTED, page_id, need_reason(reason))


@urgently()
def withdraw_page(user: User, page_id: str, reason: str) -> None:
    """It leaves the site with its pictures, and all its versions are kept."""
    with writing(user, Ability.REVIEW) as write:
        Page.objects.filter(id=page_id).update(state=State.WITHDRAWN, menu=None)
        _log(write, Action.PAGE_WITHDRAWN, page_id, need_reason(reason))
        write.change_public_settings()


def order_menu(user: User, page_ids: Sequence[str]) -> None:
    with writing(user, Ability.REVIEW) as write:
        if len(ids := list(dict.fromkeys(page_ids))) > MOST_IN_THE_MENU:
            raise Refused(_("The menu takes %d pages. Link to the others from one of those.") % MOST_IN_THE_MENU)
        Page.objects.exclude(menu=None).update(menu=None)
        for place, id_ in enumerate(ids):
            Page.objects.filter(id=id_, kind=PageKind.PAGE).update(menu=place)
        write.log(Action.MENU_ORDERED)
        write.change_public_settings()


def retire_notices() -> bool:
    """Background work: take the gatherings that are over off the home page, and so off its copies too."""
    over = PageVersion.objects.filter(state=VersionState.ACCEPTED, past_at__lte=timezone.now(), page__past=False)
    if not over.exists():
        return False
    with writing(operator(), Ability.REVIEW) as write:
        Page.objects.filter(id__in=list(over.values_list("page", flat=True))).update(past=True)
        write.change_public_settings()
    return True
