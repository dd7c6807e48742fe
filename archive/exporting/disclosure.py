"""What may leave the archive of some records' claims and history. The working export and the case file both ask here.

Without confidential material, a claim from a confidential source leaves only if the public can read it anyway, and
then cites no more than the public is told.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from archive.curation.bulk_edits.edits import reasons_of
from archive.curation.erasure.doubts import Unanswered
from archive.db.bulk import id_list, select
from archive.models import Action, Claim, FamilyContact, HistoryEntry, Import, OwnField, PlaceLink, Source
from archive.models.imports import Kind
from archive.public.build.reasons import Built, Why
from archive.public.build.record_data import PersonData, PlaceData, RecordData, load_surroundings, value_of
from archive.public.build.records import describe_person
from archive.public.build.rules import why_no_page
from archive.public.build.subjects import BUILDERS
from archive.public.documents import shared_source_id
from archive.values.facts import Statement
from archive.values.types.portraits import Portrait
from archive.values.words.text import WITHHELD_NAME
from archive.values.working_tables import ClaimRow, DecisionRow

_AMONG_MODERATORS = (Action.QUESTION_ASKED, Action.QUESTION_CLOSED, Action.QUESTION_REOPENED)
# What another archive could not work out again from the claims that stand.
_QUOTATION_KEPT_BACK = (Why.PRIVATE, Why.TELLS_MORE, Why.MAY_BE_ERASED, Why.ANOTHERS_WISH)


def records_of(data: RecordData) -> list[str]:
    return [data.id, *(data.merged if isinstance(data, PersonData | PlaceData) else ())]


def stamp(text: str | None) -> str:
    """Of a time that the database gave as text. Connections use UTC."""
    return f"{text[:10]}T{text[11:19]}Z" if text else ""


@dataclass(slots=True)
class Disclosed:
    data: RecordData
    claims: list[tuple[Statement, ClaimRow]] = field(default_factory=list)
    decisions: list[DecisionRow] = field(default_factory=list)
    left_out: int = 0  # Claims.
    relatives: re.Pattern[str] | None = None  # The names and addresses of their family contacts.

    def without_contacts(self, text: str) -> str:
        """A moderator's own words may give a contact away."""
        return self.relatives.sub(WITHHELD_NAME, text) if self.relatives and text else text


