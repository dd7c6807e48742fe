"""How another archive's records differ from what is here. It only reads: the preview and the import both ask it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from django.utils import timezone
from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says
from archive.curation.imports.batches import Problem
from archive.curation.imports.review_undo import taken_back
from archive.curation.site.languages import archive_gettext
from archive.db.bulk import id_list
from archive.models import Claim, Event, OwnField, Place, Source, State, Tombstone
from archive.models.claims import LOCATOR_LIMIT, QUOTATION_LIMIT
from archive.models.subjects import TABLES
from archive.public.build.record_data import statements_of
from archive.values.errors import BadValue
from archive.values.facts import OPEN, Citation, ClaimState, Statement
from archive.values.fields import Field, Privacy
from archive.values.subjects import About
from archive.values.types.wordings import Where
from archive.values.words.text import PARAGRAPH_LIMIT, tidy
from archive.values.working_tables import ClaimRow, EventRow, PersonRow, PlaceRow

from .claim_values import checked_value, claim_digest
from .decisions import GONE, Decided, Verdict, came_by_import, last_decided
from .incoming import Incoming, Terms, digest

_WEIGHT = {ClaimState.PROPOSED: 0, ClaimState.ACCEPTED: 1, ClaimState.DISPUTED: 2}


@dataclass(slots=True)
class Said:
    row: ClaimRow
    says: Says
    private: bool


@dataclass(slots=True)
class Difference:
    """For one record. Those that are merged there have one each, and stay apart here until a reviewer follows."""

    incoming: Incoming
    id: str
    is_here: bool
    is_ours: bool  # It was entered here.
    before: Decided
    now: Decided = field(default_factory=Decided)
    new: dict[str, Said] = field(default_factory=dict)  # By digest.
    known: list[tuple[Statement, Said]] = field(default_factory=list)
    gone: list[int] = field(default_factory=list)  # Claims that came from there, and no longer stand there.
    problems: list[Problem] = field(default_factory=list)

    @property
    def is_head(self) -> bool:
        return self.id == self.incoming.row.id

    @property
    def to_do(self) -> list[str]:
        return [each for each in self.now.done if each not in self.before.done]

    @property
    def changes(self) -> bool:
        """That this archive's own record has come back as it went is no change."""
        if self.new or self.gone or self.to_do or not self.is_here:
            return True
        return self.now != self.before and (not self.is_ours or bool(self.before.claims))

    def complain(self, message: str, value: str = "") -> None:
        self.problems.append(Problem(self.incoming.number, self.incoming.about.value, value or self.id, message))


