"""Add a portrait, record whether the family agrees to it, and hand a moderator its original."""

import hashlib
import io
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says, propose
from archive.curation.transactions import need_reason, require, writing
from archive.models import Ability, Action, Claim, PortraitImage, PortraitSize, Source, User
from archive.models.duplicates import group_of
from archive.preservation.files import stored_files
from archive.preservation.images.uploads import Picture
from archive.values.errors import Refused
from archive.values.facts import OPEN, Citation
from archive.values.subjects import Subject
from archive.values.types.portraits import Caption, Portrait, Size


def add_portrait(user: User, person_id: str, picture: Picture, caption: Caption, citation: Citation) -> int:
    """Propose a portrait, and return its claim's id. The same file, framed alike, is one image with one more claim.

    Read the picture beforehand: that is slow, and the archive is locked here.
    """
    digest, theirs = hashlib.sha256(picture.original).hexdigest(), _images_of(person_id)
    with writing(user, Ability.PROPOSE):
        largest = hashlib.sha256([*picture.sizes.values()][-1]).hexdigest()
        known = theirs.filter(original=digest, sizes__file=largest).first()
        # A family that has refused every picture, or this one otherwise framed, is not made to refuse again.
        refused = set(theirs.values_list("consent", flat=True)) == {False} or theirs.filter(
            original=digest, consent=False
        )
        image = known or PortraitImage(
            victim_id=person_id, extension=picture.extension, consent=False if refused else None
        )
        sizes = _sizes_of(known) if known else tuple(picture.sizes)
        says = Says("portrait", Portrait(image.id, sizes, caption), citation)
        # The claim comes first, so that one which is refused leaves no files behind.
        (claim_id,) = propose(user, [(Subject.person(image.victim_id), says)])
        image.original = stored_files.store(io.BytesIO(picture.original), user)
        if not known:
            _store(user, image, picture)
    return claim_id


def largest_size(image_id: str) -> bytes:
    return stored_files.read_stored(PortraitSize.objects.filter(image=image_id).latest("width").file)


def reframe(user: User, portrait: Portrait, picture: Picture) -> Portrait:
    """A new image, for a correction to cite. `picture` is made from the old one's `largest_size`.

    So it can show nothing that the old one did not, and what the family said of that holds for it.
    """
    with writing(user, Ability.PROPOSE):
        old = PortraitImage.objects.get(id=portrait.image_id)
        image = PortraitImage(
            victim_id=old.victim_id, original=old.original, extension=old.extension, consent=old.consent
        )
        _store(user, image, picture)
    return replace(portrait, image_id=image.id, sizes=tuple(picture.sizes))


def _images_of(person_id: str) -> QuerySet[PortraitImage]:
    return PortraitImage.objects.filter(victim__in=group_of(person_id))


def _store(user: User, image: PortraitImage, picture: Picture) -> None:
    image.save(force_insert=True)
    PortraitSize.objects.bulk_create(
        PortraitSize(image=image, width=width, height=height, file=stored_files.store(io.BytesIO(jpeg), user))
        for (width, height), jpeg in picture.sizes.items()
    )


def _sizes_of(image: PortraitImage) -> tuple[Size, ...]:
    return tuple(Size(*each) for each in image.sizes.order_by("width").values_list("width", "height"))


def claims_of(image: PortraitImage) -> QuerySet[Claim]:
    return Claim.objects.filter(victim=image.victim_id, field="portrait", value=image.id)


def record_portrait_consent(user: User, images: QuerySet[PortraitImage], given: bool, how: str) -> None:
    """Consent is to one picture, and does not pass to the next. It can be ended for several at once."""
    with writing(user, Ability.REVIEW) as write:
        how, chosen = need_reason(how), list(images)
        if given and len(chosen) != 1:
            raise Refused(_("Consent is recorded for one picture at a time."))
        action = Action.PORTRAIT_CONSENT_RECORDED if given else Action.PORTRAIT_CONSENT_ENDED
        if not given:
            # However it is turned or cropped, it is the same picture.
            same = (_images_of(each.victim_id).filter(original=each.original_id).order_by("id") for each in chosen)
            chosen = list(dict.fromkeys(each for images in same for each in images))
        for image in chosen:
            image.consent = given
            image.save(update_fields=["consent"])
            # One claim is enough to tell the history's reader which picture is meant.
            claims = claims_of(image).order_by("-id").values_list("id", flat=True)
            named = claims.filter(state__in=OPEN).first() or claims.first()
            write.log(action, Subject.person(image.victim_id), reason=how, detail={"claims": [named]})


def may_have_original(user: User, image: PortraitImage) -> bool:
    """Its metadata can tell who gave it. Every source ever cited counts, so that citing another does not open it."""
    same = PortraitImage.objects.filter(victim=image.victim_id, original=image.original_id).values_list("id", flat=True)
    claims = Claim.objects.filter(victim=image.victim_id, field="portrait", value__in=list(same))
    return all(each.visible_to(user) for each in Source.objects.filter(id__in=claims.values("source")))


def original_of(user: User, image: PortraitImage) -> bytes:
    require(user, Ability.PROPOSE if may_have_original(user, image) else Ability.SEE_CONFIDENTIAL)
    return stored_files.read_stored(image.original)
