"""The tables, one file to a concept. Only `archive.curation` writes to them."""

from .account_links import AccountLink
from .accounts import Ability, Role, User
from .bulk_reviews import BulkItem, BulkReview
from .claims import Claim
from .corrections import Correction, PublicCorrection
from .events import Event
from .families import FamilyContact, Standing, Wish, WishState
from .files import StoredFile
from .history import Action, HistoryEntry
from .imports import Import, ImportProblem, ImportRow, Upload
from .labels import LabelSound, LabelWord, PersonLabel
from .letters import Letter, LetterKind, LetterState, Notice, Sending
from .listings import PublicListing
from .mentions import ErasureDoubt, IndexedText, KnownName, Mention, MentionAnswer, TextAnchor, WithheldSetting
from .merges import Decision, Merge, Pair
from .own_fields import OwnField
from .portraits import PortraitImage, PortraitSize
from .protected_names import ProtectedName
from .public import Gone, PublicCitation, PublicEvent, PublicPart, PublicPerson, PublicSound, PublicSource, PublicWord
from .revision import Revision
from .settings import ArchiveSettings
from .signing_in import RecoveryCode, WrongTries
from .source_links import Failure, SourceLink
from .source_texts import SourceText
from .sources import Source, SourceKind
from .states import State
from .tags import Tag, TaggedEvent, TaggedVictim
from .take_downs import TakeDown
from .tallies import PublicGroup, PublicTally
from .tombstones import Tombstone, TombstoneHash
from .upkeep import Chore, Upkeep
from .victims import Basis, Hold, Victim

__all__ = [
    "Ability",
    "AccountLink",
    "Action",
    "ArchiveSettings",
    "Basis",
    "BulkItem",
    "BulkReview",
    "Chore",
    "Claim",
    "Correction",
    "Decision",
    "ErasureDoubt",
    "Event",
    "Failure",
    "FamilyContact",
    "Gone",
    "HistoryEntry",
    "Hold",
    "Import",
    "ImportProblem",
    "ImportRow",
    "IndexedText",
    "KnownName",
    "LabelSound",
    "LabelWord",
    "Letter",
    "LetterKind",
    "LetterState",
    "Mention",
    "MentionAnswer",
    "Merge",
    "Notice",
    "OwnField",
    "Pair",
    "PersonLabel",
    "PortraitImage",
    "PortraitSize",
    "ProtectedName",
    "PublicCitation",
    "PublicCorrection",
    "PublicEvent",
    "PublicGroup",
    "PublicListing",
    "PublicPart",
    "PublicPerson",
    "PublicSound",
    "PublicSource",
    "PublicTally",
    "PublicWord",
    "RecoveryCode",
    "Revision",
    "Role",
    "Sending",
    "Source",
    "SourceKind",
    "SourceLink",
    "SourceText",
    "Standing",
    "State",
    "StoredFile",
    "Tag",
    "TaggedEvent",
    "TaggedVictim",
    "TakeDown",
    "TextAnchor",
    "Tombstone",
    "TombstoneHash",
    "Upkeep",
    "Upload",
    "User",
    "Victim",
    "Wish",
    "WishState",
    "WithheldSetting",
    "WrongTries",
]
