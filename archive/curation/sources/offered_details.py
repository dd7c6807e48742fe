"""What a source's copy says of itself, where that differs from what is recorded, and a moderator's answer to it."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

from archive.curation.transactions import writing
from archive.models import Ability, Source, SourceText, User
from archive.values.errors import BadValue
from archive.values.types.dates import Date

from .records import SourceDetails, edit_source, web_address

DETAILS = ("title", "author", "publisher", "date", "url")


def offered(source: Source) -> dict[str, str]:
    """From the latest copy that nobody has answered for."""
    copies = source.texts.filter(answered=False, file__isnull=False).order_by("-id")
    offers, origin = copies.values_list("offers", "origin").first() or ({}, "")
    try:
        offers = {**offers, "url": "" if source.url else web_address(origin)}
    except BadValue:
        offers = {**offers}
    return {name: offers[name] for name in DETAILS if offers.get(name) and offers[name] != getattr(source, name)}


def answer(user: User, source_id: str, offers: dict[str, str], taken: Collection[str]) -> None:
    """Record those of the offers that are taken, and offer the rest no more."""
    with writing(user, Ability.PROPOSE):
        source = Source.all_visible_to(user).get(id=source_id)
        details: dict[str, Any] = {each.name: getattr(source, each.name) for each in fields(SourceDetails)}
        details |= {name: offers[name] for name in taken}
        details["date"] = Date.parse(details["date"]) if details["date"] else None
        edit_source(user, source_id, SourceDetails(**details))
        SourceText.objects.filter(source=source).update(answered=True)
