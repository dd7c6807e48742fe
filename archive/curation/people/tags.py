"""Tag people and events, and look after the tags themselves."""

from collections.abc import Sequence
from itertools import count

from django.utils.translation import gettext as _

from archive.curation.transactions import Write, batches, require, writing
from archive.models import Ability, Action, State, Tag, TaggedVictim, User, Victim
from archive.models.duplicates import group_of, groups_of, with_heads
from archive.models.subjects import TABLES
from archive.values.errors import Refused
from archive.values.subjects import About, Subject
from archive.values.words.text import required

TAG_LIMIT = 100


def tag_called(name: str, apart_from: int | None = None) -> Tag | None:
    """In any case of letters. The slug narrows the search, because the databases fold case differently."""
    tags = Tag.objects.exclude(id=apart_from or 0).order_by("id")
    alike = (each for each in tags.filter(slug__startswith=Tag().slugify(name)) if each.name.lower() == name.lower())
    return tags.filter(name=name).first() or next(alike, None)


def tag(user: User, about: About, ids: Sequence[str], name: str) -> None:
    """A new tag is private."""
    _set_tagged(user, about, ids, name, tagged=True)


def untag(user: User, about: About, ids: Sequence[str], name: str) -> None:
    _set_tagged(user, about, ids, name, tagged=False)


def _set_tagged(user: User, about: About, every: Sequence[str], name: str, *, tagged: bool) -> None:
    name = required(name, TAG_LIMIT)
    model, through = TABLES[about].records, TABLES[about].tagged
    if not through:
        raise Refused(_("Only people and events take tags."))
    for ids in batches(every):
        with writing(user, Ability.PROPOSE) as write:
            found = tag_called(name)
            if not found and not tagged:
                raise Refused(_("There is no tag called “%s”.") % name)
            found = found or Tag.objects.create(name=name)
            if about is About.PERSON:
                ids = list(groups_of(ids)) if tagged else group_of(*ids)
            records = model.objects.filter(id__in=ids)
            # A tag passes through no review, so the one who puts it before the public must be a reviewer.
            if found.public and records.exclude(state=State.DRAFT).exists():
                require(user, Ability.REVIEW)
            links = through.objects.filter(tag=found, content_object__in=ids)
            changing = set(links.values_list("content_object", flat=True))
            if tagged:
                changing = set(records.values_list("id", flat=True)) - changing
                through.objects.bulk_create(through(tag=found, content_object_id=id_) for id_ in changing)
            else:
                links.delete()
            for id_ in changing:
                write.log(Action.TAGGED if tagged else Action.UNTAGGED, Subject(about, id_), detail={"tag": found.pk})


def set_tag_public(user: User, tag_id: int, public: bool) -> None:
    with writing(user, Ability.REVIEW) as write:
        Tag.objects.filter(id=tag_id).update(public=public)
        write.log(Action.TAG_CHANGED, detail={"tag": tag_id, "public": public})
        rebuild_tagged(write, tag_id)


def rename_tag(user: User, tag_id: int, name: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        name, found = required(name, TAG_LIMIT), _tag(tag_id)
        if name == found.name:
            return
        if tag_called(name, apart_from=tag_id):
            raise Refused(_("There is a tag called “%s” already.") % name)
        slugs = (found.slugify(name, number or None) for number in count())
        slug = next(each for each in slugs if not Tag.objects.filter(slug=each).exclude(id=tag_id).exists())
        Tag.objects.filter(id=tag_id).update(name=name, slug=slug)
        write.log(Action.TAG_CHANGED, detail={"tag": tag_id, "renamed": True})
        rebuild_tagged(write, tag_id)


def merge_tag(user: User, tag_id: int, into_id: int) -> None:
    """Whoever has the first gets the second, and the first is no more."""
    with writing(user, Ability.REVIEW) as write:
        if _tag(tag_id) == _tag(into_id):
            raise Refused(_("Choose another tag to merge this into."))
        rebuild_tagged(write, tag_id)
        for through in (each.tagged for each in TABLES.values() if each.tagged):
            both = through.objects.filter(tag=into_id).values("content_object")
            through.objects.filter(tag=tag_id).exclude(content_object__in=both).update(tag=into_id)
        Tag.objects.filter(id=tag_id).delete()
        write.log(Action.TAG_CHANGED, detail={"tag": tag_id, "into": into_id})


def delete_tag(user: User, tag_id: int) -> None:
    with writing(user, Ability.REVIEW) as write:
        rebuild_tagged(write, tag_id)
        _tag(tag_id).delete()
        write.log(Action.TAG_CHANGED, detail={"tag": tag_id, "deleted": True})


def _tag(tag_id: int) -> Tag:
    found: Tag | None = Tag.objects.filter(id=tag_id).first()
    if not found:
        raise Refused(_("This tag is no longer here."))
    return found


def rebuild_tagged(write: Write, tag_id: int) -> None:
    for about in (each for each in TABLES.keys() - {About.PERSON} if TABLES[each].tagged):
        ids = TABLES[about].tagged.objects.filter(tag=tag_id).values_list("content_object", flat=True)
        write.rebuild(Subject(about, id_) for id_ in ids)
    if Tag.objects.filter(id=tag_id).exclude(versions={}).exists():
        write.change_public_settings()
    tagged = TaggedVictim.objects.filter(tag=tag_id).values("content_object")
    write.rebuild_people(Victim.objects.filter(with_heads(tagged), state=State.PUBLISHED))
