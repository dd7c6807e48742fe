"""Review another archive's import by following that archive: accept what it accepted, and publish whom it published.

What it had not reviewed stays proposed, and whatever contradicts a claim of this archive's own waits for a reviewer.
Everyone still passes this archive's gate.
"""

from collections.abc import Callable, Collection, Mapping

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.claims.review_results import Reviewed
from archive.curation.claims.reviews import Decisions, review_each
from archive.curation.duplicates import merges
from archive.curation.events.records import publish_events
from archive.curation.pauses import pause
from archive.curation.people.gate import Gate
from archive.curation.people.publication import Held, Publication, publish
from archive.curation.places.links import accept_links
from archive.curation.places.records import merge_places
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import Write, batches, writing
from archive.db.bulk import id_list
from archive.models import (
    Ability,
    Action,
    Arrival,
    Basis,
    Claim,
    Event,
    HistoryEntry,
    Import,
    Pair,
    PersonLabel,
    Place,
    PortraitImage,
    State,
    User,
    Victim,
)
from archive.models.arrivals import Followed
from archive.models.duplicates import group_of, head_of, heads_of
from archive.models.places import place_group
from archive.public.build.record_data import RecordData, load_events, load_people
from archive.values.facts import REVIEWED, ClaimState, Statement, contradict, corrected_by
from archive.values.fields import Privacy
from archive.values.spool import Spool
from archive.values.subjects import About, Subject

from .decisions import Decided, last_decided

_RECORDS_AT_ONCE = 300


def _reason(batch: Import) -> str:
    return archive_gettext("As decided in: %s") % batch.source.title


def follow_some_records(user: User, batch: Import, *, publishing: bool) -> bool:
    """For events and places, which come before the people. Returns whether there were any left."""
    wanted = Followed.PUBLISHED if publishing else Followed.ACCEPTED
    with writing(user, Ability.REVIEW) as write:
        for about in (About.EVENT, About.PLACE):
            so_far = list(Import.objects.filter(archive=batch.archive, id__lte=batch.pk).values_list("id", flat=True))
            left = Arrival.objects.filter(kind=about, followed__lt=wanted, batch__in=so_far)
            if ids := set(left.order_by("id").values_list("record_id", flat=True)[:_RECORDS_AT_ONCE]):
                decided = last_decided(batch.archive, ids, up_to=batch.pk)
                _accept(write, about, decided)
                own = {id_: each for id_, each in decided.items() if each.made}
                (_follow_events if about is About.EVENT else _follow_places)(write, batch, own, publishing)
                left.filter(record_id__in=ids).update(followed=wanted)
                return True
    return False


def follow_people(
    user: User, batch: Import, ids: Collection[str], basis: Basis | None, *, wait_passed: bool = False
) -> tuple[Reviewed, Publication]:
    """In one transaction. With no basis, nobody is published."""
    with writing(user, Ability.REVIEW) as write:
        # The records of one person there are those of one row.
        numbers = batch.rows.filter(victim__in=id_list(group_of(*ids))).values_list("number", flat=True)
        records = list(batch.rows.filter(number__in=id_list(set(numbers))).values_list("victim", flat=True))
        decided = last_decided(batch.archive, records, up_to=batch.pk)
        own = {id_: each for id_, each in decided.items() if each.made}
        _follow_merges(write, batch, own)
        reviewed = _accept(write, About.PERSON, decided)
        _follow_consents(write, batch, own)
        if not basis:
            return reviewed, Publication()
        heads = heads_of(list(ids))
        theirs = set(heads_of([id_ for id_, each in own.items() if each.published]).values())
        drafts = PersonLabel.objects.filter(victim__in=id_list(set(heads.values()) - theirs), state=State.DRAFT)
        left = set(drafts.values_list("victim", flat=True))
        going = Victim.objects.filter(id__in=id_list(set(heads.values()) - left))
        result = publish(user, going, basis, wait_passed=wait_passed, in_bulk=True)
        why = _("The archive that they came from has not published them. Publish them by themselves, if you are sure.")
        result.held += [Held(id_, [why]) for id_ in sorted(left)]
    return reviewed, result


def follow_all(
    user: User, batch: Import, basis: Basis, progress: Callable[[int, int], None] | None = None
) -> Publication:
    """Everything that it brought, in short transactions. It is safe to run again."""
    while follow_some_records(user, batch, publishing=True):
        pause()
    people = Spool(batch.rows.filter(part=0).order_by("victim").values_list("victim", flat=True).iterator())
    whole, done = Publication(), 0
    for ids in batches(people):
        _reviewed, some = follow_people(user, batch, ids, basis)
        whole.published += some.published
        whole.already_published += some.already_published
        whole.held += some.held
        done += len(ids)
        if progress:
            progress(done, len(people))
    return whole


