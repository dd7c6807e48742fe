"""A portrait as a claim states it: which image, in what sizes, and the words that go with it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from django.utils.translation import gettext as _

from archive.values.errors import BadValue
from archive.values.words.text import LINE_LIMIT, language_tag, required, tidy

from .base import Detail, Stored, Value, stored

# A moderator's answer to whether the picture is a child's. It is empty where they were not asked.
CHILD, ADULT = "child", "adult"


class Size(NamedTuple):
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Caption:
    """What a moderator says of a picture, and can correct without uploading it again."""

    alt: str
    credit: str
    rights: str
    language: str = ""
    shows: str = ""  # CHILD or ADULT. Never public.
    words: str = ""  # What readers see beneath it: who, where and when.

    def checked(self) -> Self:
        if self.shows not in ("", CHILD, ADULT):
            raise BadValue(_("Say whether the picture is of a child or of an adult."))
        return replace(
            self,
            alt=required(self.alt, LINE_LIMIT),
            credit=required(self.credit, LINE_LIMIT),
            rights=required(self.rights, LINE_LIMIT),
            language=language_tag(self.language),
            words=tidy(self.words, LINE_LIMIT),
        )


@dataclass(frozen=True, slots=True)
class Portrait(Value):
    """The image's id is random, so it says nothing of the original. Claims of one image fold into one fact."""

    image_id: str
    sizes: tuple[Size, ...]  # The smallest first.
    caption: Caption
    TYPE = "portrait"
    IS_CODED = IS_LONG = IS_ORDERED = True
    CAN_BE_ABSENT = False
    REFERS_TO = "image"

    @classmethod
    def restore(cls, text: str, detail: Detail) -> Self:
        words = dict(detail)
        sizes = tuple(Size(*map(int, each.split("x"))) for each in words.pop("sizes").split())
        return cls(text, sizes, Caption(**words))

    def store(self) -> Stored:
        said = self.caption
        return stored(
            self.image_id,
            sizes=" ".join(f"{width}x{height}" for width, height in self.sizes),
            alt=said.alt,
            credit=said.credit,
            rights=said.rights,
            language=said.language,
            shows=said.shows,
            words=said.words,
        )

    def checked(self) -> Self:
        if not self.image_id or not self.sizes:
            raise BadValue(_("A portrait needs a picture."))
        return replace(self, caption=self.caption.checked())

    def identity(self) -> Hashable:
        return self.image_id

    def for_readers(self) -> Self:
        said = self.caption
        return replace(self, caption=Caption(said.alt, said.credit, said.rights, said.language, words=said.words))

    def words(self) -> str:
        return f"{self.caption.words or self.caption.alt} ({self.caption.credit}; {self.caption.rights})"
