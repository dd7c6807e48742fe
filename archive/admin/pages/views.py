"""The list of pages and notices, writing one, and deciding on it."""

import zoneinfo
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.functional import SimpleLazyObject
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.changes.reasons import because
from archive.admin.shared.history import told
from archive.admin.shared.inputs import form_of, reason
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen, screen
from archive.curation.pages import versions
from archive.curation.transactions import writing
from archive.models import Ability, Action, ArchiveSettings, HistoryEntry, Page, PagePictureSize, PageVersion, State
from archive.models.pages import VersionState
from archive.preservation.files.stored_files import read_stored
from archive.public import read
from archive.public.build.mentions.redaction import why_withheld
from archive.public.build.pages.records import build_pages, shown_versions
from archive.values.errors import Refused
from archive.values.pages import MOST_IN_THE_MENU, PageKind
from archive.values.words.markdown import targets
from archive.values.words.text import WITHHELD_NAME

from .forms import PageForm, language_name

_NEW = {
    PageKind.HOME: gettext_lazy("Write the home page"),
    PageKind.PAGE: gettext_lazy("Write a page"),
    PageKind.NOTICE: gettext_lazy("Announce a gathering"),
}
_ACTIONS = (Action.PAGE_WRITTEN, Action.PAGE_PUBLISHED, Action.PAGE_CHANGE_REJECTED, Action.PAGE_WITHDRAWN)
_STANDING = (VersionState.PROPOSED, VersionState.ACCEPTED)


@dataclass(frozen=True, slots=True)
class Line:
    version: PageVersion  # The latest.

    @property
    def title(self) -> str:
        return next(iter(self.version.content.texts.values())).title

    @property
    def waiting(self) -> bool:
        return self.version.state == VersionState.PROPOSED

    @property
    def when(self) -> str:
        starts, zone = self.version.starts_at, self.version.zone
        return f"{starts.astimezone(zoneinfo.ZoneInfo(zone)):%Y-%m-%d %H:%M} ({zone})" if starts else ""


def _latest(page_id: str) -> PageVersion | None:
    """What waits, or else what was accepted, or else whatever was last written."""
    every = PageVersion.objects.filter(page=page_id).select_related("page", "entered_by").order_by("-id")
    return every.filter(state__in=_STANDING).first() or every.first()


def pages_waiting() -> list[Line]:
    waiting = PageVersion.objects.filter(state=VersionState.PROPOSED).exclude(page__state=State.WITHDRAWN)
    return [Line(each) for each in waiting.select_related("page").order_by("id")[:10]]


def _preview(version: PageVersion) -> dict[str, Any]:
    """As readers would have it now, with why it differs from what was written."""
    built = build_pages([*(each for each in shown_versions() if each.page_id != version.page_id), version])
    document, written = built.documents[-1], version.content.texts.values()
    why = because(
        why_withheld(built.reading, {each.text for each in built.reading.verdicts if each.source == document.id})
    )
    remarks = [_("Readers see other words, because %s.") % why] * bool(why)
    if not why and any(WITHHELD_NAME in each.html for each in document.texts.values()):
        remarks.append(_("A link leads to someone who is not public, so its words are withheld."))
    if len({to for each in written for kind, to in targets(each.body) if kind == "image"}) > len(document.pictures):
        remarks.append(
            _("A picture is left out, because someone in it is not public, or their family said no to portraits.")
        )
    at_the_desk = address("page_picture", "-", 0).partition("-")[0]
    texts = [
        # The builder has cleaned it.
        (
            code,
            language_name(code),
            each,
            mark_safe(each.html.replace('"/pictures/', f'"{at_the_desk}').replace(", /pictures/", f", {at_the_desk}")),
        )
        for code, each in document.texts.items()
    ]
    return {"texts": texts, "remarks": remarks, "when": Line(version).when}


@admin_view(Ability.PROPOSE)
def pages(request: DeskRequest) -> HttpResponse:
    every = PageVersion.objects.select_related("page").defer("words").order_by("id")
    latest = {each.page_id: each.pk for each in every} | {
        each.page_id: each.pk for each in every if each.state in _STANDING
    }
    lines = [Line(each) for each in PageVersion.objects.filter(id__in=latest.values()).select_related("page")]

    def of(kind: PageKind) -> list[Line]:
        return [each for each in lines if each.version.page.kind == kind]

    context = {
        "title": _("Pages and notices"),
        "home": of(PageKind.HOME),
        "pages": sorted(of(PageKind.PAGE), key=lambda e: (e.version.page.menu is None, e.version.page.menu, e.title)),
        "notices": sorted(of(PageKind.NOTICE), key=lambda each: each.when, reverse=True),
    }
    return screen(request, "pages/pages", context)


@admin_view(Ability.PROPOSE)
def page(request: DeskRequest, page_id: str) -> HttpResponse:
    if not (version := _latest(page_id)):
        raise Http404
    history = HistoryEntry.objects.filter(action__in=_ACTIONS, detail__page=page_id, victim=None).order_by("-id")
    public = next((each for each in read.site().pages if each.id == page_id), None)
    context = {
        "title": (line := Line(version)).title,
        "line": line,
        "page": version.page,
        "public": public,
        "may_accept": version.state in _STANDING and versions.may_accept(request.user, version),
        "preview": _preview(version),
        "earlier": version.page.versions.exclude(id=version.pk)
        .select_related("entered_by")
        .defer("words")
        .order_by("-id")[:20],
        "history": told(history[:50], request.user),
    }
    return screen(request, "pages/page", context)