class Comparison:
    """For some subjects of one kind."""

    def __init__(self, terms: Terms, about: About, incoming: Sequence[Incoming]) -> None:
        self.terms, self.about, self.incoming = terms, about, incoming
        self.problems_of_nobody: list[Problem] = []
        self.fields, self.today = dict(OwnField.registry().of(about)), timezone.now().date()
        for (kind, key), each in terms.fields.items():
            if kind == about and each.own and key not in self.fields and key in terms.coming:
                self.fields[key] = Field(key, each.label, each.type, each.many, Privacy(each.privacy), own=True)
        ids = [id_ for each in incoming for id_ in each.records]
        self.states = dict(TABLES[about].records.objects.filter(id__in=id_list(ids)).values_list("id", "state"))
        self.before, self.arrived = last_decided(terms.origin.archive, self.states), came_by_import(self.states)
        claims = Claim.objects.filter(**{f"{about.column}__in": id_list(self.states)})
        undone = taken_back(list(self.states)) if about is About.PERSON and self.states else set()
        self.ours = defaultdict[str, dict[int, Statement]](dict)
        for id_, statement in statements_of(claims) if self.states else ():
            if statement.id not in undone:
                self.ours[id_][statement.id] = statement
        through = claims.values_list("id", "batch__archive") if self.before else ()
        self.theirs = {id_ for id_, archive in through if archive == terms.origin.archive}
        self._look_up([row for each in incoming for row in each.claims])

    def _look_up(self, rows: Collection[ClaimRow]) -> None:
        cited = {self.terms.source_id(row.source) for row in rows}
        cited.update(each.citation.source_id for some in self.ours.values() for each in some.values())
        self.sources = Source.objects.in_bulk(cited)
        referred = defaultdict[str, set[str]](set)
        for row in rows:
            if row.field in self.fields:
                referred[self.fields[row.field].kind.REFERS_TO].add(row.value)
        self.present = set(self.terms.coming)
        for model, kind in ((Event, "event"), (Place, "place")):
            self.present.update(model._default_manager.filter(id__in=referred[kind]).values_list("id", flat=True))
        self.erased = set(Tombstone.objects.filter(id__in=referred["person"]).values_list("id", flat=True))

    def __iter__(self) -> Iterator[Difference]:
        for incoming in self.incoming:
            found = [self._of(incoming, id_) for id_ in incoming.records]
            # Someone of whom nothing may leave that archive is only an id.
            if any(each.is_here or each.new for each in found) or self.about is About.EVENT:
                yield from found
            else:
                self.problems_of_nobody += [problem for each in found for problem in each.problems]

    def _of(self, incoming: Incoming, id_: str) -> Difference:
        is_here, before = id_ in self.states, self.before.get(id_, Decided())
        difference = Difference(incoming, id_, is_here, is_here and id_ not in self.arrived, before)
        said: dict[str, Said] = {}
        standing = (row for row in incoming.claims if row.record == id_ and row.state in OPEN)
        for row in sorted(standing, key=lambda each: (each.position, each.id)):
            if each := self._read(difference, row):
                key = claim_digest(row.field, each.says.value, each.says.citation)
                if key not in said or _WEIGHT[ClaimState(row.state)] > _WEIGHT[ClaimState(said[key].row.state)]:
                    said[key] = each
        self._match(difference, said)
        self._find_gone(difference, said)
        _note_decisions(difference, said, self.states.get(id_, ""))
        return difference

    def _read(self, difference: Difference, row: ClaimRow) -> Said | None:
        """None for one that cannot come in, with a problem if anything is lost by that."""
        source_id, target = self.terms.source_id(row.source), self.fields.get(row.field)
        source, theirs = self.sources.get(source_id), self.terms.fields.get((self.about, row.field))
        if (source.retracted_at if source else source_id not in self.terms.coming) or row.value in self.erased:
            return None
        try:
            if source and not source.visible_to(self.terms.user):
                raise BadValue(_("Its source is confidential here, and you may not see it."))
            if not target or not theirs or (theirs.type, theirs.many) != (target.type, target.many):
                raise BadValue(_("This archive has no field “%s” of that kind.") % row.field)
            value = checked_value(target, row, self.today)
            if target.kind.REFERS_TO in ("event", "place") and (
                row.value not in self.present or row.value == difference.id
            ):
                raise BadValue(_("It refers to something that is not in the export."))
            lines = (tidy(text, LOCATOR_LIMIT) for text in (row.locator, row.attributed_to))
            cited = Citation(source_id, next(lines), tidy(row.quotation, QUOTATION_LIMIT), next(lines), row.inferred)
            says = Says(row.field, value, cited, tidy(row.wording, PARAGRAPH_LIMIT))
        except BadValue as error:
            difference.complain(_("Claim %(id)d was left out. %(why)s") % {"id": row.id, "why": error})
            return None
        # A field that is private there may be public here.
        stricter = row.shown is None and theirs.privacy != Privacy.PUBLIC.value and target.privacy is Privacy.PUBLIC
        return Said(row, says, row.shown is False or stricter)

    def _match(self, difference: Difference, said: dict[str, Said]) -> None:
        """By what was noted last time, since an erasure here may have changed a claim's words, or else by its words."""
        ours = self.ours[difference.id]
        in_order = sorted(ours.values(), key=lambda each: each.state in OPEN)
        by_words = {claim_digest(each.field.key, each.value, each.citation): each for each in in_order}
        for key, each in said.items():
            last = difference.before.claims.get(key)
            same = (ours.get(last.claim) if last else None) or by_words.get(key)
            if same and not (last and last.state == GONE and same.state not in OPEN):
                difference.known.append((same, each))
            else:
                same, difference.new[key] = None, each
            difference.now.claims[key] = Verdict(same.id if same else 0, each.row.state, bool(each.row.shown))

    def _find_gone(self, difference: Difference, said: dict[str, Said]) -> None:
        ours = self.ours[difference.id]
        missing = {key: last for key, last in difference.before.claims.items() if key not in said}
        successors = self._successors(difference) if missing and difference.new else {}
        for key, last in missing.items():
            difference.now.claims[key] = Verdict(last.claim, GONE)
            if last.state == GONE or not (old := ours.get(last.claim)) or old.state not in OPEN:
                continue
            source = self.sources[old.citation.source_id]
            withheld = source.confidential and source.id not in self.terms.stand_ins.values()
            if old.id not in self.theirs or source.retracted_at or (withheld and not self.terms.origin.confidential):
                difference.now.claims[key] = last
            elif (heir := successors.get(key)) and not heir.says.corrects and heir.row.field == old.field.key:
                # The page keeps the old value until a reviewer accepts the new one, as with any correction.
                heir.says = replace(
                    heir.says, corrects=old.id, reason=self.terms.says(archive_gettext("It was corrected there."))
                )
            else:
                difference.gone.append(old.id)

    def _successors(self, difference: Difference) -> dict[str, Said]:
        """By the digest of each claim that was superseded there: the new one that stands in its place."""
        rows, found = {row.id: row for row in difference.incoming.claims}, {}
        new = {each.row.id: each for each in difference.new.values()}
        aside = replace(difference, problems=[])
        for row in (each for each in rows.values() if each.superseded_by and each.record == difference.id):
            last, met = row, set()
            while last.superseded_by in rows and last.id not in met:
                met.add(last.id)
                last = rows[last.superseded_by or 0]
            if last.id in new and (old := self._read(aside, row)):
                found[claim_digest(row.field, old.says.value, old.says.citation)] = new[last.id]
        return found


