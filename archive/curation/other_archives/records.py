"""Write another archive's people, events and places as drafts, with their claims as proposals."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from archive.curation.claims.proposals import propose
from archive.curation.events.records import TITLE_LIMIT
from archive.curation.people.tags import TAG_LIMIT, tag_called
from archive.curation.transactions import Write
from archive.db.bulk import insert
from archive.models import (
    Action,
    Event,
    LinkState,
    Merge,
    Place,
    PlaceLink,
    PortraitImage,
    PortraitSize,
    State,
    Tag,
    Victim,
)
from archive.models.subjects import TABLES
from archive.preservation.files.stored_files import store
from archive.preservation.images.uploads import Picture
from archive.values.errors import BadValue
from archive.values.subjects import About, Subject
from archive.values.text_versions import from_cell
from archive.values.types.portraits import Portrait, Size
from archive.values.types.wordings import Where
from archive.values.words.text import required
from archive.values.working_tables import EventRow, PlaceRow

from .decisions import Decided, note_decided
from .differences import Difference
from .incoming import Incoming, Terms, digest
from .restrictions import Restrictions


def add_empty(write: Write, number: int, about: About, incoming: Sequence[Incoming]) -> None:
    """Events and places come before any claim, since claims refer to them. A larger event comes before its parts."""
    records, entered = TABLES[about].records.objects, {"entered_by": write.user, "entered_at": write.now}
    here = set(records.filter(id__in=[id_ for each in incoming for id_ in each.records]).values_list("id", flat=True))
    made = [(id_, each.row) for each in incoming for id_ in each.records if id_ not in here]
    for id_, row in made:
        if isinstance(row, EventRow):
            parent = row.parent if records.filter(id=row.parent).exists() else None
            event = Event(id=id_, title=row.title, parent_id=parent, leading_scope=row.leading_scope, **entered)
            event.versions = from_cell(row.versions, "title", row.title, TITLE_LIMIT)
            event.save()
        elif isinstance(row, PlaceRow):
            Place.objects.create(id=id_, made_from=row.made_from, name_key=row.name_key, **entered)
        write.log(Action.IMPORTED, Subject(about, id_), detail={"import": number, "made": True})
    note_decided(number, about.value, {id_: Decided(made=True) for id_, _row in made})


def write_records(
    write: Write, terms: Terms, number: int, differences: Sequence[Difference], pictures: Mapping[str, Picture]
) -> None:
    """They are all of one kind. `pictures` has the images that are not here yet, by id."""
    if not (changing := [each for each in differences if each.changes]):
        return
    about = changing[0].incoming.about
    made = [each.id for each in changing if not each.is_here]
    columns = ("id", "state", "basis", "consented", "wait_passed", "stale", "entered_by", "entered_at")
    insert(
        Victim,
        columns,
        [(id_, State.DRAFT.value, "", False, False, False, write.user.pk, write.stored_now) for id_ in made],
    )
    for id_ in made:
        write.log(Action.ADDED, Subject.person(id_), detail={"import": number})
    for each in changing:
        _add_pictures(write, each, pictures)
    new = [(each, key, said) for each in changing for key, said in each.new.items()]
    ids = propose(write.user, [(Subject(about, each.id), said.says) for each, _key, said in new], batch=number)
    for claim, (each, key, _said) in zip(ids, new, strict=True):
        each.now.claims[key] = each.now.claims[key]._replace(claim=claim)
    _link_wordings(changing)
    for each in changing:
        _tag(write, number, each)
        if each.before.into and not each.now.into and Merge.objects.filter(victim=each.id).exists():
            each.complain(_("The other archive has undone the merge of this record. It is still merged here."))
    Restrictions(write, terms, number).honour(changing)
    note_decided(number, about.value, {each.id: each.now for each in changing})


def _add_pictures(write: Write, difference: Difference, pictures: Mapping[str, Picture]) -> None:
    for key, said in list(difference.new.items()):
        if not isinstance(portrait := said.says.value, Portrait):
            continue
        image = PortraitImage.objects.filter(id=portrait.image_id).first()
        if not image and (picture := pictures.get(portrait.image_id)):
            original = store(io.BytesIO(picture.original), write.user)
            image = PortraitImage.objects.create(
                id=portrait.image_id, victim_id=difference.id, original=original, extension=picture.extension
            )
            for (width, height), jpeg in picture.sizes.items():
                PortraitSize.objects.create(
                    image=image, width=width, height=height, file=store(io.BytesIO(jpeg), write.user)
                )
        if image and image.victim_id in difference.incoming.records:
            sizes = tuple(Size(*each) for each in image.sizes.order_by("width").values_list("width", "height"))
            said.says = replace(said.says, value=replace(portrait, sizes=sizes))
        else:
            del difference.new[key], difference.now.claims[key]
            difference.complain(_("A portrait was left out, because its picture is missing or cannot be read."))


def _link_wordings(differences: Sequence[Difference]) -> None:
    """Before background work proposes places of its own. A link that was accepted there is only proposed here."""
    theirs = {
        key: said.row
        for each in differences
        for said in each.new.values()
        if said.row.link_state and isinstance(where := said.says.value, Where)
        if (key := where.link_key(said.says.citation.source_id))
    }
    links = list(PlaceLink.objects.filter(key__in=list(theirs), state=LinkState.NEW))
    places = set(
        Place.objects.filter(id__in={theirs[each.key].means_place for each in links}).values_list("id", flat=True)
    )
    for link in links:
        row = theirs[link.key]
        if row.link_state == LinkState.REFUSED:
            link.state = LinkState.REFUSED
        elif row.means_place in places:
            sure = row.link_state in (LinkState.ACCEPTED, LinkState.PROPOSED)
            link.place_id, link.state = row.means_place, LinkState.PROPOSED if sure else LinkState.DOUBTFUL
    PlaceLink.objects.bulk_create(links, update_conflicts=True, unique_fields=["key"], update_fields=["place", "state"])


def _tag(write: Write, number: int, difference: Difference) -> None:
    incoming, before, now = difference.incoming, difference.before, difference.now
    if before.tags == now.tags or difference.is_ours or not (tagged := TABLES[incoming.about].tagged):
        return
    subject, theirs = Subject(incoming.about, difference.id), tagged.objects.filter(content_object=difference.id)
    for link in theirs.select_related("tag") if difference.is_head else ():
        if (key := digest(link.tag.name.lower())) in before.tags and key not in now.tags:
            link.delete()
            write.log(Action.UNTAGGED, subject, detail={"tag": link.tag_id, "import": number})
    for row in (each for each in incoming.tags if digest(each.name.lower()) in set(now.tags) - set(before.tags)):
        try:
            name = required(row.name, TAG_LIMIT)
        except BadValue:
            difference.complain(_("One of its tags cannot be read."))
            continue
        if not (tag := tag_called(name)):
            versions = from_cell(row.versions, "name", name, TAG_LIMIT)
            tag = Tag.objects.create(name=name, public=row.public, versions=versions)
            if versions:
                write.change_public_settings()
        if tag.public and not row.public:
            difference.complain(_("The tag “%s” is private there and public here, so it was not given.") % name)
        elif tagged.objects.get_or_create(tag=tag, content_object_id=difference.id)[1]:
            write.log(Action.TAGGED, subject, detail={"tag": tag.pk, "import": number})
