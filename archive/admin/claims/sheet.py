"""Lay out what every source says of a subject, field by field, with what the user may do about each."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from archive.admin.changes.reasons import because
from archive.admin.media.portrait_consent import Standing, standings
from archive.admin.people.cohort_labels import cohort_claims_in_words
from archive.admin.people.relative_labels import relatives_in_words
from archive.admin.questions.lists import questions_of
from archive.admin.shared.history import is_secret, told
from archive.admin.shared.pickers import place_labels, titles_of
from archive.admin.shared.records import Record
from archive.curation.claims.reviews import needs_second_person
from archive.curation.claims.visibility import movable
from archive.curation.site.hidden_fields import hidden_fields
from archive.models import Ability, Action, Claim, Import, OwnField, PlaceLink, Source, Tag, User
from archive.models.imports import Kind
from archive.models.subjects import TABLES
from archive.public.build.rules import may_show
from archive.values.facts import REVIEWED, ClaimState, Statement, acceptance, confirms, corrected_by
from archive.values.fields import Field, Privacy
from archive.values.types.names import NAME_KINDS

from .marks import Mark

HISTORY_SHOWN = 200


@dataclass(slots=True)
class Line:
    """One claim."""

    statement: Statement
    text: str
    source: Source | None  # None where it is confidential and the user may not see it.
    wording: str
    reason: str
    entered_by: str
    mark: Mark
    status: str = ""
    tone: str = ""
    agreeing: int = 0  # Independent sources, with this one.
    actions: list[tuple[str, str]] = field(default_factory=list)
    portrait: Standing | None = None
    link: PlaceLink | None = None  # Where the value is a wording of a place.
    linked_to: str = ""
    barred: str = ""  # Why this reviewer cannot be the one to accept it.
    came_through: Import | None = None  # That of another archive.

    @property
    def stands(self) -> bool:
        return self.statement.stands

    @property
    def private(self) -> bool:
        return not may_show(self.statement)

    @property
    def leads_to_cohort(self) -> bool:
        return self.statement.field.kind.REFERS_TO == "cohort" and not is_secret(self.statement, bool(self.source))

    @property
    def details(self) -> list[str]:
        detail = self.statement.value.store().detail
        if self.statement.field.kind.REFERS_TO in ("event", "person"):
            return [_("not counted in its leading toll")] if "outside_toll" in detail else []
        kind = detail.get("kind", "full")
        kinds = [] if kind == "full" else [str(NAME_KINDS.get(kind, kind))]
        return kinds + [detail[key] for key in ("language", "sort_form", "pronunciation") if key in detail]


@dataclass(frozen=True, slots=True)
class Section:
    field: Field
    lines: list[Line]
    set_aside: list[Line]


def origins(source_ids: Collection[str]) -> dict[str, str]:
    """Each source's original. Sources with one original count as one."""
    parents: dict[str, str | None] = {}
    wanted = set(source_ids)
    while wanted:
        parents |= dict(Source.objects.filter(id__in=wanted).values_list("id", "derives_from"))
        wanted = {parent for parent in parents.values() if parent and parent not in parents}

    def original(id_: str) -> str:
        return original(parent) if (parent := parents[id_]) else id_

    return {id_: original(id_) for id_ in source_ids}


def lines_of(record: Record, user: User) -> list[Line]:
    """In the order of the page."""
    data, marks = record.loaded, record.marks
    statements = sorted(data.by_id().values(), key=marks.place)
    rows = Claim.objects.select_related("source", "entered_by").in_bulk([each.id for each in statements])
    imports = Import.objects.filter(
        id__in={each.batch_id for each in rows.values() if each.batch_id}, kind=Kind.ARCHIVE
    )
    through = imports.select_related("source").in_bulk()
    titles = titles_of(statements)
    lines = []
    for statement in statements:
        row = rows[statement.id]
        visible = row.source.visible_to(user)
        text = statement.value.words()
        text = titles.get(text, text) if statement.field.kind.REFERS_TO else text
        if is_secret(statement, visible):
            text = _("Private, and from a confidential source")
        source, wording, reason = (row.source, row.wording, row.reason) if visible else (None, "", "")
        wording = "" if wording == text else wording
        reason = reason and _(reason)  # An import's own reasons are stored in English.
        lines.append(Line(statement, text, source, wording, reason, str(row.entered_by), marks.of(statement)))
    relatives = relatives_in_words(statements)
    told_of = (line.statement for line in lines if not is_secret(line.statement, bool(line.source)))
    relatives |= cohort_claims_in_words(told_of, user)
    portraits = standings(record, statements, user)
    links = PlaceLink.objects.in_bulk([each.link_key for each in rows.values() if each.link_key])
    places = place_labels({each.place_id for each in links.values() if each.place_id}) if links else {}
    for line in lines:
        if line.source and (link := links.get(rows[line.statement.id].link_key)):
            line.link, line.linked_to = link, places.get(link.place_id or "", "")
        line.text = relatives.get(line.statement.id, line.text)
        line.came_through = through.get(rows[line.statement.id].batch_id)
        line.portrait = portraits.get(line.statement.id)
    _weigh(lines, record, user)
    return lines


