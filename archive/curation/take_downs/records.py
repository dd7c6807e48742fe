"""The take-downs that concern an event, a source, a tag, a field or the archive as a whole."""

from collections.abc import Iterable, Sequence

from django.db.models import Max, QuerySet

from archive.curation.backups.access import set_backup_key
from archive.curation.claims.visibility import set_quotation_shown
from archive.curation.column_edits import apply, leads_back
from archive.curation.events.records import edit_event, rebuild_around, withdraw_events
from archive.curation.families.letters import set_closed
from archive.curation.media.excerpts import end_excerpt
from archive.curation.mentions.protected_names import protect_names, set_attribution
from archive.curation.people.tags import set_tag_public
from archive.curation.site.appearance import clear_copy
from archive.curation.site.languages import archive_gettext
from archive.curation.site.settings import change_own_field, change_settings
from archive.curation.sources import link_checks
from archive.curation.sources.records import retract_source
from archive.curation.transactions import Write, chunks
from archive.models import Action, ArchiveSettings, Claim, Event, Excerpt, OwnField, ProtectedName, Source, State, Tag
from archive.public.build.protected_names import ProtectedNames

from .kinds import ARCHIVE, DOWN, Down, Entry, Kind, Pairs, allowing, flagged, for_each, named, reason

# The public columns that can be emptied, each with its value then.
_OF_A_SOURCE = {"author": "", "publisher": "", "date": "", "url": "", "derives_from_id": None}
_OF_SETTINGS: dict[str, object] = {
    **dict.fromkeys(("introduction", "method", "inclusion_rule", "support", "contact", "terms", "licence"), ""),
    "logo_id": None,
}
_ON = "on"


def _events(ids: Iterable[str]) -> QuerySet[Event]:
    return Event.objects.filter(id__in=ids)


def _sources(ids: Iterable[str]) -> QuerySet[Source]:
    return Source.objects.filter(id__in=ids)


def _ids(records: QuerySet[Event] | QuerySet[Source] | QuerySet[Tag]) -> list[str]:
    return list(records.values_list("pk", flat=True))


def _withdraw_events(write: Write, down: Down) -> int:
    ids = _ids(_events(down).exclude(state=State.WITHDRAWN))
    withdraw_events(write.user, _events(ids), reason())
    return len(ids)


def _protected(ids: Iterable[str]) -> list[tuple[str, str]]:
    return list(
        ProtectedName.objects.filter(event__in=ids, ended_at=None, waiting=False).values_list("event", "spelling")
    )


def _protect(write: Write, down: Down) -> int:
    count, known = 0, set(_protected(down))
    for id_, spellings in down.items():
        if fresh := [each for each in spellings if (id_, each) not in known]:
            # A name is withheld beyond its own event's pages, so it needs an event even if the backup has none.
            stand_in = {"title": archive_gettext("An event that was lost in a restore"), "entered_at": write.now}
            Event.objects.get_or_create(id=id_, defaults={**stand_in, "entered_by": write.user})
            protect_names(write.user, id_, fresh)
            count += len(fresh)
    return count


def _protecting_parents(ids: Sequence[str]) -> Pairs:
    protected, parents = ProtectedNames().by_event, _events(ids).values_list("id", "parent")
    return [(id_, parent) for id_, parent in parents if parent and protected[parent]]


def _move_under(write: Write, down: Down) -> int:
    """An event has the protected names of the one that it is part of."""
    count, parents = 0, Event.objects.values_list("parent", flat=True)
    for event in _events(down):
        (parent,), protected = down[event.id], ProtectedNames().by_event
        gains = set(protected[parent]) - set(protected[event.id])
        if gains and not leads_back(parent, event.id, lambda id_: parents.filter(id=id_).first()):
            edit_event(write.user, event.id, event.title, parent)
            count += 1
    return count


def _attributed(ids: Iterable[str]) -> list[tuple[str, object]]:
    names = ProtectedName.objects.filter(event__in=ids, attributed=True).values_list("event", "id")
    return [*((id_, _ON) for id_ in _ids(_events(ids).filter(attributes_responsibility=True))), *names]


def _end_attribution(write: Write, down: Down) -> int:
    def narrow(id_: str) -> None:
        left = named(down, _attributed([id_]))
        set_attribution(write.user, id_, _ON in left, [each for each in left if each != _ON], reason())

    return for_each({id_ for id_, item in _attributed(down) if str(item) not in down[id_]}, narrow)


