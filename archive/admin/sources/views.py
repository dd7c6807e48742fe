"""The list of sources, a source's record with every fact that rests on it, and retracting it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.media.files import files_context
from archive.admin.people.lists import PAGE_SIZE, label_name
from archive.admin.people.relative_labels import relatives_in_words
from archive.admin.questions.lists import questions_of
from archive.admin.shared.counts import COUNTED, about_count
from archive.admin.shared.history import told
from archive.admin.shared.inputs import reason
from archive.admin.shared.pagination import keyed
from archive.admin.shared.pickers import source_label, titled, titles_of
from archive.admin.shared.records import Record, act
from archive.admin.views import DeskRequest, address, admin_view, bound, done, screen
from archive.curation.sources import records, search
from archive.models import Ability, Claim, Event, PersonLabel, PlaceLabel, PublicCitation, Source, SourceText
from archive.preservation.files.stored_files import open_stored
from archive.public.build.record_data import statements_of
from archive.public.build.subjects import BUILDERS
from archive.values.facts import REVIEWED, Statement, confirms
from archive.values.subjects import Subject
from archive.values.types.dates import Date
from archive.values.words.numbers import whole_number
from archive.values.words.text import LINE_LIMIT

from .copies import copies_context
from .forms import SourceForm
from .passages import pane

_SAMPLES = 20
_MOST_FOUND = 270


@dataclass(frozen=True, slots=True)
class Resting:
    """A fact that rests on the source."""

    record: Record
    statement: Statement
    text: str
    supported: bool  # By another source that stands.


def _resting(claims: list[Claim]) -> list[Resting]:
    statements = list(statements_of(Claim.objects.filter(id__in=[each.id for each in claims]).order_by("id")))
    subjects = {Subject.of(each).id: Subject.of(each).about for each in claims}
    titles = titles_of(claim for _id, claim in statements)
    titles |= Event.objects.filter(id__in=subjects).values_list("id", "title")
    titles |= PlaceLabel.objects.filter(place__in=subjects).values_list("place", "title")
    titles |= {each.victim_id: label_name(each) for each in PersonLabel.objects.filter(victim__in=subjects)}
    loaded = (
        data for about, each in BUILDERS.items() for data in each.load([e for e in subjects if subjects[e] is about])
    )
    standing = {id_: each.statements for each in loaded for id_ in (each.id, *getattr(each, "merged", ()))}
    words = relatives_in_words(claim for _id, claim in statements)
    return [
        Resting(
            Record(subjects[id_].value, id_, titles[id_]),
            claim,
            titles[claim.value.words()]
            if claim.field.kind.REFERS_TO in ("event", "place")
            else words.get(claim.id, claim.value.words()),
            any(
                other.citation.source_id != claim.citation.source_id
                and other.state in REVIEWED
                and confirms(other, claim)
                for other in standing[id_]
            ),
        )
        for id_, claim in statements
    ]


def _claims_of(source_id: str) -> QuerySet[Claim]:
    return Claim.objects.filter(source=source_id).order_by("id")


def _some_reviewed(source_id: str) -> list[Claim]:
    """From its first claims and its public people. A long list may have none at all, and all of it would be read."""
    public = PublicCitation.objects.filter(source_id=source_id, person__isnull=False).values("person")[:_SAMPLES]
    near = [
        *_claims_of(source_id).values_list("id", "state")[:COUNTED],
        *Claim.objects.filter(source=source_id, victim__in=public).values_list("id", "state"),
    ]
    ids = sorted({id_ for id_, state in near if state in REVIEWED})
    return list(Claim.objects.filter(id__in=ids[:_SAMPLES]))


@admin_view(Ability.PROPOSE)
def sources(request: DeskRequest) -> HttpResponse:
    words = request.GET.get("q", "").strip()[:LINE_LIMIT]
    found = Source.all_visible_to(request.user).filter(titled(words)).select_related("entered_by")
    shown, pager = keyed(request, found, PAGE_SIZE, "-entered_at", "id")
    context = {"title": _("Sources"), "sources": [(each, source_label(each)) for each in shown], **pager}
    if words:
        most = min(whole_number(request.GET.get("most", "")) or search.MOST_SOURCES, _MOST_FOUND)
        context |= {"inside": search.search_sources(request.user, words, most), "more": 3 * most * (most < _MOST_FOUND)}
    return screen(request, "sources/sources", context)


@admin_view(Ability.PROPOSE)
def download(request: DeskRequest, text_id: int) -> FileResponse:
    """Always as an attachment of no known type, so that a stored page never runs in the site's origin."""
    texts = SourceText.objects.filter(source__in=Source.all_visible_to(request.user)).defer("text")
    found = get_object_or_404(texts, id=text_id)
    if not found.file:
        raise Http404
    return FileResponse(
        open_stored(found.file), as_attachment=True, filename=found.file_name, content_type="application/octet-stream"
    )