def _weigh(lines: list[Line], record: Record, user: User) -> None:
    data = record.loaded
    standing, known = data.statements, data.by_id()
    outcome = acceptance(standing, standing, known)
    to_choose, corrected = ({each.id for each in some} for some in (outcome.to_choose, outcome.corrected))
    put_right = {each.field.key for each in data.set_aside}
    can_go_up = movable(data, record.marks.built)
    waiting = any(each.state == ClaimState.PROPOSED for each in outcome.to_choose)
    original = origins({each.citation.source_id for each in standing})
    reviewer, needs_another = user.may(Ability.REVIEW), needs_second_person(user)
    for line in lines:
        claim = line.statement
        if not line.stands:
            line.status = {"superseded": _("Replaced"), "rejected": _("Rejected")}.get(
                claim.state, _("Source retracted")
            )
            line.actions = [("reopen", _("Look again"))] if reviewer and line.source and not claim.retracted else []
            continue
        line.agreeing = len({original[each.citation.source_id] for each in standing if confirms(each, claim)})
        alone = needs_another and claim.state in REVIEWED and claim.reviewed_by == claim.entered_by
        proposed, replacing = claim.state == ClaimState.PROPOSED, any(e.stands for e in corrected_by(claim, known))
        if claim.id in corrected:
            line.status, line.tone = _("Corrected before its review"), "waiting"
        elif proposed and replacing:
            line.status, line.tone = _("Correction, waiting for review"), "waiting"
        elif claim.id in to_choose and (proposed or not waiting):
            line.status, line.tone = _("Sources disagree"), "conflict"
        elif proposed or alone:
            line.status, line.tone = _("Waiting for review") if proposed else _("Needs a second look"), "waiting"
        else:
            line.status, line.tone = (
                (_("Disputed"), "conflict") if claim.state == "disputed" else (_("Accepted"), "good")
            )
        if reviewer and claim.id not in corrected:
            choosing = claim.id in to_choose or (claim.state == ClaimState.DISPUTED and not alone)
            if not line.source and (proposed or alone):
                line.barred = _("Its source is confidential, so a reviewer who may see that must accept it.")
            elif needs_another and claim.entered_by == user.pk:
                line.barred = (proposed or alone) * _(
                    "You entered this, and this archive has every fact reviewed by a second person."
                )
            elif line.source and choosing:
                line.actions.append(("prefer", _("Accept the correction") if replacing else _("Choose this one")))
            elif proposed or alone:
                line.actions.append(("accept", _("Accept")))
        if not is_secret(claim, bool(line.source)) and claim.id not in corrected:
            line.actions.append(("correct", _("Correct")))
        if reviewer:
            line.actions += _reviewers_actions(line, is_slip=claim.id in corrected)
            if claim.state == ClaimState.ACCEPTED and line.mark.shown and claim.field.key in put_right:
                line.actions.append(("announce", _("Tell readers it was corrected")))
            if claim.id in can_go_up:
                line.actions.append(("up", _("Move up")))


def _reviewers_actions(line: Line, *, is_slip: bool) -> list[tuple[str, str]]:
    claim = line.statement
    actions = (
        [("dispute", _("Dispute"))] if claim.state != ClaimState.DISPUTED and not (line.portrait or is_slip) else []
    )
    actions.append(("reject", _("Reject")))
    if claim.field.privacy is not Privacy.NEVER and claim.field.key != "outcome":
        actions.append(("show", _("Show publicly")) if line.private else ("hide", _("Keep private")))
    if line.source and claim.citation.quotation and not line.source.confidential and not line.private:
        actions.append(("quotation", _("Show the quotation") if claim.quotation_private else _("Hide the quotation")))
    return actions


def sheet(record: Record, user: User) -> dict[str, Any]:
    """What admin/shared/record.html needs."""
    seen, lines = record.seen, lines_of(record, user)
    sections = [
        Section(
            each,
            [line for line in lines if line.statement.field == each and line.stands],
            [line for line in lines if line.statement.field == each and not line.stands],
        )
        for each in OwnField.registry().of(record.subject.about).values()
    ]
    history, hidden = record.history().order_by("-id"), hidden_fields() if record.kind == "person" else ()
    tagged = TABLES[record.subject.about].tagged
    tags = Tag.objects.filter(
        id__in=tagged.objects.filter(content_object__in=record.ids).values("tag") if tagged else ()
    )
    return {
        "record": record,
        "seen": seen,
        "title": record.title,
        "sections": [each for each in sections if each.lines or each.set_aside],
        "unresearched": [
            each.field
            for each in sections
            if not (each.lines or each.set_aside or each.field.key in ("note", "ref", "count", *hidden))
        ],
        "acceptable": sum(("accept", _("Accept")) in line.actions for line in lines),
        "waiting": any(line.stands and line.statement.state == ClaimState.PROPOSED for line in lines),
        "takes_tags": bool(tagged),
        "tags": [(each, record.marks.of_text(each.name)) for each in tags.order_by("name")],
        "title_withheld": record.marks.of_text(record.title) if record.kind != "person" else "",
        "corrections": [(note, record.marks.of_note(note.id)) for note in record.loaded.notes],
        "no_page": because(*record.marks.no_page),
        **questions_of(record),
        "notes": history.filter(action=Action.NOTED).select_related("actor"),
        "history": told(history[:HISTORY_SHOWN], user),
        "history_cut": history[HISTORY_SHOWN:].exists(),
    }