def _retract(write: Write, down: Down) -> int:
    standing = _ids(_sources(down).filter(retracted_at=None))
    return for_each(standing, lambda id_: retract_source(write.user, id_, reason()))


def _edit_source(write: Write, source: Source, values: dict[str, object]) -> None:
    write.log(Action.EDITED, source=source.id, reason=reason(), detail={"changes": apply(source, values)})
    if values.keys() & {"url", "confidential"}:
        link_checks.watch(write, source)


def _make_confidential(write: Write, down: Down) -> int:
    for source in (sources := list(_sources(down).filter(confidential=False))):
        _edit_source(write, source, {"confidential": True})
        rebuild_around(write, _ids(Event.objects.filter(claims__source=source).distinct()))
        write.rebuild_subjects_of(source.claims.all())
    return len(sources)


def _empty_details(ids: Sequence[str]) -> Pairs:
    return [(each.id, name) for each in _sources(ids) for name in _OF_A_SOURCE if not getattr(each, name)]


def _empty_the_details(write: Write, down: Down) -> int:
    count = 0
    for source in _sources(down):
        if values := {
            name: no for name, no in _OF_A_SOURCE.items() if name in down[source.id] and getattr(source, name)
        }:
            _edit_source(write, source, dict(values))
            count += 1
    return count


def _source_quoted(entry: Entry) -> object:
    return Claim.objects.filter(id__in=entry.detail.get("claims", ())).values_list("source", flat=True).first()


def _private_quotations(ids: Sequence[str]) -> Pairs:
    return Claim.objects.filter(source__in=ids, quotation_private=True).values_list("source", "id")


def _hide_quotations(write: Write, down: Down) -> int:
    shown, count = Claim.objects.filter(source__in=down, quotation_private=False).exclude(quotation=""), 0
    for some in chunks(named(down, shown.values_list("source", "id"))):
        # Each call reaches every claim with that passage.
        while claim := shown.filter(id__in=some).first():
            set_quotation_shown(write.user, claim.id, False)
            count += 1
    return count


def _cleared(ids: Iterable[str]) -> list[tuple[str, str]]:
    """By the start of its hash: enough to tell a source's files apart."""
    rows = _sources(ids).exclude(cleared_file=None).values_list("id", "cleared_file")
    return [(id_, str(sha256)[:8]) for id_, sha256 in rows]


def _keep_copies_private(write: Write, down: Down) -> int:
    ids = [id_ for id_, start in _cleared(down) if start not in down[id_]]
    return for_each(ids, lambda id_: clear_copy(write.user, id_, None, reason()))


def _excerpts(ids: Iterable[str]) -> list[tuple[str, str]]:
    """Each with its latest transcript: a later one may have shown that it speaks a name which is withheld."""
    rows = Excerpt.objects.filter(source_file__source__in=ids, ended_at=None).annotate(last=Max("source_file__texts"))
    return [(source, f"{id_}-{last}") for source, id_, last in rows.values_list("source_file__source", "id", "last")]


def _end_excerpts(write: Write, down: Down) -> int:
    ids = [item.partition("-")[0] for id_, item in _excerpts(down) if item not in down[id_]]
    return for_each(ids, lambda id_: end_excerpt(write.user, id_, reason()))


def _stop_linking(write: Write, down: Down) -> int:
    """Whoever takes over a dead address can put anything there."""
    live = _ids(link_checks.with_links(write.user).filter(id__in=down).exclude(link__dead=True))
    return for_each(live, lambda id_: link_checks.decide(write.user, id_, True))


def _hide_tags(write: Write, down: Down) -> int:
    public = Tag.objects.filter(id__in=down, public=True).values_list("id", flat=True)
    return for_each(public, lambda id_: set_tag_public(write.user, id_, False))


def field_changed(entry: Entry) -> object:
    return OwnField.objects.filter(key=entry.detail["field"]).values_list("id", flat=True).first()


def _hide_fields(write: Write, down: Down) -> int:
    public = OwnField.objects.filter(id__in=down, public=True)
    return for_each(public, lambda field: change_own_field(write.user, field.key, label=field.label, public=False))


def _whole_archive(entry: Entry) -> object:
    return None if entry.subject else ARCHIVE


def _settings_emptied(entry: Entry) -> object:
    return ARCHIVE if entry.detail.get("changes", {}).keys() & _OF_SETTINGS.keys() else None


def _empty_settings(ids: Sequence[str]) -> Pairs:
    settings = ArchiveSettings.load()
    return [(ARCHIVE, name) for name in _OF_SETTINGS if not getattr(settings, name)]