def _note_decisions(difference: Difference, said: dict[str, Said], state_here: str) -> None:
    incoming, now = difference.incoming, difference.now
    row, done = incoming.row, []
    now.made = difference.before.made or not difference.is_here
    now.into = next((each.into for each in incoming.merges if each.record == difference.id), "")
    now.links = sorted(
        {
            key
            for each in said.values()
            if each.row.link_state == "accepted" and isinstance(where := each.says.value, Where)
            if (key := where.link_key(each.says.citation.source_id))
        }
    )
    # Each record of a person bears all that keeps them out of view, since the records are not yet merged here.
    if row.state == State.WITHDRAWN.value and (state_here != State.WITHDRAWN or difference.before.claims):
        done.append(f"withdrawn {digest(row.withdrawn_at)}")
    done += [f"hold {each.id}" for each in incoming.holds] + [f"wish {each.id}" for each in incoming.wishes]
    done += [f"picture {each.id}" for each in incoming.portraits if each.consent is False]
    done += [f"protected {digest(each.spelling)}" for each in incoming.protected_names]
    done += [f"private {key}" for key, each in said.items() if each.private]
    done += [f"quotation {key}" for key, each in said.items() if each.row.quotation_private]
    now.done = sorted({*difference.before.done, *done})
    if not difference.is_head:
        return
    now.published = row.state == State.PUBLISHED.value
    now.tags = sorted({digest(each.name.lower()) for each in incoming.tags})
    if isinstance(row, PersonRow):
        now.consented = row.consented
        now.apart = sorted(each.other for each in incoming.pairs if each.decision == "different")
        now.pictures = sorted(each.id for each in incoming.portraits if each.consent)
    elif isinstance(row, EventRow):
        now.attributes_responsibility = row.attributes_responsibility
    elif isinstance(row, PlaceRow):
        now.stands_alone = row.stands_alone
        now.exact = next((key for key, each in said.items() if each.row.id == row.exact_claim), "")
