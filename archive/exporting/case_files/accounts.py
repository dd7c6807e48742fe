"""Gather the account of one person: each fact with its sources and disputes, the decisions, and what is left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from archive.curation.people.standing_claims import leading
from archive.exporting.cells import tags_of
from archive.exporting.disclosure import Disclosure, records_of
from archive.matching.mentions.kin import is_a_description
from archive.models import (
    Basis,
    Event,
    FamilyContact,
    Hold,
    Letter,
    OwnField,
    PersonLabel,
    PlaceLabel,
    PortraitSize,
    Question,
    Source,
    User,
)
from archive.models.duplicates import head_of
from archive.public.build.preview import build_now, describe_person_now
from archive.public.build.record_data import PersonData
from archive.public.build.rules import why_no_page
from archive.public.documents import shared_source_id
from archive.values.facts import REVIEWED, ClaimState, Statement, conflicts
from archive.values.source_kinds import SOURCE_KINDS
from archive.values.subjects import About
from archive.values.types.dates import Date
from archive.values.working_tables import ClaimRow

from .attachments import Attachment, attachments_of
from .other_people import OtherPeople

_STATES = {
    ClaimState.PROPOSED: "Not yet reviewed",
    ClaimState.ACCEPTED: "Accepted",
    ClaimState.DISPUTED: "Disputed",
    ClaimState.SUPERSEDED: "Replaced",
    ClaimState.REJECTED: "Rejected",
}


@dataclass(slots=True)
class Cited:
    number: int
    title: str
    details: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Line:
    id: int
    words: str
    standing: str
    stands: bool
    public: bool
    source: Cited
    quotation: str
    details: list[str]
    picture: Attachment | None


@dataclass(frozen=True, slots=True)
class Section:
    label: str
    summary: str  # How the field stands, where that needs saying.
    lines: list[Line]


class Account:
    """In English, like the working export."""

    def __init__(self, person: PersonData, *, confidential: bool) -> None:
        self.person, self.confidential, self._ids = person, confidential, records_of(person)
        disclosure = Disclosure(confidential=confidential)
        (self._told,), self._unanswered = disclosure.of([person]), disclosure.unanswered
        self._others, self._sources = OtherPeople(person), dict[str, Cited]()
        self.has_page = not why_no_page(person)
        self._public = describe_person_now(person).places() if self.has_page else {}
        self._accounts = User.objects.in_bulk()
        self._pictures: dict[str, Attachment] = {}
        self.sections = list(self._sections())
        self.sources = list(self._sources.values())
        names = [line.words for each in self.sections[:1] if each.label == "Name" for line in each.lines if line.stands]
        label = PersonLabel.objects.get(victim=person.id).name
        self.name = label if label in names else next(iter(names), "A person with no name recorded")
        self.basis = Basis(person.basis).label if person.basis else ""
        self.wishes = sorted(each.label for each in person.refused)
        self.holds = [self._private(each.reason) for each in Hold.objects.filter(victim__in=self._ids, lifted_at=None)]
        self.tags = [self._private(each) for each in tags_of([person.id]).get(person.id, ())]
        told = {row.id for _statement, row in self._told.claims}
        self.notes = [(each.day, self._private(each.text)) for each in person.notes if each.settled in told]
        contacts = FamilyContact.objects.filter(victim__in=self._ids).order_by("id") if confidential else ()
        self.contacts = [self._unanswered.masked(FamilyContact, each.pk) or each for each in contacts]
        self.decisions = [
            (row.at, self._who(row.by), row.action.replace("-", " "), row.claims.split(), self._private(row.reason))
            for row in self._told.decisions
        ]

    @property
    def attachments(self) -> list[Attachment]:
        return [*self._pictures.values(), *(each for source in self.sources for each in source.attachments)]

    def _private(self, text: str) -> str:
        return self._others.without(self._told.without_contacts(text))

    def _who(self, account_id: int) -> str:
        account = self._accounts[account_id]
        return str(account) if self.confidential or account.is_operator else f"Moderator {account_id}"

    def _sections(self) -> Iterable[Section]:
        for key, each in OwnField.registry().of(About.PERSON).items():
            claims = [pair for pair in self._told.claims if pair[0].field.key == key]
            claims.sort(key=lambda pair: (not pair[0].stands, pair[0].position, pair[0].id))
            if claims:
                standing = [statement for statement, _row in claims if statement.stands]
                label = self._unanswered.masked_text(str(each.label))
                yield Section(label, _summary(standing), [self._line(*pair) for pair in claims])

    def _line(self, statement: Statement, row: ClaimRow) -> Line:
        public, kind = statement.id in self._public, statement.field.kind

        def told(text: str) -> str:
            return self._others.without(text if public else self._told.without_contacts(text), public=public)

        wording = row.wording if kind.REFERS_TO != "cohort" else ""  # A list's label may be another family's name.
        meant = PlaceLabel.objects.filter(place=row.means_place).first() if row.link_state == "accepted" else None
        details = [
            row.locator and f"Where: {told(row.locator)}",
            row.attributed_to and f"Attributed to: {told(row.attributed_to)}",
            wording and f"As written: {self._private(wording)}",
            "Inferred, and not stated outright." * row.inferred,
            f"Taken to mean the place: {self._others.without(meant.title, place=True)}" if meant and public else "",
            f"Corrects claim {row.corrects}: {self._private(row.reason)}" if row.corrects else "",
            f"Replaced by claim {row.superseded_by}." if row.superseded_by else "",
            row.came_through and f"Came through: {row.came_through}",
            f"Entered {row.entered_at[:10]} by {self._who(row.entered_by)}." if row.entered_by else "",
            f"Decided {row.reviewed_at[:10]} by {self._who(row.reviewed_by)}." if row.reviewed_by else "",
        ]
        retracted = statement.retracted and statement.state in (*REVIEWED, ClaimState.PROPOSED)
        return Line(
            row.id,
            self._words(statement, row, public),
            "Its source was retracted" if retracted else _STATES[ClaimState(row.state)],
            statement.stands,
            public,
            self._cited(row.source),
            self._private(row.quotation),
            [each for each in details if each],
            self._picture(row.value) if kind.REFERS_TO == "image" else None,
        )

    def _words(self, statement: Statement, row: ClaimRow, public: bool) -> str:
        kind = statement.field.kind
        if kind.REFERS_TO == "event":
            return self._others.without(Event.objects.get(id=row.value).title, public=True)
        if kind.REFERS_TO == "person":
            # A tie that no page shows is private of the other person too.
            found = build_now(head_of(row.value)) if public else None
            names = found[0].names() if found else ()
            self._others.withheld += not names
            return f"{row.words}: {names[0].text if names else 'someone else in the archive'}"
        if kind.REFERS_TO == "cohort":
            return "Together with others in the archive"
        if (kind.IS_CODED and not kind.REFERS_TO) or (row.field == "name" and not is_a_description(row.words)):
            return row.words
        words = row.words if public else self._told.without_contacts(row.words)
        return self._others.without(words, public=public, place=statement.field.type == "where")

    def _picture(self, image_id: str) -> Attachment:
        """As it is shown: the original may have others in it, and tells where it was taken."""
        largest = PortraitSize.objects.filter(image=image_id).latest("width")
        return self._pictures.setdefault(image_id, Attachment("Portrait", largest.file_id, "portrait.jpg"))

    def _cited(self, source_id: str) -> Cited:
        if source_id not in self._sources:
            self._sources[source_id] = self._describe(source_id, len(self._sources) + 1)
        return self._sources[source_id]

    def _describe(self, source_id: str, number: int) -> Cited:
        if not (source := Source.objects.filter(id=source_id).first()):
            kind = next(label for key, label in SOURCE_KINDS.items() if shared_source_id(key) == source_id)
            return Cited(number, "A confidential source held by the archive", [str(kind)])
        title, author, publisher, url = (
            self._others.without(each, public=not source.confidential)
            for each in (source.title, source.author, source.publisher, source.url)
        )
        details = [
            *(source.get_kind_display(), author, publisher, source.date and Date.parse(source.date).words(), url),
            "Confidential" * source.confidential,
            "It repeats another source" * bool(source.derives_from_id),
            f"Retracted {source.retracted_at.date()}" if source.retracted_at else "",
        ]
        files = attachments_of(source, self._ids, self._others, confidential=self.confidential)
        return Cited(number, title, [each for each in details if each], files)

    def left_out(self) -> list[str]:
        """Ask last, when the files have been copied."""
        contacts = 0 if self.confidential else FamilyContact.objects.filter(victim__in=self._ids).count()
        counts = {
            "Claims from confidential sources": self._told.left_out,
            "Details of confidential sources, for claims that the public can read": sum(
                not row.cites_its_own_source for _statement, row in self._told.claims
            ),
            "Family contacts": contacts,
            "Letters from the public, which tell of their senders": Letter.objects.filter(victim__in=self._ids).count(),
            "The moderators’ questions to each other": Question.objects.filter(victim__in=self._ids).count(),
            "Passages from which other people’s names were taken": self._others.withheld,
            "Files and texts, each listed under its source with the reason": sum(
                bool(each.left_out) for each in self.attachments
            ),
            "The originals of portraits": len(self._pictures),
        }
        always = ["Other people’s records, and the moderators’ notes on sources."]
        always += ["The moderators’ names."] * (not self.confidential)
        return [f"{words}: {count:,}." for words, count in counts.items() if count] + always


def _summary(standing: list[Statement]) -> str:
    if any(each.state == ClaimState.DISPUTED for each in standing):
        return "Disputed. The archive has not chosen between the sources."
    if conflicts(standing):
        return "Sources disagree, and no reviewer has yet decided."
    return "" if leading(standing) else "Nothing that was said of this stands."
