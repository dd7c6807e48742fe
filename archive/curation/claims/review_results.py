"""What a review did, and what it had to leave and why."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _


@dataclass(slots=True)
class Reviewed:
    changed: int = 0
    in_conflict: int = 0  # Sources disagree, and a reviewer must choose.
    own: int = 0  # For another reviewer: this one entered them, or may not see their source.
    corrected: int = 0  # A correction of each waits, and must be decided first.
    impossible: int = 0  # With them, the person's dates could not all be true.
    # After `accept`: the same for each person or event of whom anything was left.
    left: dict[str, "Reviewed"] = field(default_factory=dict, compare=False)

    def add(self, other: "Reviewed", subject_id: str) -> None:
        self.changed += other.changed
        self.in_conflict += other.in_conflict
        self.own += other.own
        self.corrected += other.corrected
        self.impossible += other.impossible
        if other.in_conflict or other.own or other.corrected or other.impossible:
            self.left[subject_id] = other

    def why_left(self) -> str:
        reasons = (
            (self.in_conflict, _("Sources disagree, or a correction is proposed. Choose on the person’s own record.")),
            (self.own, _("Another moderator must review this: you entered it, or its source is confidential.")),
            (self.corrected, _("What has a correction waiting is not accepted: decide on the correction.")),
            (self.impossible, _("A date was not accepted, because it cannot be true together with another of theirs.")),
        )
        return " ".join(words for count, words in reasons if count)
