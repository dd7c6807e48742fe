"""Honour what keeps another archive's records out of view. It binds at once, and nothing here ever shows more.

Of a record that was entered here, the other archive's word only raises a question.
"""

from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _

from archive.curation.claims.reviews import reject
from archive.curation.events.records import withdraw_events
from archive.curation.mentions.protected_names import read_spellings, rebuild_protected
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import record_consent
from archive.curation.places.lent_names import take_back_names
from archive.curation.places.links import unlink_wordings
from archive.curation.places.records import round_spot, withdraw_place
from archive.curation.questions.discussions import ask
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write
from archive.models import (
    Action,
    Claim,
    Event,
    FamilyContact,
    Hold,
    LinkState,
    PlaceLink,
    PortraitImage,
    ProtectedName,
    Standing,
    State,
    Victim,
    Wish,
    WishState,
)
from archive.models.subjects import TABLES
from archive.public.build.record_data import load_people
from archive.values.errors import BadValue, Refused
from archive.values.subjects import About, Subject
from archive.values.types.names import Name
from archive.values.types.wordings import Where
from archive.values.wishes import Matter
from archive.values.words.text import PARAGRAPH_LIMIT, tidy

from .differences import Difference
from .incoming import Terms, digest


class Restrictions:
    def __init__(self, write: Write, terms: Terms, number: int) -> None:
        self.write, self.terms, self.detail = write, terms, {"import": number}

    def honour(self, differences: Sequence[Difference]) -> None:
        """Call it once their claims are written."""
        for each in differences:
            self._hide(each)
            if each.is_ours:
                self._ask_about(each)
                continue
            if any(mark.startswith("withdrawn ") for mark in each.to_do):
                self._withdraw(each)
            self._end_what_was_allowed(each)
            if each.to_do and each.incoming.about is About.PERSON:
                self._hold(each)
                self._wish(each)
                self._refuse_pictures(each)
        self._protect(differences)
        if gone := [id_ for each in differences for id_ in each.gone]:
            reason = self.terms.says(archive_gettext("It no longer stands there, or may no longer leave that archive."))
            reject(self.write.user, Claim.objects.filter(id__in=gone), reason)

    def _log(self, action: Action, of: Difference, reason: str = "", **detail: object) -> None:
        self.write.log(action, Subject(of.incoming.about, of.id), reason=reason, detail=self.detail | detail)

    def _hide(self, difference: Difference) -> None:
        ours = {statement.id for statement, _said in difference.known if difference.is_ours}
        for kind, action, change in (
            ("private", Action.HIDDEN, {"shown": False}),
            ("quotation", Action.QUOTATION_HIDDEN, {"quotation_private": True}),
        ):
            marked = (difference.now.claims.get(key) for key in _marked(difference, kind))
            if ids := [each.claim for each in marked if each and each.claim and each.claim not in ours]:
                Claim.objects.filter(id__in=ids).update(**change)
                self._log(action, difference, claims=ids)
                take_back_names(self.write, ids)

    def _withdraw(self, difference: Difference) -> None:
        about, id_, user = difference.incoming.about, difference.id, self.write.user
        reason = self.terms.says(archive_gettext("Withdrawn there."))
        if difference.now.made and not difference.before.made:
            TABLES[about].records.objects.filter(id=id_).update(state=State.WITHDRAWN)
            self._log(Action.WITHDRAWN, difference, reason)
        elif about is About.PERSON:
            withdraw(user, Victim.objects.filter(id=id_), reason)
        elif about is About.EVENT:
            withdraw_events(user, Event.objects.filter(id=id_), reason)
        else:
            withdraw_place(user, id_, reason)

    def _end_what_was_allowed(self, difference: Difference) -> None:
        before, now, user = difference.before, difference.now, self.write.user
        reason = self.terms.says(archive_gettext("No longer so there."))
        if before.consented and not now.consented and difference.is_head:
            record_consent(user, difference.id, False, reason)
        if before.exact and before.exact != now.exact:
            round_spot(user, difference.id, reason)
        if before.attributes_responsibility and not now.attributes_responsibility:
            Event.objects.filter(id=difference.id).update(attributes_responsibility=False)
            self._log(Action.ATTRIBUTION_CHANGED, difference, reason, on=False)
        if before.links and (ended := set(before.links) - set(now.links)):
            refused = {
                where.link_key(said.says.citation.source_id)
                for _ours, said in difference.known
                if said.row.link_state == LinkState.REFUSED and isinstance(where := said.says.value, Where)
            }
            linked = PlaceLink.objects.filter(key__in=ended & refused).exclude(state=LinkState.REFUSED)
            if keys := list(linked.values_list("key", flat=True)):
                unlink_wordings(user, keys, reason)

    def _hold(self, difference: Difference) -> None:
        for hold in (each for each in difference.incoming.holds if str(each.id) in _marked(difference, "hold")):
            reason = self.terms.says(_printable(hold.reason, PARAGRAPH_LIMIT) or archive_gettext("On hold there."))
            Hold.objects.create(
                victim_id=difference.id, reason=reason, placed_by=self.write.user, placed_at=self.write.now
            )
            self._log(Action.HELD, difference, reason)

    def _wish(self, difference: Difference) -> None:
        """Wishes belong to a contact. Unless the export has them, each is known only as the other archive's."""
        named, contacts = {each.id: each for each in difference.incoming.contacts}, {}
        for wish in (each for each in difference.incoming.wishes if str(each.id) in _marked(difference, "wish")):
            # A wish that this release does not know must not be lost, so it takes the whole page down.
            matter = Matter(wish.matter) if wish.matter in list(Matter) else Matter.PAGE
            try:
                name = Name(wish.name).checked().text if matter is Matter.NAME else ""
            except BadValue:
                continue
            if wish.contact not in contacts:
                known = named.get(wish.contact)
                contacts[wish.contact] = FamilyContact.objects.create(
                    victim_id=difference.id,
                    name=_printable(known.name, 300)
                    if known
                    else archive_gettext("A relative known to another archive"),
                    relation=_printable(known.relation, 300) if known else self.terms.origin.name,
                    reach=_printable(known.reach, 500) if known else "",
                    standing=Standing.CONFIRMED,
                    grounds=self.terms.says(archive_gettext("Confirmed there.")),
                    decided_by=self.write.user,
                    added_at=self.write.now,
                )
            details = {"show": bool(name), "name": name, "made_at": self.write.now}
            contact = contacts[wish.contact]
            made, _new = Wish.objects.get_or_create(details, contact=contact, matter=matter, state=WishState.IN_FORCE)
            self._log(Action.WISHED, difference, contact=contact.pk, wishes=[made.pk])

    def _refuse_pictures(self, difference: Difference) -> None:
        refused = PortraitImage.objects.filter(victim=difference.id, id__in=_marked(difference, "picture"))
        if refused.update(consent=False):
            self._log(Action.PORTRAIT_CONSENT_ENDED, difference, self.terms.says(archive_gettext("Refused there.")))

    def _protect(self, differences: Sequence[Difference]) -> None:
        """Even in an event of this archive's own: a name that is shown by mistake cannot be taken back."""
        spellings = set()
        for difference in (each for each in differences if each.incoming.protected_names):
            standing = ProtectedName.objects.filter(event=difference.id, ended_at=None)
            wanted = _marked(difference, "protected")
            for row in (each for each in difference.incoming.protected_names if digest(each.spelling) in wanted):
                try:
                    (spelling,) = read_spellings(tidy(row.spelling))
                except (Refused, ValueError):
                    difference.complain(_("One of its protected names cannot be read."))
                    continue
                if not standing.filter(spelling=spelling).exists():
                    added = {"added_by": self.write.user, "added_at": self.write.now}
                    attributed = row.attributed and not difference.is_ours
                    ProtectedName.objects.create(
                        event_id=difference.id, spelling=spelling, attributed=attributed, **added
                    )
                    self._log(Action.NAME_PROTECTED, difference)
                    spellings.add(spelling)
        rebuild_protected(self.write, spellings)

    def _ask_about(self, difference: Difference) -> None:
        incoming, kinds = difference.incoming, {mark.partition(" ")[0] for mark in difference.to_do}
        found = [archive_gettext("withdrawn it")] * ("withdrawn" in kinds)
        if kinds & {"hold", "wish", "picture"}:
            (person,) = load_people([difference.id])
            wished = {each.matter for each in incoming.wishes} - {Matter.NAME} - person.refused
            pictures = (person.image_consents.get(id_, False) for id_ in _marked(difference, "picture"))
            found += [archive_gettext("placed a hold")] * ("hold" in kinds and not person.held)
            found += [archive_gettext("recorded a family’s wish to show less")] * bool(
                wished or set(pictures) - {False}
            )
        hidden = (ours for ours, said in difference.known if said.private and ours.shown is not False)
        found += [archive_gettext("made a fact private")] * ("private" in kinds and any(hidden))
        if found and difference.is_head:
            words = archive_gettext(
                "This record is this archive’s own, and the other has %s. Should this one?"
            ) % ", ".join(found)
            ask(self.write.user, incoming.about.value, difference.id, self.terms.says(words))
            difference.complain(words)


def _marked(difference: Difference, kind: str) -> Collection[str]:
    return {mark.partition(" ")[2] for mark in difference.to_do if mark.startswith(f"{kind} ")}


def _printable(text: str, limit: int) -> str:
    """A restriction is never refused for its wording."""
    return "".join(each if each.isprintable() else " " for each in text).strip()[:limit]