class Disclosure:
    def __init__(self, *, confidential: bool) -> None:
        self.confidential = confidential
        hidden = Source.objects.none() if confidential else Source.objects.filter(confidential=True)
        self.stand_ins = {id_: shared_source_id(kind) for id_, kind in hidden.values_list("id", "kind")}
        self._through = dict(Import.objects.filter(kind=Kind.ARCHIVE).values_list("id", "source__title"))
        batches = Import.objects.filter(source__in=hidden)
        self._hidden_batches = set(batches.values_list("id", flat=True))
        self._hidden_reasons = reasons_of(batches)
        self.unanswered = Unanswered()
        own = OwnField.objects.values_list("id", "key")
        self._keys = {key: f"withheld_{id_}" for id_, key in own if self.unanswered.masked_text(key) != key}

    def key_of(self, field_key: str) -> str:
        """The key of an archive's own field is made from its label, so it can name someone who was erased."""
        return self._keys.get(field_key, field_key)

    def of(self, loaded: Sequence[RecordData]) -> list[Disclosed]:
        """They are all of one kind."""
        if not loaded:
            return []
        column, found = loaded[0].about.column, {data.id: Disclosed(data) for data in loaded}
        heads = {id_: data.id for data in loaded for id_ in records_of(data)}
        if not self.confidential:
            _note_contacts(found, heads)
        columns = (column, "wording", "reason", "superseded_by", "batch", "link_key", "entered_at", "reviewed_at")
        rest = {row[0]: row[1:] for row in select(Claim, "id", *columns, **{column: heads})}
        keys = PlaceLink.objects.filter(key__in=id_list({row[5] for row in rest.values() if row[5]}))
        links = {key: (place or "", state) for key, place, state in keys.values_list("key", "place", "state")}
        built = self._described(loaded)
        for each in found.values():
            self._add_claims(each, built.get(each.data.id), rest, links)
        for head, row in self.history(loaded[0].about.value, column, heads):
            self._add_decision(found[head], row)
        return list(found.values())

    def _described(self, loaded: Sequence[RecordData]) -> dict[str, Built[Any]]:
        """The builder is slow, and is asked only where its answer can matter."""
        wanted = [
            data
            for data in loaded
            if not self.unanswered.records.isdisjoint(records_of(data))
            or any(each.citation.quotation or each.citation.source_id in self.stand_ins for each in data.statements)
        ]
        if people := [each for each in wanted if isinstance(each, PersonData)]:
            around = load_surroundings(people)
            return {each.id: describe_person(each, around) for each in people}
        return {each.id: BUILDERS[each.about].describe(each) for each in wanted}

    def _add_claims(
        self, to: Disclosed, built: Built[Any] | None, rest: dict[int, Any], links: dict[str, tuple[str, str]]
    ) -> None:
        data, every = to.data, sorted(to.data.by_id().values(), key=lambda each: each.id)
        going = [
            each for each in every if each.citation.source_id not in self.stand_ins or _is_public(each, data, built)
        ]
        to.left_out, ids = len(every) - len(going), {each.id for each in going}
        for each in going:
            record, wording, reason, successor, batch, link, entered, reviewed = rest[each.id]
            may_be_erased = built and built.why_not(each) is Why.MAY_BE_ERASED
            if masked := self.unanswered.masked(Claim, each.id):
                each, wording, reason = _worded_as(each, masked), masked.wording, masked.reason
            cited, value = each.citation, each.value
            stand_in = self.stand_ins.get(cited.source_id)
            value = value.for_readers() if stand_in and not isinstance(value, Portrait) else value
            text, detail = value.store()
            row = ClaimRow(
                each.id,
                record,
                self.key_of(each.field.key),
                stand_in or cited.source_id,
                each.state,  # type: ignore[arg-type]
                value=to.without_contacts(text) if each.field.key == "note" else text,
                detail=msgspec.json.encode(detail).decode() if detail else "",
                inferred=cited.inferred,
                shown=False if may_be_erased else each.shown,
                position=each.position,
                came_through=self.unanswered.masked_text(self._through.get(batch, "")),
            )
            setattr(row, data.about.value, data.id)
            row.words, (row.lowest, row.highest) = (
                row.value if each.field.key == "note" else value.words(),
                value.bounds(),
            )
            if link in links and not (stand_in and links[link][1] != "accepted"):
                row.means_place, row.link_state = links[link]
            if not stand_in:
                row.wording, row.reason = wording, to.without_contacts(reason)
                row.locator, row.quotation, row.attributed_to = cited.locator, cited.quotation, cited.attributed_to
                kept_back = built and built.reasons.quotations.get(each.id) in _QUOTATION_KEPT_BACK
                row.quotation_private = bool(each.quotation_private or kept_back)
                row.corrects, row.superseded_by = (id_ if id_ in ids else None for id_ in (each.corrects, successor))
                row.entered_by, row.entered_at = each.entered_by, stamp(entered)
            row.reviewed_by, row.reviewed_at = each.reviewed_by, stamp(reviewed)
            to.claims.append((each, row))

    def history(self, about: str, column: str, heads: dict[str, str]) -> Iterator[tuple[str, DecisionRow]]:
        entries = HistoryEntry.objects.filter(**{f"{column}__in": id_list(heads)}).exclude(action__in=_AMONG_MODERATORS)
        texts = (Cast(name, TextField()) for name in ("at", "detail"))
        for id_, record, actor, action, reason, at, stored in sorted(
            entries.values_list("id", column, "actor", "action", "reason", *texts)
        ):
            detail = msgspec.json.decode(stored) or {} if stored else {}
            if self.confidential or not (
                "contact" in detail or "letter" in detail or detail.get("import") in self._hidden_batches
            ):
                named = [*detail.get("claims", ()), *detail.get("rejected", ()), *filter(None, [detail.get("by")])]
                claims, reason = " ".join(map(str, named)), "" if reason in self._hidden_reasons else reason
                other = detail.get("person") or detail.get("place") or ""
                head = heads[record]
                if reason and (masked := self.unanswered.masked(HistoryEntry, id_)):
                    reason = masked.reason
                yield head, DecisionRow(id_, stamp(at), actor, action, about, head, claims, other, reason)

    def _add_decision(self, to: Disclosed, row: DecisionRow) -> None:
        if row.claims and (to.left_out or any(not one.cites_its_own_source for _statement, one in to.claims)):
            # When several were entered together, and why one was decided on, can tell whose word they were.
            told = {str(one.id) for _statement, one in to.claims if one.cites_its_own_source}
            named = row.claims.split()
            if not (kept := [id_ for id_ in named if id_ in told]):
                return
            row.claims, row.reason = " ".join(kept), row.reason if kept == named else ""
        row.reason = to.without_contacts(row.reason)
        to.decisions.append(row)


def _worded_as(statement: Statement, claim: Claim) -> Statement:
    cited = replace(
        statement.citation, locator=claim.locator, quotation=claim.quotation, attributed_to=claim.attributed_to
    )
    value = value_of(statement.field.type, claim.value, claim.detail)
    return replace(statement, value=value, citation=cited)


def _is_public(statement: Statement, data: RecordData, built: Built[Any] | None) -> bool:
    return bool(
        built
        and not why_no_page(data)
        and statement.id in built.places()
        and statement.id not in built.reasons.reworded
    )


def _note_contacts(found: dict[str, Disclosed], heads: dict[str, str]) -> None:
    words = defaultdict[str, set[str]](set)
    for id_, name, reach in FamilyContact.objects.filter(victim__in=id_list(heads)).values_list(
        "victim", "name", "reach"
    ):
        words[heads[id_]].update(each for each in (name, reach, *_addresses_in(reach)) if len(each) > 2)
    for head, some in words.items():
        longest_first = sorted(some, key=len, reverse=True)
        found[head].relatives = re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE) if some else None


def _addresses_in(reach: str) -> Collection[str]:
    return re.findall(r"[^\s,;<>]+@[^\s,;<>]+|\+?\d[\d ()-]{5,}\d", reach)
