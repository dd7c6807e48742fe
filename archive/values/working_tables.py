"""The tables of a working export. The writer, its schema and codebook, and the reader all come from these.

Other archives read them, so within one FORMAT a column may be added, and none may be renamed or change its meaning.
"""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

FORMAT = 1
ID = r"^[b-df-hj-km-np-tv-xz][2-9b-df-hj-km-np-tv-xz]{9}\Z"
PATH = r"^files/[0-9a-f]{64}(\.[a-z0-9]{1,5})?\Z"
State = Literal["draft", "published", "withdrawn"]


def _is(words: str, **limits: Any) -> Meta:
    return Meta(description=words, **limits)


def _of(table: str, words: str) -> Meta:
    return Meta(description=words, extra={"references": table}, pattern=r"^[a-z0-9]{10}\Z")


_ID = _is("Its permanent id.", pattern=ID)
_STATE = _is("Whether it is a draft, is published, or was taken out of public view.")
_WITHDRAWN = _is("When it was last withdrawn, if it is withdrawn now.", max_length=40)
_BY = "The number of the account. Only an export with confidential material has their names, in `moderators`."


class Row(Struct, omit_defaults=True):
    """An empty cell is a default, which need not fit its column's pattern."""


class PersonRow(Row):
    """One row for each person, with their merged records. The columns after these sum up their standing claims."""

    id: Annotated[str, _ID]
    version: Annotated[str, _is("Lets the archive that made this file tell which cells you have changed.")] = ""
    state: Annotated[State, _STATE] = "draft"
    has_page: Annotated[bool, _is("Whether the public could read of them when this was made.")] = False
    basis: Annotated[str, _is("Why it is right to name them in public.")] = ""
    consented: Annotated[bool, _is("Whether a living person has agreed to be named.")] = False
    withdrawn_at: Annotated[str, _WITHDRAWN] = ""


class EventRow(Row):
    """What happened. Its dates, account and tolls are claims."""

    id: Annotated[str, _ID]
    title: Annotated[str, _is("What it is called.", max_length=300)]
    parent: Annotated[str, _of("events", "The event that it is part of.")] = ""
    state: Annotated[State, _STATE] = "draft"
    leading_scope: Annotated[str, _is("Whom the toll counts that leads its page.")] = ""
    attributes_responsibility: Annotated[bool, _is("Whether its page says who is held responsible.")] = False
    withdrawn_at: Annotated[str, _WITHDRAWN] = ""
    versions: Annotated[str, _is("Its title in other languages, one to a line, each after its code: “es: …”.")] = ""


class PlaceRow(Row):
    """One row for each place, with its merged records. Its name and whereabouts sum up its standing claims."""

    id: Annotated[str, _ID]
    name: Annotated[str, _is("Its leading name.")] = ""
    within: Annotated[str, _is("The id of the place that contains it.")] = ""
    lat: Annotated[float | None, _is("Latitude, in full. The public may be given it only roughly.")] = None
    lon: Annotated[float | None, _is("Longitude, likewise.")] = None
    state: Annotated[State, _STATE] = "draft"
    stands_alone: Annotated[bool, _is("Whether it has a page even while nobody is linked to it.")] = False
    exact_claim: Annotated[int | None, _is("The claim whose coordinates the public may have in full.")] = None
    made_from: Annotated[str, _is("The source from whose wording it was proposed.", max_length=10)] = ""
    name_key: Annotated[str, _is("A hash of that wording.", pattern=r"^[0-9a-f]{16}\Z")] = ""
    withdrawn_at: Annotated[str, _WITHDRAWN] = ""


class SourceRow(Row):
    """Where claims come from."""

    id: Annotated[str, _is("Its permanent id.", pattern=r"^[a-z0-9]{10}\Z")]
    kind: Annotated[str, _is("Such as news, official, testimony, family, list or book.")]
    title: Annotated[str, _is("Its title, or a description.", max_length=500)]
    author: Annotated[str, _is("Empty if not known.", max_length=300)] = ""
    publisher: Annotated[str, _is("Empty if not known.", max_length=300)] = ""
    date: Annotated[str, _is("In EDTF (ISO 8601-2).", max_length=40)] = ""
    url: Annotated[str, _is("Its web address.", max_length=2000)] = ""
    derives_from: Annotated[str, _of("sources", "The source that it repeats. The two count as one.")] = ""
    confidential: Annotated[bool, _is("The public is told only its kind.")] = False
    stands_in: Annotated[bool, _is("It stands for all the confidential sources of its kind, which are left out.")] = (
        False
    )
    retracted_at: Annotated[str, _is("If set, nothing that it says stands.", max_length=40)] = ""
    note: Annotated[str, _is("The moderators' private note.", max_length=5000)] = ""
    list_hashes: Annotated[str, _is("The SHA-256 of each edition that was imported. The files are left out.")] = ""


