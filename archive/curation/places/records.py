"""Add, publish, withdraw, merge and part places, and say whether a place's exact spot is public."""

from collections.abc import Collection, Sequence

from django.db.models import Q
from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says, propose
from archive.curation.claims.reviews import accept
from archive.curation.people.gate import Gate
from archive.curation.transactions import Write, chunks, need_reason, writing
from archive.db.write_lock import urgently
from archive.models import Ability, Action, Claim, HistoryEntry, Place, State, User
from archive.models.imports import Kind
from archive.models.places import place_group
from archive.public.build.places.place_data import load_places
from archive.public.build.places.store import parts_of
from archive.values.errors import Refused
from archive.values.facts import OPEN, ClaimState
from archive.values.subjects import Subject


def add_place(user: User, claims: Sequence[Says]) -> tuple[str, list[int]]:
    """Returns its id, and those of the claims."""
    if not any(each.field == "name" for each in claims):
        raise Refused(_("A place needs a name from a source."))
    with writing(user, Ability.PROPOSE) as write:
        place = Place.objects.create(entered_by=user, entered_at=write.now)
        write.log(Action.ADDED, subject := Subject.place(place.id))
        return place.id, propose(user, [(subject, each) for each in claims])


def publish_place(user: User, place_id: str) -> None:
    """Give it a page of its own, whether or not anyone is linked to it. This also ends a withdrawal."""
    with writing(user, Ability.REVIEW) as write:
        head, *merged = group = place_group(place_id)
        accept(user, Claim.objects.filter(place__in=group))
        (place,) = load_places([head])
        if Gate([], write.now.date()).self_reviewed(place) or not any(
            each.field.key == "name" and each.state != ClaimState.PROPOSED for each in place.statements
        ):
            raise Refused(_("Its name must be accepted first, and by someone other than who entered it."))
        # As drafts, so that none of them comes back by itself if the merge is undone.
        Place.objects.filter(id__in=merged, state=State.WITHDRAWN).update(state=State.DRAFT)
        Place.objects.filter(id=head).update(state=State.PUBLISHED, stands_alone=True)
        write.log(Action.PUBLISHED, Subject.place(head))
        publish_as_linked(write, [head])


def publish_as_linked(write: Write, ids: Collection[str]) -> None:
    """Let public facts lead to these places, and to those around them. A withdrawn place stays so.

    What was proposed from wordings is accepted, as are the names that another archive gave them.
    What a moderator entered waits for its own review.
    """
    met: set[str] = set()
    while level := set(place_group(*ids) if ids else ()) - met:
        met |= level
        ids = set()
        for some in chunks(sorted(level)):
            ids.update(
                Claim.objects.filter(place__in=some, field="within", state__in=OPEN).values_list("value", flat=True)
            )
            waiting = Claim.objects.filter(place__in=some, state=ClaimState.PROPOSED)
            arrived = Q(batch__kind=Kind.ARCHIVE, field__in=("name", "kind", "within"))
            accept(write.user, waiting.filter(Q(batch=None, entered_by__is_operator=True) | arrived))
            drafts = Place.objects.filter(id__in=some, state=State.DRAFT, merged_into=None)
            for id_ in drafts.values_list("id", flat=True):
                write.log(Action.PUBLISHED, Subject.place(id_))
            drafts.update(state=State.PUBLISHED)


@urgently()
def withdraw_place(user: User, place_id: str, reason: str) -> None:
    """Its page and its pin go. Its people keep the words of their sources, which no longer lead anywhere."""
    with writing(user, Ability.REVIEW) as write:
        standing = Place.objects.filter(id__in=place_group(place_id)).exclude(state=State.WITHDRAWN)
        for id_ in standing.values_list("id", flat=True):
            write.log(Action.WITHDRAWN, Subject.place(id_), reason=need_reason(reason))
        standing.update(state=State.WITHDRAWN, stands_alone=False)


def show_exact_spot(user: User, place_id: str, reason: str) -> None:
    with writing(user, Ability.REVIEW) as write:
        (place,) = load_places([place_id])
        accepted = [e for e in place.statements if e.field.key == "coordinates" and e.state == ClaimState.ACCEPTED]
        if not (best := min(accepted, key=lambda each: each.value.vagueness(), default=None)):
            raise Refused(_("This place has no accepted coordinates."))
        Place.objects.filter(id=place.id).update(exact_claim=best.id)
        detail = {"claims": [best.id]}
        write.log(Action.SPOT_SHOWN, Subject.place(place.id), reason=need_reason(reason), detail=detail)


@urgently()
def round_spot(user: User, place_id: str, reason: str = "") -> None:
    with writing(user, Ability.REVIEW) as write:
        exact = Place.objects.filter(id__in=place_group(place_id), exact_claim__isnull=False)
        for id_ in exact.values_list("id", flat=True):
            write.log(Action.SPOT_ROUNDED, Subject.place(id_), reason=reason)
        exact.update(exact_claim=None)


def merge_places(user: User, place_id: str, into_id: str, reason: str = "") -> None:
    """Nothing moves. Where both say where the place lies, or what it is, the one that is kept is followed."""
    with writing(user, Ability.REVIEW) as write:
        (place, *_rest), (into, *_rest) = place_group(place_id), place_group(into_id)
        states = dict(Place.objects.filter(id__in=[place, into]).values_list("id", "state"))
        if len(states) < 2:
            raise Refused(_("Choose another place to merge this into."))
        Place.objects.filter(id=place).update(merged_into=into)
        write.log(Action.MERGED, Subject.place(into), reason=reason, detail={"place": place})
        write.rebuild(map(Subject.place, parts_of(place_group(into))))
        if states[place] == State.PUBLISHED:
            publish_as_linked(write, [into])


def unmerge_place(user: User, place_id: str, reason: str = "") -> None:
    """`place_id` is that of the record that was merged into another."""
    with writing(user, Ability.REVIEW) as write:
        group = place_group(place_id)
        if not Place.objects.filter(id=place_id, merged_into__isnull=False).update(merged_into=None):
            raise Refused(_("This place is not merged into another."))
        write.log(Action.UNMERGED, Subject.place(group[0]), reason=reason, detail={"place": place_id})
        write.log(Action.UNMERGED, Subject.place(place_id), reason=reason, detail={"place": group[0]})
        write.rebuild(map(Subject.place, parts_of(group)))
        # Only the record that was kept is published with its people. One that was ever withdrawn waits for a reviewer.
        was_withdrawn = HistoryEntry.objects.filter(place__in=place_group(place_id), action=Action.WITHDRAWN).exists()
        if not was_withdrawn and Place.objects.filter(id=group[0], state=State.PUBLISHED).exists():
            publish_as_linked(write, [place_id])