@admin_view(Ability.PROPOSE)
def source(request: DeskRequest, source_id: str) -> HttpResponse:
    record, found = Record.source(source_id, request.user), Source.objects.get(id=source_id)
    claims, pager = keyed(request, _claims_of(source_id), 2 * PAGE_SIZE, "id")
    context = {
        "title": record.title,
        "record": record,
        "source": found,
        "date": Date.parse(found.date).words() if found.date else "",
        "original": Source.all_visible_to(request.user).filter(id=found.derives_from_id or "").first(),
        "copies": Source.all_visible_to(request.user).filter(derives_from=found)[:PAGE_SIZE],
        "has_own_text": found.texts.filter(source_file=None).exists(),
        "may_add_text": records.may_add_text(request.user, found),
        "resting": _resting(claims),
        "waiting": _claims_of(source_id).filter(state="proposed").exists(),
        "history": told(record.history().order_by("-id")[:PAGE_SIZE], request.user),
        "pane": pane(request, request.user, source_id),
        **copies_context(found),
        **questions_of(record),
        **files_context(found),
        **pager,
    }
    return screen(request, "sources/source", context)


@admin_view(Ability.PROPOSE)
def edit(request: DeskRequest, source_id: str) -> HttpResponse:
    record, found = Record.source(source_id, request.user), Source.objects.get(id=source_id)
    form = bound(request, SourceForm, user=request.user, initial=SourceForm.initial_of(found))
    if found.derives_from and (found.derives_from.retracted_at or not found.derives_from.visible_to(request.user)):
        # The picker cannot offer it, and saving must not drop the link.
        del form.fields["derives_from"]

    def do(data: dict[str, Any]) -> str:
        data.setdefault("derives_from", found.derives_from)
        records.edit_source(request.user, source_id, form.details())
        return _("Saved.")

    response = act(request, record, do, {"title": _("Change this source’s details")}, form)
    if not Source.all_visible_to(request.user).filter(id=source_id).exists():
        return done(request, _("It is confidential now, so you can no longer open it."), address("sources"))
    return response


@admin_view(Ability.REVIEW)
def retract(request: DeskRequest, source_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        records.retract_source(request.user, source_id, data["reason"])
        return _("Retracted. Facts with no other support have left the public pages.")

    explanation = _(
        "Facts with no other support leave the public pages at once, and a person left with no name, or with nothing "
        "to say what happened, leaves the site. Everything is kept, and this can be undone. "
        "Public pages that cite it: %s."
    ) % (about_count(PublicCitation.objects.filter(source_id=source_id)) or "0")
    record = Record.source(source_id, request.user)
    context = {
        "title": _("Retract this source?"),
        "explanation": explanation,
        "button": _("Retract"),
        "drastic": True,
        "resting": _resting(_some_reviewed(source_id)),
    }
    return act(request, record, do, context, reason=reason())


@admin_view(Ability.REVIEW)
def reinstate(request: DeskRequest, source_id: str) -> HttpResponse:
    def do(data: dict[str, Any]) -> str:
        records.reinstate_source(request.user, source_id, data["reason"])
        return _("The source stands again.")

    explanation = _("The accepted facts that rest on it return to the public pages.")
    context = {"title": _("Let this source stand again?"), "explanation": explanation, "button": _("Let it stand")}
    return act(request, Record.source(source_id, request.user), do, context, reason=reason())
