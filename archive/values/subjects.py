"""What a claim can be about.

A kind of subject has one entry at each layer: here, in `fields.FIELDS`, in `models.subjects.TABLES`, and in
`public.build.subjects.BUILDERS` and `public.documents.DECODERS`. Claims, review, history, tags, take-downs and
rebuilding read those.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class About(StrEnum):
    """Each value is also the name of the subject's page, on the site and at the desk."""

    PERSON = "person"
    EVENT = "event"
    PLACE = "place"

    @property
    def column(self) -> str:
        return column_of(self.value)


def column_of(kind: str) -> str:
    """The column of a claim, a correction or a history entry that points to such a subject, or to a source."""
    return "victim" if kind == "person" else kind


SUBJECTS = tuple(About)  # Going through an enumeration is slow.
SUBJECT_COLUMNS = tuple(each.column for each in SUBJECTS)
_PERSON = About.PERSON
_NOTHING_AROUND = {each: ((None,) * at, (None,) * (len(SUBJECTS) - at - 1)) for at, each in enumerate(SUBJECTS)}


class Subject(NamedTuple):
    about: About
    id: str

    @classmethod
    def person(cls, id_: str) -> "Subject":
        return cls(_PERSON, id_)

    @classmethod
    def event(cls, id_: str) -> "Subject":
        return cls(About.EVENT, id_)

    @classmethod
    def place(cls, id_: str) -> "Subject":
        return cls(About.PLACE, id_)

    @classmethod
    def among(cls, ids: Sequence[str | None]) -> "Subject | None":
        """From the values of `SUBJECT_COLUMNS`."""
        return next((cls(about, id_) for about, id_ in zip(SUBJECTS, ids, strict=True) if id_), None)

    @classmethod
    def of(cls, row: object) -> "Subject":
        """Of a claim or a correction."""
        subject = cls.among([getattr(row, f"{column}_id") for column in SUBJECT_COLUMNS])
        assert subject
        return subject

    @property
    def columns(self) -> tuple[str | None, ...]:
        """The values of `SUBJECT_COLUMNS`."""
        before, after = _NOTHING_AROUND[self.about]
        return (*before, self.id, *after)