class ClaimRow(Row):
    """What one source says of one field of a person, an event or a place. Exactly one of those three is set."""

    id: Annotated[int, _is("Its number in the archive that made this file.", ge=1, le=2**62)]
    record: Annotated[str, _is("The record that it was entered on, which may since have been merged.", pattern=ID)]
    field: Annotated[str, _is("A key in `fields`.", max_length=40)]
    source: Annotated[str, _of("sources", "The source that says it.")]
    state: Annotated[
        Literal["proposed", "accepted", "disputed", "superseded", "rejected"],
        _is("Only accepted and disputed claims can be public. Superseded and rejected ones are known to be wrong."),
    ]
    person: Annotated[str, _of("people", "Whom it is about.")] = ""
    event: Annotated[str, _of("events", "The event that it is about.")] = ""
    place: Annotated[str, _of("places", "The place that it is about.")] = ""
    value: Annotated[str, _is("As stored: a date in EDTF, a link as an id. Empty for not known or withheld.")] = ""
    detail: Annotated[str, _is("What qualifies the value, as a JSON object.")] = ""
    words: Annotated[str, _is("The value in English words.")] = ""
    lowest: Annotated[int | None, _is("The least that it can mean: YYYYMMDD for a date, days for an age.")] = None
    highest: Annotated[int | None, _is("The most that it can mean.")] = None
    wording: Annotated[str, _is("As the source wrote it. Never public.")] = ""
    locator: Annotated[str, _is("Where in the source.")] = ""
    quotation: Annotated[str, _is("The source's own words.")] = ""
    attributed_to: Annotated[str, _is("Whom the source attributes it to.")] = ""
    inferred: Annotated[bool, _is("The source implies it, and does not say it outright.")] = False
    shown: Annotated[bool | None, _is("An exception to the field's privacy: false keeps it from the public.")] = None
    quotation_private: Annotated[bool, _is("The quotation must be kept from the public.")] = False
    position: Annotated[int, _is("Orders the values of one field.")] = 0
    means_place: Annotated[str, _is("For the wording of a place: the id of the place that it means.")] = ""
    link_state: Annotated[str, _is("Whether that is proposed, doubtful, accepted or refused.")] = ""
    corrects: Annotated[int | None, _is("The claim that it was entered to replace.")] = None
    superseded_by: Annotated[int | None, _is("The claim that replaced it.")] = None
    reason: Annotated[str, _is("Why it corrects another.")] = ""
    came_through: Annotated[str, _is("The other archive's export by which it came, if it did.")] = ""
    entered_by: Annotated[int | None, _is(_BY)] = None
    entered_at: Annotated[str, _is("In UTC.")] = ""
    reviewed_by: Annotated[int | None, _is(_BY)] = None
    reviewed_at: Annotated[str, _is("In UTC.")] = ""

    @property
    def cites_its_own_source(self) -> bool:
        """Not one that stands in for a confidential source. When that was entered could tell whose word it was."""
        return bool(self.entered_at)

    @property
    def subject(self) -> str:
        return self.person or self.event or self.place


class MergeRow(Row):
    """A record of a person or a place that was found to be the same as another."""

    subject: Annotated[str, _is("The person or place, as `people` or `places` has it.", pattern=ID)]
    record: Annotated[str, _is("The record that was merged.", pattern=ID)]
    into: Annotated[str, _is("The record that it was merged into.", pattern=ID)]


class PairRow(Row):
    """Two people who might be taken for one, and are not merged."""

    subject: Annotated[str, _is("One of them.", pattern=ID)]
    other: Annotated[str, _is("The other.", pattern=ID)]
    decision: Annotated[str, _is("different, unsure, or empty if nobody has decided.")] = ""
    score: Annotated[float | None, _is("How likely the archive's own comparison takes it that they are one.")] = None