def _empty_the_settings(write: Write, down: Down) -> int:
    settings = ArchiveSettings.load()
    values = {name: no for name, no in _OF_SETTINGS.items() if name in down[ARCHIVE] and getattr(settings, name)}
    change_settings(write.user, values)
    return len(values)


def _close_letters(write: Write, down: Down) -> int:
    if was_open := not ArchiveSettings.load().letters_closed:
        set_closed(write.user, None, True)
    return int(was_open)


def _use_later_key(write: Write, down: Down) -> int:
    """So that backups go on being encrypted, and not for a key that was lost or stolen."""
    others = set(down[ARCHIVE]) - {ArchiveSettings.load().backup_key}
    return for_each(others, lambda key: set_backup_key(write.user, key))


_EDITED, _PROTECTING = [Action.EDITED], [Action.NAME_PROTECTED]

OF_RECORDS = (
    Kind(
        "withdrawn",
        "event",
        lambda ids: flagged(_ids(_events(ids).filter(state=State.WITHDRAWN))),
        _withdraw_events,
        [Action.WITHDRAWN],
    ),
    Kind("name-protected", "event", _protected, _protect, _PROTECTING, [Action.PROTECTION_ENDED], sealed=True),
    Kind("event-moved", "event", _protecting_parents, _move_under, _EDITED, _EDITED),
    Kind(
        "attribution",
        "event",
        lambda ids: allowing(ids, _attributed(ids)),
        _end_attribution,
        [Action.ATTRIBUTION_CHANGED],
    ),
    Kind(
        "retracted",
        "source",
        lambda ids: flagged(_ids(_sources(ids).exclude(retracted_at=None))),
        _retract,
        [Action.RETRACTED],
        [Action.REINSTATED],
    ),
    Kind(
        "confidential",
        "source",
        lambda ids: flagged(_ids(_sources(ids).filter(confidential=True))),
        _make_confidential,
        _EDITED,
        _EDITED,
    ),
    Kind("details-removed", "source", _empty_details, _empty_the_details, _EDITED, _EDITED),
    Kind(
        "quotation-private",
        "source",
        _private_quotations,
        _hide_quotations,
        [Action.QUOTATION_HIDDEN],
        [Action.QUOTATION_SHOWN],
        _source_quoted,
    ),
    Kind(
        "copy-private",
        "source",
        lambda ids: allowing(ids, _cleared(ids)),
        _keep_copies_private,
        [Action.COPY_KEPT_PRIVATE, Action.COPY_CLEARED],
    ),
    Kind(
        "recordings",
        "source",
        lambda ids: allowing(ids, _excerpts(ids)),
        _end_excerpts,
        [Action.EXCERPT_ENDED, Action.EXCERPT_CLEARED, Action.EXCERPT_REWORDED],
    ),
    Kind(
        "link-dead",
        "source",
        lambda ids: flagged(_ids(_sources(ids).filter(link__dead=True))),
        _stop_linking,
        [Action.LINK_DIED],
        [Action.LINK_WORKS, Action.EDITED],
    ),
    Kind(
        "tag-private",
        "tag",
        lambda ids: flagged({*ids} - {*map(str, _ids(Tag.objects.filter(id__in=ids, public=True)))}),
        _hide_tags,
        [Action.TAG_CHANGED],
        [Action.TAG_CHANGED],
        lambda entry: entry.detail["tag"],
    ),
    Kind(
        "field-private",
        "field",
        lambda ids: flagged(OwnField.objects.filter(id__in=ids, public=False).values_list("id", flat=True)),
        _hide_fields,
        [Action.FIELD_CHANGED],
        [Action.FIELD_CHANGED],
        field_changed,
    ),
    Kind(
        "details-removed",
        ARCHIVE,
        _empty_settings,
        _empty_the_settings,
        [Action.SETTINGS_CHANGED],
        [Action.SETTINGS_CHANGED],
        _settings_emptied,
    ),
    Kind(
        "letters-closed",
        ARCHIVE,
        lambda ids: [(ARCHIVE, DOWN)] if ArchiveSettings.load().letters_closed else [],
        _close_letters,
        [Action.LETTERS_CLOSED],
        [Action.LETTERS_OPENED],
        _whole_archive,
    ),
    Kind(
        "backup-key",
        ARCHIVE,
        lambda ids: [(ARCHIVE, ArchiveSettings.load().backup_key)],
        _use_later_key,
        [Action.BACKUP_KEY_CHANGED],
        record=_whole_archive,
        sealed=True,  # So that whoever can only write to the log cannot put in a key of their own.
    ),
)
