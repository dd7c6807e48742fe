"""What the links and pictures in the memorial's own texts lead to, and whether readers may have that."""

import re
from collections.abc import Collection, Iterable
from urllib.parse import urlsplit

from django.conf import settings

from archive.models import PagePicture, PublicEvent, PublicPerson, PublicPlace, Tombstone
from archive.models.columns import ID_LENGTH
from archive.models.duplicates import heads_of
from archive.models.places import place_groups
from archive.public.build.record_data import load_people
from archive.values.wishes import Matter
from archive.values.words.markdown import PICTURE, Image, targets
from archive.values.words.text import WITHHELD_NAME

# A moderator may paste an address from the desk, or from a page in any language.
_RECORD = re.compile(rf"(?:/admin|/[a-z]{{2}})?/(people|events|places)/([a-z0-9]{{{ID_LENGTH}}})(?:/.*)?")
_OTHER = re.compile(
    r"(?:/[a-z]{2}(?=/))?(/(?:(?:people|events|about|search|write|notices|downloads|book|aloud|screen|pages/[a-z0-9-]+)/)?)"
)
_AT_ANY_HOST = re.compile(rf"/people/([a-z0-9]{{{ID_LENGTH}}})(?:/|$)")


def own_path(address: str) -> str | None:
    """None for an address on another site."""
    parts = urlsplit(address)
    if (parts.scheme or parts.netloc) and parts.netloc != urlsplit(settings.MEMORIAL_URL).netloc:
        return None
    return "/" + parts.path.strip("/") + "/" * bool(parts.path.strip("/"))


def record_at(address: str) -> tuple[str, str] | None:
    """Its folder and id. The site may be reached under several names, so a person's id counts at any host."""
    if (path := own_path(address)) is None:
        found = _AT_ANY_HOST.search(urlsplit(address).path)
        return ("elsewhere", found[1]) if found else None
    return (found[1], found[2]) if (found := _RECORD.fullmatch(path)) else None


def is_linkable(address: str) -> bool:
    if (path := own_path(address)) is None:
        return urlsplit(address).scheme in ("http", "https", "mailto", "tel")
    return bool(_RECORD.fullmatch(path) or (address.startswith(("/", "http")) and _OTHER.fullmatch(path)))


def picture_address(picture_id: str, width: int) -> str:
    return f"/pictures/{picture_id}/{width}.jpg"


class Targets:
    """For some texts, as the public records stand. `pictures_met` and `discreet` tell of what has been asked for."""

    def __init__(self, texts: Iterable[str], slugs: Collection[str]) -> None:
        wanted = [each for text in texts for each in targets(text)]
        ids = {found[1] for kind, address in wanted if kind != "image" and (found := record_at(address))}
        named = [address.removeprefix(PICTURE) for kind, address in wanted if kind == "image"]
        self._slugs, self._pictures = (
            slugs,
            PagePicture.objects.prefetch_related("sizes").in_bulk(named) if named else {},
        )
        ids |= {id_ for each in self._pictures.values() for id_ in each.people.split()}
        self.ids = set(ids)
        self._heads: dict[str, str] = {}
        self._refused: dict[str, set[Matter]] = {}
        self._public: set[tuple[str, str]] = set()
        self._erased: set[str] = set()
        if ids:
            self._heads = heads_of(ids) | {id_: top for top, group in place_groups(ids).items() for id_ in group[1:]}
            self.ids |= set(self._heads.values())
            self._refused = {each.id: each.refused for each in load_people(ids)}
            self._erased = set(Tombstone.objects.filter(id__in=ids).values_list("id", flat=True))
            for folder, model in (("people", PublicPerson), ("events", PublicEvent), ("places", PublicPlace)):
                self._public |= {
                    (folder, id_) for id_ in model.objects.filter(id__in=self.ids).values_list("id", flat=True)
                }
        self.pictures_met: list[str] = []
        self.discreet = False

    def _person(self, id_: str) -> str | None:
        if ("people", head := self._heads.get(id_, id_)) not in self._public:
            return None
        self.discreet |= Matter.SEARCH_ENGINES in self._refused.get(head, ())
        return head

    def link(self, address: str) -> tuple[str, str | None]:
        """The words of a link to a person are nearly always their name, so they go when the person does."""
        if not is_linkable(address):
            return "", None
        folder, id_ = record_at(address) or ("", "")
        is_ours = self._heads.get(id_, id_) in self._refused or id_ in self._erased
        if folder == "people" or (folder == "elsewhere" and is_ours):
            return (f"/people/{head}/", None) if (head := self._person(id_)) else ("", WITHHELD_NAME)
        if (path := own_path(address)) is None:
            return address, None
        if folder:
            head = self._heads.get(id_, id_)
            return f"/{folder}/{head}/" if (folder, head) in self._public else "", None
        found = _OTHER.fullmatch(path)
        assert found
        is_missing = found[1].startswith("/pages/") and found[1].split("/")[2] not in self._slugs
        return "" if is_missing else found[1], None

    def image(self, address: str) -> Image | None:
        if not (picture := self._pictures.get(address.removeprefix(PICTURE))):
            return None
        heads = [self._person(id_) for id_ in picture.people.split()]
        if not all(head and Matter.PORTRAIT not in self._refused[head] for head in heads):
            return None
        self.pictures_met.append(picture.id)
        sizes = sorted((each.width, each.height) for each in picture.sizes.all())
        return Image([(picture_address(picture.id, width), width, height) for width, height in sizes])