class DecisionRow(Row):
    """The history: who did what to which record, when and why."""

    id: Annotated[int, _is("Its number. Later ones have higher numbers.")]
    at: Annotated[str, _is("In UTC.")]
    by: Annotated[int, _is(_BY)]
    action: Annotated[str, _is("Such as accepted, disputed, superseded, rejected, merged, published or withdrawn.")]
    about: Annotated[str, _is("person, event, place or source.")]
    subject: Annotated[str, _is("Its id.")]
    claims: Annotated[str, _is("The claims concerned, with spaces between.")] = ""
    other: Annotated[str, _is("The other record, in a merge or a pair.")] = ""
    reason: Annotated[str, _is("In the moderator's words.")] = ""


class HoldRow(Row):
    """Standing reasons to keep someone out of public view."""

    id: Annotated[int, _is("Its number.")]
    subject: Annotated[str, _of("people", "The person.")]
    reason: Annotated[str, _is("In the moderator's words.")] = ""


class WishRow(Row):
    """What confirmed relatives have asked not to be shown, and the name that they would have lead."""

    id: Annotated[int, _is("Its number.")]
    subject: Annotated[str, _of("people", "The person.")]
    contact: Annotated[int, _is("The relative's number.")]
    matter: Annotated[str, _is("What is refused, such as page, portrait or downloads. Or name.")]
    name: Annotated[str, _is("The name that is to lead.", max_length=300)] = ""


class ContactRow(Row):
    """Confirmed relatives. Only in an export with confidential material."""

    id: Annotated[int, _is("Its number.")]
    subject: Annotated[str, _of("people", "The person.")]
    name: Annotated[str, _is("The relative's name.", max_length=300)]
    relation: Annotated[str, _is("What they are to the person.", max_length=300)]
    reach: Annotated[str, _is("How to reach them.", max_length=500)] = ""


class ModeratorRow(Row):
    """The accounts. Only in an export with confidential material."""

    id: Annotated[int, _is("Its number.")]
    name: Annotated[str, _is("Their name.")]


class ProtectedRow(Row):
    """Names that an event's public material must never show."""

    subject: Annotated[str, _of("events", "The event.")]
    spelling: Annotated[str, _is("The name.", max_length=300)]
    attributed: Annotated[bool, _is("It may stand where the event's page says who is held responsible.")] = False


class TagRow(Row):
    """The tags of people and events."""

    subject: Annotated[str, _is("The person or event.", pattern=ID)]
    name: Annotated[str, _is("The tag.", max_length=100)]
    public: Annotated[bool, _is("Whether readers see it.")] = False
    versions: Annotated[str, _is("The tag in other languages, one to a line, each after its code: “es: …”.")] = ""


class PortraitRow(Row):
    """The pictures whose ids the claims of `portrait` hold."""

    id: Annotated[str, _ID]
    subject: Annotated[str, _of("people", "The person.")]
    path: Annotated[str, _is("The picture as it is shown, named by its SHA-256.", pattern=PATH)]
    original: Annotated[str, _is("The file as it was given.", pattern=PATH)] = ""
    consent: Annotated[bool | None, _is("Whether the family agrees to it. Empty if nobody has said.")] = None


class FileRow(Row):
    """The recordings, pictures and documents of sources."""

    subject: Annotated[str, _of("sources", "The source.")]
    number: Annotated[int, _is("Within its source. Locators name it.", ge=1, le=100_000)]
    kind: Annotated[Literal["audio", "video", "picture", "pages", "document"], _is("What it holds.")]
    path: Annotated[str, _is("The file as it was given, named by its SHA-256.", pattern=PATH)]
    name: Annotated[str, _is("Its own name.", max_length=255)] = ""
    language: Annotated[str, _is("A code such as es.", max_length=40)] = ""
    pages: Annotated[int, _is("How many it has.", ge=0, le=100_000)] = 0
    milliseconds: Annotated[int, _is("How long it plays.", ge=0, le=2**40)] = 0


class TextRow(Row):
    """The texts, transcripts and translations of sources, as they now stand, and the copies that they came from."""

    subject: Annotated[str, _of("sources", "The source.")]
    number: Annotated[int | None, _is("Its file's, even if `files` lacks it. Empty for the source's own text.")] = None
    path: Annotated[str, _is("The text, in UTF-8. A form feed ends each page.", pattern=PATH)] = ""
    times: Annotated[str, _is("JSON: the start and end of each line, in milliseconds.", pattern=PATH)] = ""
    language: Annotated[str, _is("A code such as es.", max_length=40)] = ""
    is_translation: Annotated[bool, _is("Whether it is a translation.")] = False
    machine_pages: Annotated[str, _is("Pages that only a machine has read.", pattern=r"^\d{1,6}( \d{1,6})*\Z")] = ""
    copy: Annotated[str, _is("The saved page or document that it was taken from.", pattern=PATH)] = ""
    name: Annotated[str, _is("That file's own name.", max_length=255)] = ""
    origin: Annotated[str, _is("The web address that it came from.", max_length=2000)] = ""


