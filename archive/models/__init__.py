"""The tables, one file to a concept. Only `archive.curation` writes to them."""

from .account_links import AccountLink
from .accounts import Ability, Role, User
from .bulk_reviews import BulkItem, BulkReview
from .claims import Claim
from .events import Event
from .files import StoredFile
from .history import Action, HistoryEntry
from .imports import Import, ImportProblem, ImportRow, Upload
from .labels import LabelWord, PersonLabel
from .own_fields import OwnField
from .portraits import PortraitImage, PortraitSize
from .protected_names import ProtectedName
from .public import Gone, PublicCitation, PublicEvent, PublicPart, PublicPerson, PublicSource, PublicWord
from .revision import Revision
from .settings import ArchiveSettings
from .signing_in import RecoveryCode, WrongTries
from .source_texts import SourceText
from .sources import Source, SourceKind
from .states import State
from .tags import Tag, TaggedEvent, TaggedVictim
from .victims import Basis, Hold, Victim

__all__ = [
    "Ability",
    "AccountLink",
    "Action",
    "ArchiveSettings",
    "Basis",
    "BulkItem",
    "BulkReview",
    "Claim",
    "Event",
    "Gone",
    "HistoryEntry",
    "Hold",
    "Import",
    "ImportProblem",
    "ImportRow",
    "LabelWord",
    "OwnField",
    "PersonLabel",
    "PortraitImage",
    "PortraitSize",
    "ProtectedName",
    "PublicCitation",
    "PublicEvent",
    "PublicPart",
    "PublicPerson",
    "PublicSource",
    "PublicWord",
    "RecoveryCode",
    "Revision",
    "Role",
    "Source",
    "SourceKind",
    "SourceText",
    "State",
    "StoredFile",
    "Tag",
    "TaggedEvent",
    "TaggedVictim",
    "Upload",
    "User",
    "Victim",
    "WrongTries",
]
