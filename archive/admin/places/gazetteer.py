"""Offer coordinates and larger places from the gazetteer, for one place or for a screenful of those that lack them."""

from dataclasses import dataclass
from urllib.parse import urlencode

import msgspec
from babel import Locale
from django import forms
from django.core import signing
from django.db.models import Q
from django.http import HttpResponse
from django.utils.functional import SimpleLazyObject
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from archive.admin.claims.entry import saved_words
from archive.admin.shared.inputs import form_of
from archive.admin.shared.pickers import place_labels
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.places.gazetteer import offers_for, take_offers
from archive.matching.gazetteer import Offer, country_codes
from archive.models import Ability, PlaceLabel, State
from archive.values.errors import Refused
from archive.values.words.text import fold

from .settling import distance_words

PLACES_AT_ONCE = 60
_SALT = "gazetteer"


@dataclass(frozen=True, slots=True)
class Choice:
    offer: Offer
    signed: str  # The form carries the offer, so that saving need not read the gazetteer again.
    apart: str
    ticked: bool


def _chosen(request: DeskRequest) -> list[tuple[str, Offer]]:
    try:
        given = [
            signing.loads(str(text), salt=_SALT)
            for key, text in request.POST.items()
            if key.startswith("offer-") and text
        ]
    except signing.BadSignature:
        raise Refused(_("This screen is out of date. Open it again.")) from None
    return msgspec.convert(given, list[tuple[str, Offer]])


def _countries() -> dict[str, str]:
    """The gazetteer's name for each, and the moderator's."""
    own = Locale(get_language() or "en").territories
    names = {name: own[code] for name, code in country_codes().items() if code in own}  # Two no longer exist.
    return dict(sorted(names.items(), key=lambda each: fold(each[1])))


def _choices(labels: list[PlaceLabel], country: str) -> list[tuple[str, str, list[Choice]]]:
    names = place_labels([each.pk for each in labels])

    def choice(place_id: str, offer: Offer, at: int) -> Choice:
        signed = signing.dumps(msgspec.to_builtins([place_id, offer]), salt=_SALT)
        return Choice(offer, signed, distance_words(offer.metres), offer.likely and not at)

    return [
        (label.pk, names[label.pk], [choice(label.pk, each, at) for at, each in enumerate(found)])
        for label, found in zip(labels, offers_for(labels, country), strict=True)
        if found
    ]


@admin_view(Ability.PROPOSE)
def offers(request: DeskRequest) -> HttpResponse:
    countries, one = _countries(), request.GET.get("place", "")[:10]
    country = wanted if (wanted := request.GET.get("country", "")) in countries else ""
    lacking = PlaceLabel.objects.filter(Q(spot="") | Q(within=""), place__merged_into=None).exclude(
        place__state=State.WITHDRAWN
    )
    lacking = lacking.filter(place=one) if one else lacking.filter(place__gt=request.GET.get("after", "")[:10])
    labels = list(lacking.order_by("place_id")[:PLACES_AT_ONCE])
    more = len(labels) == PLACES_AT_ONCE and f"{request.path}?{urlencode({'country': country, 'after': labels[-1].pk})}"
    back = address("place", one) if one and one.isalnum() else address("places")

    def save(_form: forms.Form) -> HttpResponse:
        chosen = _chosen(request)
        return done(
            request,
            saved_words(take_offers(request.user, chosen)) if chosen else _("Nothing was chosen."),
            more or back,
        )

    context = {
        "title": _("From the gazetteer"),
        "back": back,
        "one": one,
        "countries": countries,
        "country": country,
        "asked": len(labels),
        "places": SimpleLazyObject(lambda: _choices(labels, country)),
        "next": more,
    }
    return form_screen(request, bound(request, form_of()), save, context, "places/gazetteer")