class CorrectionRow(Row):
    """Dated notes that tell readers that a fact was put right."""

    claim: Annotated[int, _is("The claim that it stands beside.")]
    subject: Annotated[str, _is("The person, event or place.")]
    day: Annotated[str, _is("When it was written.")]
    text: Annotated[str, _is("The note.")]


class ErasedRow(Row):
    """People who were erased. If an earlier export gave you one of them, erase them too."""

    id: Annotated[str, _is("The id that they had.", pattern=ID)]
    at: Annotated[str, _is("When.", max_length=40)] = ""


class FieldRow(Row):
    """The fields that claims can have."""

    about: Annotated[str, _is("person, event or place.")]
    key: Annotated[str, _is("As `claims` gives it.", pattern=r"^[a-z0-9_.-]{1,40}\Z")]
    label: Annotated[str, _is("In words.", max_length=80)]
    type: Annotated[str, _is("The type of its values.")]
    many: Annotated[bool, _is("Whether several values can be true at once.")] = False
    privacy: Annotated[Literal["public", "private", "never"], _is("Whether it is shown, unless a claim differs.")] = (
        "private"
    )
    own: Annotated[bool, _is("The archive added it for itself.")] = False
    versions: Annotated[str, _is("Its label in other languages, one to a line, each after its code: “es: …”.")] = ""


class ListsRow(Row):
    """Which lists name each person: a column of 1 or 0 for each list follows these. It holds no estimate.

    A list counts with those that derive from it. Someone whom no list names has only zeros.
    """

    id: Annotated[str, _of("people", "The person.")]
    named: Annotated[bool, _is("Whether they have a name. Without one they cannot be matched across lists.")] = False
    people: Annotated[int, _is("More than 1 for a record that stands for several unnamed people.")] = 1
    outcome: Annotated[str, _is("What happened to them. This and the next are empty where sources differ.")] = ""
    sex: Annotated[str, _is("female, male or other.")] = ""
    year: Annotated[int | None, _is("Of their death, or else of their disappearance or detention.")] = None
    events: Annotated[str, _is("The ids of their events, with spaces between.")] = ""
    may_be_duplicate: Annotated[bool, _is("They are in an undecided pair. Settle those before you estimate.")] = False
    lists: Annotated[int, _is("How many of the lists name them.")] = 0


TABLES: dict[str, type[Struct]] = {
    "people": PersonRow,
    "claims": ClaimRow,
    "sources": SourceRow,
    "events": EventRow,
    "places": PlaceRow,
    "merges": MergeRow,
    "decisions": DecisionRow,
    "lists": ListsRow,
    "pairs": PairRow,
    "holds": HoldRow,
    "wishes": WishRow,
    "protected_names": ProtectedRow,
    "tags": TagRow,
    "portraits": PortraitRow,
    "files": FileRow,
    "texts": TextRow,
    "corrections": CorrectionRow,
    "erased": ErasedRow,
    "fields": FieldRow,
    "contacts": ContactRow,
    "moderators": ModeratorRow,
}
CONFIDENTIAL_TABLES = ("contacts", "moderators")


class Origin(Struct):
    """Under "memorial" in datapackage.json."""

    format: int
    archive: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
    name: Annotated[str, Meta(max_length=200)]
    last_entry: int  # Of its history. A later export has a higher one.
    made_at: Annotated[str, Meta(max_length=40)]
    confidential: bool = False


# A spreadsheet runs a cell that begins so as a formula. Where it expects semicolons, a cell also begins after each.
_UNSAFE = r"""'*"*[=+\-@\t\r]"""
_TO_GUARD, _GUARDED = re.compile(rf"(?:^|(?<=;))(?={_UNSAFE})"), re.compile(rf"(?:^|(?<=;))'(?={_UNSAFE})")


def guarded(text: str) -> str:
    """With an apostrophe wherever a formula could begin. One that is there already gets another, so none is lost."""
    return _TO_GUARD.sub("'", text) if text and (text[0] in "'\"=+-@\t\r" or ";" in text) else text


def unguarded(text: str) -> str:
    return _GUARDED.sub("", text) if "'" in text else text
