"""The tables, one file to a subject. Only `archive.curation` writes to them."""

from .accounts import Ability, AccountLink, RecoveryCode, Role, User, WrongTries
from .arrivals import Arrival
from .backups import Chore, CopyStatus, TakeDown, Upkeep
from .claims import Claim
from .corrections import Correction, PublicCorrection
from .duplicates import Decision, Merge, Pair
from .erasure import PendingErasure, Tombstone, TombstoneHash
from .events import Event
from .families import (
    FamilyContact,
    Letter,
    LetterKind,
    LetterState,
    MailFailure,
    Notice,
    Sending,
    Standing,
    Wish,
    WishState,
)
from .files import StoredFile
from .history import Action, HistoryEntry
from .imports import Import, ImportProblem, ImportRow, Upload
from .labels import LabelSound, LabelTerm, LabelWord, PersonLabel
from .media import PortraitImage, PortraitSize
from .mentions import (
    ErasureDoubt,
    IndexedText,
    KnownName,
    Mention,
    MentionAnswer,
    ProtectedName,
    TakenDownName,
    TextAnchor,
    WithheldSetting,
)
from .pages import Page, PageDependency, PagePicture, PagePictureSize, PageVersion, PublicPage
from .people import Basis, BulkItem, BulkReview, Hold, Tag, TaggedEvent, TaggedVictim, Victim
from .places import LinkState, Place, PlaceLabel, PlaceLink
from .public import (
    Gone,
    PublicCitation,
    PublicEvent,
    PublicGroup,
    PublicListing,
    PublicPart,
    PublicPerson,
    PublicPlace,
    PublicSound,
    PublicSource,
    PublicTally,
    PublicTerm,
    PublicWord,
)
from .questions import Question, Reply
from .revision import Revision
from .selections import SavedView, Selected, Selection
from .site import ArchiveSettings, OwnField
from .source_files import Excerpt, FileKind, SourceFile, SourcePage, Trouble
from .source_index import DismissedSource, SearchedText, TextSound, TextWord
from .sources import Failure, ImportedReference, Source, SourceKind, SourceLink, SourceText
from .states import State