def _accept(write: Write, about: About, decided: Mapping[str, Decided]) -> Reviewed:
    verdicts = {
        each.claim: each for some in decided.values() for each in some.claims.values() if each.state in REVIEWED
    }
    to_show: list[tuple[Subject, int]] = []

    def decide(decisions: Decisions, subject: Subject, picked: list[Statement], data: RecordData) -> None:
        known, result = data.by_id(), Reviewed()
        moving: dict[str, list[Statement]] = {ClaimState.ACCEPTED: [], ClaimState.DISPUTED: []}
        others = [each for each in data.statements if each.id not in verdicts and each.state in REVIEWED]
        corrected = {each.corrects for each in data.statements if each.state == ClaimState.PROPOSED}
        for each in (one for one in picked if one.id in verdicts and one.state == ClaimState.PROPOSED):
            replaced = corrected_by(each, known)
            if decisions.is_for_another(each):
                result.own += 1
            elif each.id in corrected:
                result.corrected += 1
            elif any(contradict(each, other) for other in others if other not in replaced):
                result.in_conflict += 1
            else:
                decisions.move(subject, replaced, ClaimState.SUPERSEDED, by=each.id)
                moving[verdicts[each.id].state].append(each)
                if verdicts[each.id].shown and each.shown is None and each.field.privacy is Privacy.PRIVATE:
                    to_show.append((subject, each.id))
        # What was accepted from an earlier export may be a side of a dispute that this one brings.
        topics = {each.topic for each in moving[ClaimState.DISPUTED]}
        sides = (each for each in picked if each.state == ClaimState.ACCEPTED and each.topic in topics)
        moving[ClaimState.DISPUTED] += [each for each in sides if each.id in verdicts]
        for state, some in moving.items():
            decisions.move(subject, some, ClaimState(state))
            result.changed += len(some)
        decisions.result.add(result, subject.id)

    reviewed = review_each(write.user, Claim.objects.filter(**{f"{about.column}__in": id_list(decided)}), decide)
    for subject, id_ in to_show:
        Claim.objects.filter(id=id_).update(shown=True)
        write.log(Action.SHOWN, subject, detail={"claims": [id_]})
    accept_links(write.user, sorted({key for each in decided.values() for key in each.links}))
    return reviewed


def _follow_merges(write: Write, batch: Import, decided: Mapping[str, Decided]) -> None:
    """Never against a decision that was made here."""
    for id_, each in decided.items():
        if each.into in decided and (head := head_of(each.into)) != (other := head_of(id_)):
            people = load_people([head, other])
            parted = HistoryEntry.objects.filter(victim=id_, action=Action.UNMERGED).exists()
            if not (
                parted
                or merges.said_to_differ(head, other)
                or merges.obstacle_to(people, Gate(people, write.now.date()))
            ):
                published = {one.id for one in people if one.state == State.PUBLISHED}
                merges.link(write, *((other, head) if published == {other} else (head, other)), _reason(batch))
        for another in Victim.objects.filter(id__in=each.apart).values_list("id", flat=True) if each.apart else ():
            first, second = sorted((head_of(id_), head_of(another)))
            if first != second and not Pair.objects.filter(a=first, b=second).exclude(decision="").exists():
                merges.keep_apart(write.user, first, second, reason=_reason(batch))


def _follow_consents(write: Write, batch: Import, decided: Mapping[str, Decided]) -> None:
    """Never where this archive has an answer of its own."""
    for id_, each in decided.items():
        answers = HistoryEntry.objects.filter(action__in=(Action.CONSENT_RECORDED, Action.CONSENT_ENDED))
        if each.consented and not answers.filter(victim__in=group_of(id_)).exists():
            Victim.objects.filter(id=id_).update(consented=True)
            write.log(Action.CONSENT_RECORDED, Subject.person(id_), reason=_reason(batch), detail={"import": batch.pk})
        pictures = PortraitImage.objects.filter(id__in=each.pictures, consent=None)
        if each.pictures and pictures.filter(victim__in=group_of(id_)).update(consent=True):
            action = Action.PORTRAIT_CONSENT_RECORDED
            write.log(action, Subject.person(id_), reason=_reason(batch), detail={"import": batch.pk})


def _follow_events(write: Write, batch: Import, decided: Mapping[str, Decided], publishing: bool) -> None:
    if not publishing:
        return
    drafts = Event.objects.filter(id__in=[id_ for id_, each in decided.items() if each.published], state=State.DRAFT)
    gate = Gate([], write.now.date())
    passing = [
        each.id for each in load_events(list(drafts.values_list("id", flat=True))) if not gate.self_reviewed(each)
    ]
    # To say who is held responsible is for an administrator.
    for id_ in passing if write.user.may(Ability.ADMINISTER) else ():
        if decided[id_].attributes_responsibility:
            Event.objects.filter(id=id_).update(attributes_responsibility=True)
            write.log(Action.ATTRIBUTION_CHANGED, Subject.event(id_), reason=_reason(batch), detail={"on": True})
    publish_events(write.user, Event.objects.filter(id__in=passing), _reason(batch))


def _follow_places(write: Write, batch: Import, decided: Mapping[str, Decided], publishing: bool) -> None:
    for place in Place.objects.filter(id__in=list(decided)).exclude(state=State.WITHDRAWN).order_by("id"):
        theirs, subject, this = decided[place.id], Subject.place(place.id), Place.objects.filter(id=place.id)
        own_decisions: QuerySet[HistoryEntry] = HistoryEntry.objects.filter(place=place.id)
        if theirs.into and not place.merged_into_id and Place.objects.filter(id=theirs.into).exists():
            if theirs.into not in place_group(place.id) and not own_decisions.filter(action=Action.UNMERGED).exists():
                merge_places(write.user, place.id, theirs.into, _reason(batch))
        elif publishing and theirs.published:
            if place.state == State.DRAFT or theirs.stands_alone > place.stands_alone:
                this.update(state=State.PUBLISHED, stands_alone=theirs.stands_alone)
                write.log(Action.PUBLISHED, subject, reason=_reason(batch))
            if theirs.exact and not (place.exact_claim or own_decisions.filter(action=Action.SPOT_ROUNDED).exists()):
                this.update(exact_claim=(claim := theirs.claims[theirs.exact].claim))
                write.log(Action.SPOT_SHOWN, subject, reason=_reason(batch), detail={"claims": [claim]})
