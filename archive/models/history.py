"""Who did what to which record, when and why. An entry holds ids, not names."""

from enum import StrEnum

from django.db import models

from archive.values.subjects import SUBJECT_COLUMNS

from .accounts import User
from .columns import one_subject, where_set
from .events import Event
from .people import Victim
from .places import Place
from .sources import Source


class Action(StrEnum):
    ADDED = "added"
    EDITED = "edited"
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    DISPUTED = "disputed"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    REOPENED = "reopened"
    SHOWN = "shown"
    HIDDEN = "hidden"
    QUOTATION_SHOWN = "quotation-shown"
    QUOTATION_HIDDEN = "quotation-hidden"
    MOVED = "moved"
    TAGGED = "tagged"
    UNTAGGED = "untagged"
    NOTED = "noted"
    BASIS_RECORDED = "basis-recorded"
    CONSENT_RECORDED = "consent-recorded"
    CONSENT_ENDED = "consent-ended"
    PORTRAIT_CONSENT_RECORDED = "portrait-consent-recorded"
    PORTRAIT_CONSENT_ENDED = "portrait-consent-ended"
    WAIT_PASSED = "wait-passed"
    HELD = "held"
    HOLD_LIFTED = "hold-lifted"
    PUBLISHED = "published"
    WITHDRAWN = "withdrawn"
    RETRACTED = "retracted"
    REINSTATED = "reinstated"
    COPY_CLEARED = "copy-cleared"
    COPY_KEPT_PRIVATE = "copy-kept-private"
    TEXT_ADDED = "text-added"
    FILE_ADDED = "file-added"
    FILE_SET_ASIDE = "file-set-aside"
    FILE_BROUGHT_BACK = "file-brought-back"
    EXCERPT_CLEARED = "excerpt-cleared"
    EXCERPT_ENDED = "excerpt-ended"
    EXCERPT_REWORDED = "excerpt-reworded"
    CAPTURED = "captured"
    LINK_DIED = "link-died"
    LINK_WORKS = "link-works"
    NAME_PROTECTED = "name-protected"
    PROTECTION_ENDED = "protection-ended"
    MENTION_DECIDED = "mention-decided"
    WORDING_LINKED = "wording-linked"
    WORDING_UNLINKED = "wording-unlinked"
    SPOT_SHOWN = "spot-shown"
    SPOT_ROUNDED = "spot-rounded"
    PLACE_SETTLED = "place-settled"
    TOLL_CHOSEN = "toll-chosen"
    IMPORTED = "imported"
    IMPORT_UNDONE = "import-undone"
    EDITED_IN_BULK = "edited-in-bulk"
    RESTORED = "restored"
    EXPORTED = "exported"
    QUESTION_ASKED = "question-asked"
    QUESTION_CLOSED = "question-closed"
    QUESTION_REOPENED = "question-reopened"
    PAGE_WRITTEN = "page-written"
    PAGE_PUBLISHED = "page-published"
    PAGE_CHANGE_REJECTED = "page-change-rejected"
    PAGE_WITHDRAWN = "page-withdrawn"
    MENU_ORDERED = "menu-ordered"
    SETTINGS_CHANGED = "settings-changed"
    FIELD_CHANGED = "field-changed"
    TAG_CHANGED = "tag-changed"
    ATTRIBUTION_CHANGED = "attribution-changed"
    CORRECTION_PUBLISHED = "correction-published"
    CORRECTION_REMOVED = "correction-removed"
    CONTACT_ADDED = "contact-added"
    CONTACT_CHANGED = "contact-changed"
    CONTACT_CONFIRMED = "contact-confirmed"
    CONTACT_REJECTED = "contact-rejected"
    LINK_MADE = "link-made"
    LINK_RENEWED = "link-renewed"
    LINK_REVOKED = "link-revoked"
    WISHED = "wished"
    WISH_GRANTED = "wish-granted"
    WISH_DECLINED = "wish-declined"
    LETTER_DECIDED = "letter-decided"
    LETTERS_CLOSED = "letters-closed"
    LETTERS_OPENED = "letters-opened"
    WORD_LIST_CHANGED = "word-list-changed"
    LOOKALIKE_CLEARED = "lookalike-cleared"
    MERGED = "merged"
    UNMERGED = "unmerged"
    PAIR_DIFFERENT = "pair-different"
    PAIR_UNSURE = "pair-unsure"
    ERASED = "erased"
    ACCOUNT_CHANGED = "account-changed"
    BACKUP_KEY_CHANGED = "backup-key-changed"
    ARCHIVE_OPENED = "archive-opened"
    COPY_ABANDONED = "copy-abandoned"


class HistoryEntry(models.Model):
    at = models.DateTimeField()
    actor = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    action = models.CharField(max_length=30)
    # None of the four is set for a change to the archive as a whole.
    victim = models.ForeignKey(Victim, models.CASCADE, null=True, related_name="history")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="history", db_index=False)
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="history", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="history", db_index=False)
    reason = models.TextField(blank=True)
    # Ids of claims and the like. For an edit, "changes" gives each column's value before and after.
    detail = models.JSONField(null=True)

    class Meta:
        indexes = [
            *(where_set(each, f"history_{each}") for each in ("event", "place", "source")),
            models.Index(fields=["id"], condition=models.Q(action="exported"), name="history_export"),
        ]
        constraints = [one_subject((*SUBJECT_COLUMNS, "source"), "history_has_at_most_one_subject", or_none=True)]

    def __str__(self) -> str:
        return f"History entry {self.pk}"

    @classmethod
    def latest_id(cls) -> int:
        """Marks a moment: whatever is changed later has a higher id."""
        return int(cls.objects.aggregate(last=models.Max("id"))["last"] or 0)