@admin_view(Ability.PROPOSE)
def write(request: DeskRequest, kind: str = "", page_id: str = "") -> HttpResponse:
    if kind == PageKind.HOME and (home := Page.objects.filter(kind=kind).first()):
        return HttpResponseRedirect(address("page_write", home.id))
    if not page_id and kind not in _NEW:
        raise Http404
    found = get_object_or_404(Page, id=page_id) if page_id else Page(kind=kind)
    latest, user = _latest(found.id), request.user
    earlier = request.GET.get("from", "")
    start = found.versions.filter(id=earlier).first() if page_id and earlier.isdecimal() and len(earlier) < 10 else None

    def save(form: PageForm) -> HttpResponse:
        with writing(user, Ability.PROPOSE):
            if request.POST.get("seen", "") != str(((now := _latest(found.id)) and now.pk) or ""):
                raise Refused(_("Someone has changed this page since you opened it. Saving again will replace that."))
            saved = found if page_id else versions.add_page(user, PageKind(kind))
            picture_id = versions.add_picture(user, saved.id, form.picture, form.people()) if form.picture else ""
            version = versions.write_page(
                user, saved.id, form.texts(picture_id), form.cleaned_data.get("address", ""), form.gathering()
            )
            if at_once := saved.state == State.PUBLISHED and versions.may_accept(user, version):
                versions.publish_page(user, version.pk)
        return done(
            request,
            _("Saved.") if at_once else _("Saved. Readers will see it once it is published."),
            address("page", saved.id),
        )

    def preview() -> dict[str, Any]:
        if "revise" not in request.POST or not form.is_valid():
            return {}
        try:
            return _preview(
                versions.version_of(found, form.texts(), form.cleaned_data.get("address", ""), form.gathering())
            )
        except Refused as refusal:
            return {"remarks": [str(refusal)]}

    languages = ArchiveSettings.load().languages.split(", ")
    form = bound(request, PageForm, kind=PageKind(found.kind), languages=languages, latest=start or latest)
    context = {
        "title": Line(latest).title if latest else _NEW[PageKind(found.kind)],
        "back": address("page", page_id) if latest else address("pages"),
        "seen": latest and latest.pk,
        "preview": SimpleLazyObject(preview),
    }
    return form_screen(request, form, save, context, "pages/write")


def _deciding(version: PageVersion, title: str, **more: object) -> dict[str, object]:
    return {"title": title, "explanation": Line(version).title, "back": address("page", version.page_id), **more}


@admin_view(Ability.REVIEW, post_only=True)
def publish(request: DeskRequest, version_id: int) -> HttpResponse:
    version = get_object_or_404(PageVersion, id=version_id)
    versions.publish_page(request.user, version_id)
    return done(request, _("Published."), address("page", version.page_id))


@admin_view(Ability.REVIEW)
def reject(request: DeskRequest, version_id: int) -> HttpResponse:
    version = get_object_or_404(PageVersion, id=version_id)

    def save(form: forms.Form) -> HttpResponse:
        versions.reject_version(request.user, version_id, form.cleaned_data["reason"])
        return done(request, _("Rejected."), address("page", version.page_id))

    context = _deciding(version, _("Reject this version?"), button=_("Reject"))
    return form_screen(request, bound(request, form_of(reason=reason())), save, context)


@admin_view(Ability.REVIEW)
def withdraw(request: DeskRequest, page_id: str) -> HttpResponse:
    if not (version := _latest(page_id)):
        raise Http404

    def save(form: forms.Form) -> HttpResponse:
        versions.withdraw_page(request.user, page_id, form.cleaned_data["reason"])
        return done(request, _("Withdrawn."), address("page", page_id))

    context = _deciding(version, _("Withdraw this page?"), button=_("Withdraw"), drastic=True)
    return form_screen(request, bound(request, form_of(reason=reason())), save, context)


@admin_view(Ability.REVIEW)
def menu(request: DeskRequest) -> HttpResponse:
    public = [each for each in shown_versions() if each.page.kind == PageKind.PAGE]
    if not public:
        raise Refused(_("Publish a page first. The menu can then lead to it."))
    choices = [("", ""), *((each.page_id, Line(each).title) for each in public)]
    places = range(min(len(public), MOST_IN_THE_MENU))

    def save(form: forms.Form) -> HttpResponse:
        versions.order_menu(request.user, [id_ for at in places if (id_ := form.cleaned_data[f"place-{at}"])])
        return done(request, _("Saved."), address("pages"))

    inputs = {
        f"place-{at}": forms.ChoiceField(label=_("Item %d") % (at + 1), choices=choices, required=False)
        for at in places
    }
    in_order = sorted((each.page for each in public if each.page.menu is not None), key=lambda each: each.menu or 0)
    form = bound(request, form_of(**inputs), initial={f"place-{at}": each.id for at, each in enumerate(in_order)})
    explanation = _("These pages stand in the menu of every public page, after the names.")
    return form_screen(
        request, form, save, {"title": _("The menu"), "explanation": explanation, "back": address("pages")}
    )


@admin_view(Ability.PROPOSE)
def picture(request: DeskRequest, picture_id: str, width: int) -> HttpResponse:
    size = get_object_or_404(
        PagePictureSize.objects.select_related("file"), picture=picture_id, width=min(width, 10**6)
    )
    return HttpResponse(read_stored(size.file), content_type="image/jpeg")
