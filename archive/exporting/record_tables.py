"""The working export's tables of people, events and places, a batch at a time."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from django.db.models import Q

from archive.curation.people.standing_claims import Claims, leading
from archive.db.bulk import id_list
from archive.models import (
    Action,
    Correction,
    Decision,
    Event,
    FamilyContact,
    Hold,
    Merge,
    OwnField,
    Pair,
    Place,
    PortraitImage,
    ProtectedName,
    Standing,
    State,
    Tag,
    Wish,
    WishState,
)
from archive.models.subjects import TABLES
from archive.public.build.record_data import EventData, PersonData, PlaceData
from archive.public.build.rules import why_no_page
from archive.public.build.subjects import BUILDERS
from archive.values.subjects import About
from archive.values.text_versions import as_cell, current
from archive.values.types.coordinates import Coordinates
from archive.values.types.texts import Paragraph
from archive.values.wishes import Matter
from archive.values.working_tables import (
    ContactRow,
    CorrectionRow,
    EventRow,
    HoldRow,
    MergeRow,
    PairRow,
    PersonRow,
    PlaceRow,
    PortraitRow,
    ProtectedRow,
    TagRow,
    WishRow,
)
from archive.values.working_tables import State as StateWord

from .cells import cells_of, column_labels, header_of, version_of
from .disclosure import Disclosed, Disclosure, records_of
from .list_overlap import Lists
from .packages import Column, Package

_LONGEST_CELL = 30_000


class RecordTables:
    def __init__(self, disclosure: Disclosure) -> None:
        self.disclosure, self._told = disclosure, disclosure.unanswered.masked_text
        self.lists = Lists(disclosure.stand_ins, self._told)
        self.sources_used: set[str] = set()  # Of those that stand in for confidential ones.
        self.claims_left_out = 0
        fields = {disclosure.key_of(key): each for key, each in OwnField.registry().of(About.PERSON).items()}
        labels = column_labels({key: each for key, each in fields.items() if each.kind is not Paragraph})
        labels = {key: self._told(str(label)) for key, label in labels.items()}
        self._keys = list(labels)
        self.columns: dict[str, Sequence[Column]] = {
            "people": [
                {"name": header_of(key, fields), "type": "string", "description": f"{label}. Values are parted by |."}
                for key, label in labels.items()
            ],
            "lists": self.lists.columns,
        }

    def add(self, package: Package, about: About, ids: Collection[str]) -> None:
        """`ids` are of records that are not merged into others."""
        found = self.disclosure.of(BUILDERS[about].load(ids))
        by_record = {id_: each for each in found for id_ in records_of(each.data)}
        for each in found:
            self.claims_left_out += each.left_out
            for _statement, row in each.claims:
                package.add("claims", row)
                if not row.cites_its_own_source:
                    self.sources_used.add(row.source)
            for decision in each.decisions:
                package.add("decisions", decision)
            going = {row.id for _statement, row in each.claims} if each.data.notes else ()
            for note in (one for one in each.data.notes if one.settled in going):
                text = (self.disclosure.unanswered.masked(Correction, note.id) or note).text
                package.add("corrections", CorrectionRow(note.settled, each.data.id, note.day.isoformat(), text))
        if tagged := TABLES[about].tagged:
            links = tagged.objects.filter(content_object__in=id_list(by_record))
            rows = links.values_list("content_object", "tag", "tag__name", "tag__public", "tag__versions")
            tags = {
                (by_record[id_].data.id, name, public, as_cell(current(versions, "name", name)))
                for id_, tag_id, name, public, versions in rows
                if not self.disclosure.unanswered.masked(Tag, tag_id)
            }
            for tag in sorted(tags):
                package.add("tags", TagRow(*tag))
        {About.PERSON: self._add_people, About.EVENT: self._add_events, About.PLACE: self._add_places}[about](
            package, found, by_record
        )

    def _add_people(self, package: Package, found: Sequence[Disclosed], by_record: dict[str, Disclosed]) -> None:
        people = {each.data.id: _standing(each) for each in found}
        cells, doubtful = cells_of(people, self._keys, self._told), _add_pairs(package, list(people))
        for each in found:
            person = each.data
            assert isinstance(person, PersonData)
            own = cells[person.id]
            row = PersonRow(person.id, version_of(person.id, own), _state(each), not why_no_page(person), person.basis)
            row.consented, row.withdrawn_at = person.consented, _withdrawn_at(each)
            package.add("people", row, [text[:_LONGEST_CELL] for text in own.values()])
            rows = [one for _statement, one in each.claims]
            package.add("lists", *self.lists.row(person.id, rows, people[person.id], doubtful=person.id in doubtful))
        records = id_list(by_record)
        for merge in Merge.objects.filter(victim__in=records).order_by("last_entry", "victim"):
            package.add("merges", MergeRow(merge.head_id, merge.victim_id, merge.into_id))
        for hold in Hold.objects.filter(victim__in=records, lifted_at=None).order_by("id"):
            whose = by_record[hold.victim_id]
            reason = (self.disclosure.unanswered.masked(Hold, hold.pk) or hold).reason
            package.add("holds", HoldRow(hold.pk, whose.data.id, whose.without_contacts(reason)))
        self._add_families(package, by_record)
        _add_portraits(package, by_record)

    def _add_families(self, package: Package, by_record: dict[str, Disclosed]) -> None:
        contacts = FamilyContact.objects.filter(victim__in=id_list(by_record), standing=Standing.CONFIRMED)
        wishes = Wish.objects.filter(
            Q(show=False) | Q(matter=Matter.NAME), contact__in=contacts, state=WishState.IN_FORCE
        )
        for wish in wishes.select_related("contact").order_by("id"):
            person_id = by_record[wish.contact.victim_id].data.id
            package.add("wishes", WishRow(wish.pk, person_id, wish.contact_id, wish.matter, wish.name))
        for each in contacts.order_by("id") if self.disclosure.confidential else ():
            name, relation = self._told(each.name), self._told(each.relation)
            package.add("contacts", ContactRow(each.pk, by_record[each.victim_id].data.id, name, relation, each.reach))

    def _add_events(self, package: Package, found: Sequence[Disclosed], by_record: dict[str, Disclosed]) -> None:
        for each in found:
            event = each.data
            assert isinstance(event, EventData)
            row = EventRow(event.id, event.title, event.parent_id or "", _state(each), self._told(event.leading_scope))
            row.attributes_responsibility, row.withdrawn_at = event.attributes_responsibility, _withdrawn_at(each)
            row.versions = as_cell(event.titles)
            if masked := self.disclosure.unanswered.masked(Event, event.id):
                row.title, row.versions = masked.title, ""
            package.add("events", row)
        for name in ProtectedName.objects.filter(event__in=list(by_record), ended_at=None).order_by("id"):
            package.add("protected_names", ProtectedRow(name.event_id, name.spelling, name.attributed))

    def _add_places(self, package: Package, found: Sequence[Disclosed], by_record: dict[str, Disclosed]) -> None:
        stored = Place.objects.in_bulk(list(by_record))
        for each in found:
            place = each.data
            assert isinstance(place, PlaceData)
            first = {key: leading(said)[0].value for key, said in _standing(each).by_field.items()}
            row = PlaceRow(place.id, state=_state(each), stands_alone=place.stands_alone)
            row.name, row.within = (first[key].store().text if key in first else "" for key in ("name", "within"))
            if isinstance(spot := first.get("coordinates"), Coordinates):
                row.lat, row.lon = spot.spot
            row.exact_claim, row.withdrawn_at = place.exact_claim, _withdrawn_at(each)
            if (own := stored[place.id]).made_from not in self.disclosure.stand_ins:
                row.made_from, row.name_key = own.made_from, own.name_key
            package.add("places", row)
            for id_ in place.merged:
                package.add("merges", MergeRow(place.id, id_, str(stored[id_].merged_into_id)))


def _standing(each: Disclosed) -> Claims:
    claims = Claims()
    for statement, row in sorted(each.claims, key=lambda pair: (pair[1].position, pair[1].id)):
        if statement.stands:
            told = statement if row.cites_its_own_source else replace(statement, value=statement.value.for_readers())
            claims.by_field[row.field].append(told)
    return claims


def _state(each: Disclosed) -> StateWord:
    return str(each.data.state)  # type: ignore[return-value]


def _withdrawn_at(each: Disclosed) -> str:
    times = (row.at for row in each.decisions if row.action == Action.WITHDRAWN)
    return max(times, default="") if each.data.state == State.WITHDRAWN else ""


def _add_pairs(package: Package, ids: Sequence[str]) -> set[str]:
    """Each pair is added with its first person. Returns those who are in an undecided one."""
    pairs, ours, doubtful = Pair.apart().filter(Q(a__in=id_list(ids)) | Q(b__in=id_list(ids))), set(ids), set[str]()
    for first, second, decision, score in sorted(pairs.values_list("a", "b", "decision", "score")):
        if decision != Decision.DIFFERENT:
            doubtful.update((first, second))
        if first in ours:
            told = decision if decision in (Decision.DIFFERENT, Decision.UNSURE) else ""
            package.add("pairs", PairRow(first, second, told, round(score, 4)))
    return doubtful


def _add_portraits(package: Package, by_record: dict[str, Disclosed]) -> None:
    images = PortraitImage.objects.filter(victim__in=id_list(by_record)).prefetch_related("sizes").order_by("id")
    for image in images:
        whose = by_record[image.victim_id]
        assert isinstance(whose.data, PersonData)
        if not any(row.field == "portrait" and row.value == image.id for _statement, row in whose.claims):
            continue
        largest = max(image.sizes.all(), key=lambda each: each.width)
        row = PortraitRow(image.id, whose.data.id, package.add_stored(largest.file_id, "portrait.jpg"))
        row.consent = whose.data.image_consents[image.id]
        # An original's metadata can tell who gave it.
        told = {one.id for _statement, one in whose.claims if one.cites_its_own_source}
        if all(each.id in told for each in whose.data.by_id().values() if each.field.key == "portrait"):
            row.original = package.add_stored(image.original_id, f"original.{image.extension.lstrip('.')}")
        package.add("portraits", row)
