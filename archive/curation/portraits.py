"""Add a portrait, record whether the family agrees to it, and hand a moderator its original."""

import hashlib
import io

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.models import Ability, Action, Claim, PortraitImage, PortraitSize, Source, User
from archive.models.merges import group_of
from archive.preservation import files
from archive.preservation.images import Picture
from archive.values.errors import Refused
from archive.values.portraits import Caption, Portrait, Size
from archive.values.settling import OPEN, Citation

from .recording import Says, propose
from .writing import Subject, need_reason, require, writing


def add_portrait(user: User, person_id: str, picture: Picture, caption: Caption, citation: Citation) -> int:
    """Propose a portrait, and return its claim's id. The same file given again is the same image, with one more claim.

    Read the picture beforehand: that is slow, and the archive is locked here.
    """
    digest = hashlib.sha256(picture.original).hexdigest()
    with writing(user, Ability.PROPOSE):
        known = PortraitImage.objects.filter(victim__in=group_of(person_id), original=digest).first()
        # A family that has refused every picture is not made to refuse the next one too.
        answers = set(PortraitImage.objects.filter(victim__in=group_of(person_id)).values_list("consent", flat=True))
        consent = False if answers == {False} else None
        image = known or PortraitImage(victim_id=person_id, extension=picture.extension, consent=consent)
        sizes = _sizes_of(known) if known else tuple(picture.sizes)
        says = Says("portrait", Portrait(image.id, sizes, caption), citation)
        # The claim comes first, so that one which is refused leaves no files behind.
        (claim_id,) = propose(user, [(Subject.person(image.victim_id), says)])
        image.original = files.store(io.BytesIO(picture.original), user)
        if not known:
            image.save(force_insert=True)
            PortraitSize.objects.bulk_create(
                PortraitSize(image=image, width=width, height=height, file=files.store(io.BytesIO(jpeg), user))
                for (width, height), jpeg in picture.sizes.items()
            )
    return claim_id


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
        for image in chosen:
            image.consent = given
            image.save(update_fields=["consent"])
            # One claim is enough to tell the history's reader which picture is meant.
            claims = claims_of(image).order_by("-id").values_list("id", flat=True)
            named = claims.filter(state__in=OPEN).first() or claims.first()
            write.log(action, Subject.person(image.victim_id), reason=how, detail={"claims": [named]})


def may_have_original(user: User, image: PortraitImage) -> bool:
    """Its metadata can tell who gave it. Every source ever cited counts, so that citing another does not open it."""
    return all(each.visible_to(user) for each in Source.objects.filter(id__in=claims_of(image).values("source")))


def original_of(user: User, image: PortraitImage) -> bytes:
    require(user, Ability.PROPOSE if may_have_original(user, image) else Ability.SEE_CONFIDENTIAL)
    return files.read_stored(image.original)
