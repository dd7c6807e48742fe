"""Accept, dispute, reject and supersede claims. Each takes a set, of which one claim is the smallest.

A large set is worked through a few subjects at a time. Each step is whole, and running it again finishes the rest.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.mentions.protected_names import rebuild_protected
from archive.curation.transactions import Write, batches, need_reason, require, writing
from archive.db.bulk import id_list, select_flat, update
from archive.models import Ability, Action, ArchiveSettings, Claim, Source, State, User
from archive.public.build.record_data import PersonData, RecordData, statements_of
from archive.public.build.rules import may_show
from archive.public.build.subjects import BUILDERS
from archive.values.consistency import clash
from archive.values.errors import Refused
from archive.values.facts import OPEN, REVIEWED, ClaimState, Statement, acceptance, contradict, corrected_by
from archive.values.fields import BUILT_IN
from archive.values.subjects import About, Subject

from .proposals import Says, propose
from .review_results import Reviewed


@dataclass(slots=True)
class Decisions:
    """One transaction's decisions, gathered so that they are written in a few statements."""

    write: Write
    result: Reviewed
    needs_another: bool
    unseen_sources: set[str]  # Confidential, so that this reviewer cannot check what rests on them.
    _moves: dict[tuple[ClaimState, int | None], list[Statement]] = field(default_factory=dict)

    def is_for_another(self, statement: Statement) -> bool:
        """Whether someone else must be the one to let this be shown."""
        own = self.needs_another and statement.entered_by == self.write.user.pk
        return own or statement.citation.source_id in self.unseen_sources

    def move(
        self, subject: Subject, moved: Sequence[Statement], state: ClaimState, reason: str = "", by: int | None = None
    ) -> None:
        if not moved:
            return
        for statement in moved:
            statement.state = state
        ids = [each.id for each in moved]
        self._moves.setdefault((state, by), []).extend(moved)
        self.write.log(Action(state.value), subject, reason=reason, detail={"claims": ids} | ({"by": by} if by else {}))

    def flush(self) -> None:
        reviewer, today = self.write.user.pk, self.write.now.date()
        for (state, by), moved in self._moves.items():
            # Only open claims move, and they have no successor. Naming that column doubles SQLite's work.
            successor = {"superseded_by": by} if by else {}
            changes = {"state": state.value, "reviewed_by": reviewer, "reviewed_at": self.write.stored_now, **successor}
            update(Claim, changes, id=[each.id for each in moved])
            for statement in moved:
                statement.reviewed_by, statement.reviewed_on = reviewer, today
        if any(each.field.key == "related" for moved in self._moves.values() for each in moved):
            rebuild_protected(self.write)


def needs_second_person(user: User) -> bool:
    """Whether what this user enters must be reviewed by someone else."""
    return not user.is_operator and ArchiveSettings.load().second_review


def _in_batches(claims: QuerySet[Claim]) -> Iterator[tuple[About, Sequence[str], QuerySet[Claim]]]:
    for about in About:
        column = about.column
        subjects = claims.filter(**{f"{column}__isnull": False}).order_by().values_list(column, flat=True).distinct()
        for ids in batches(sorted(subjects)):
            yield about, ids, claims.filter(**{f"{column}__in": ids})


Decide = Callable[[Decisions, Subject, list[Statement], RecordData], None]


def review_each(user: User, claims: QuerySet[Claim], decide: Decide) -> Reviewed:
    """Call `decide` with each subject's chosen statements, and its data."""
    require(user, Ability.REVIEW)
    result = Reviewed()
    for about, ids, part in _in_batches(claims):
        with writing(user, Ability.REVIEW) as write:
            chosen = set(part.values_list("id", flat=True))
            loaded = BUILDERS[about].load(ids)
            decisions = _decisions_on(write, loaded, result)
            for data in loaded:
                picked = [each for each in data.statements if each.id in chosen]
                decide(decisions, Subject(about, data.id), picked, data)
            decisions.flush()
    return result


def _decisions_on(write: Write, loaded: Sequence[RecordData], result: Reviewed) -> Decisions:
    cited = {each.citation.source_id for data in loaded for each in (*data.statements, *data.set_aside)}
    secret = select_flat(Source, "id", id=cited, confidential=True)
    confidential = Source.objects.filter(id__in=id_list(secret)) if secret else ()
    unseen = {source.id for source in confidential if not source.visible_to(write.user)}
    return Decisions(write, result, needs_second_person(write.user), unseen)


def _awaits(statement: Statement, decisions: Decisions) -> bool:
    """Proposed, or so far reviewed only by whoever entered it."""
    if statement.state == ClaimState.PROPOSED:
        return True
    return decisions.needs_another and statement.reviewed_by == statement.entered_by != decisions.write.user.pk


def accept(user: User, claims: QuerySet[Claim]) -> Reviewed:
    """Accept the claims that nothing contradicts. Conflicts and corrections of reviewed claims wait for `supersede`."""
    return review_each(user, claims, _accept)


def accept_proposed_of(write: Write, people: Sequence[PersonData], last_claim: int | None = None) -> None:
    """Like `accept`, for all that waits of people who were loaded in this write. Their statements follow."""
    require(write.user, Ability.REVIEW)
    decisions = _decisions_on(write, people, Reviewed())
    for person in people:
        picked = [each for each in person.statements if last_claim is None or each.id <= last_claim]
        _accept(decisions, Subject.person(person.id), picked, person)
    decisions.flush()


def _accept(decisions: Decisions, subject: Subject, picked: list[Statement], data: RecordData) -> None:
    if not (waiting := [each for each in picked if _awaits(each, decisions)]):
        return
    allowed = [each for each in waiting if not decisions.is_for_another(each)]
    result, every = Reviewed(), data.statements
    result.own += len(waiting) - len(allowed)
    outcome = acceptance(allowed, every, data.by_id() if any(each.corrects for each in every) else {})
    # The gate does this for a draft, and holds the whole person.
    if data.state != State.DRAFT and outcome.accepted and (fields := new_clash(data, outcome.accepted)):
        result.impossible += sum(each.field.key in fields for each in outcome.accepted)
        outcome.accepted = [each for each in outcome.accepted if each.field.key not in fields]
    for statement in (*outcome.accepted, *outcome.joining) if outcome.replaced else ():
        decisions.move(subject, outcome.replaced.get(statement.id, ()), ClaimState.SUPERSEDED, by=statement.id)
    decisions.move(subject, outcome.accepted, ClaimState.ACCEPTED)
    decisions.move(subject, outcome.joining, ClaimState.DISPUTED)
    result.changed += len(outcome.accepted) + len(outcome.joining)
    result.in_conflict += len(outcome.to_choose)
    result.corrected += sum(each.stands for each in outcome.corrected)
    decisions.result.add(result, subject.id)


def new_clash(data: RecordData, arriving: Sequence[Statement], leaving: Sequence[Statement] = ()) -> tuple[str, ...]:
    """The dates that could not all be true after this, and could before.

    An age that does not fit is only left off the page: to put both it and a date right takes two steps.
    """

    def of(statements: list[Statement]) -> tuple[str, ...]:
        return clash((each.field.key, each.value) for each in statements if each.field.key != "age" and may_show(each))

    reviewed = [each for each in data.statements if each.state in REVIEWED]
    return () if of(reviewed) else of([*arriving, *(each for each in reviewed if each not in leaving)])


def _refuse_if_impossible(data: RecordData, arriving: Statement, leaving: Sequence[Statement]) -> None:
    if fields := new_clash(data, [arriving], leaving):
        first, then = (BUILT_IN.get(About.PERSON, key).label for key in fields)
        words = _("With this, the dates under “%(first)s” and “%(then)s” could not both be true. Check both.")
        raise Refused(words % {"first": first, "then": then})


def supersede(user: User, winners: QuerySet[Claim], reason: str = "", *, in_bulk: bool = False) -> Reviewed:
    """Accept these claims in place of what they correct or contradict. A correction brings its own reason.

    One that needs a closer look is refused or, `in_bulk`, left waiting while the others go on.
    """

    def decide(decisions: Decisions, subject: Subject, picked: list[Statement], data: RecordData) -> None:
        for winner in picked:
            if decisions.is_for_another(winner):
                decisions.result.add(Reviewed(own=1), subject.id)
                continue
            losers = _displaced_by(winner, data)
            if in_bulk and (left := _needs_a_look(winner, losers, data, decisions.unseen_sources)):
                decisions.result.add(left, subject.id)
                continue
            if any(each in picked for each in losers):
                raise Refused(_("Two of the chosen facts contradict each other. Choose one of them."))
            _refuse_if_impossible(data, winner, losers)
            why = reason.strip() or Claim.objects.values_list("reason", flat=True).get(id=winner.id)
            decisions.move(subject, losers, ClaimState.SUPERSEDED, need_reason(why) if losers else "", by=winner.id)
            # With the other side gone, whatever was disputed alongside the winner is settled too.
            allies = [each for each in _disputed(data, winner) if each is not winner]
            decisions.move(subject, [winner, *allies], ClaimState.ACCEPTED)
            decisions.result.changed += 1

    return review_each(user, winners, decide)


def _needs_a_look(
    winner: Statement, losers: Sequence[Statement], data: RecordData, unseen: Collection[str]
) -> Reviewed | None:
    if any(each.citation.source_id in unseen and not may_show(each) for each in losers):
        return Reviewed(own=1)
    if not winner.stands or any(each.corrects == winner.id for each in data.statements):
        return Reviewed(corrected=1)
    if any(each.corrects and each.state == ClaimState.PROPOSED and each.id != winner.corrects for each in losers):
        return Reviewed(in_conflict=1)
    return Reviewed(impossible=1) if new_clash(data, [winner], losers) else None


def _disputed(data: RecordData, about: Statement) -> list[Statement]:
    return [each for each in data.statements if each.topic == about.topic and each.state == ClaimState.DISPUTED]


def _contradicted(statements: list[Statement]) -> list[Statement]:
    return [each for each in statements if any(contradict(each, other) for other in statements)]


def _displaced_by(winner: Statement, data: RecordData) -> list[Statement]:
    corrected = corrected_by(winner, data.by_id())
    # Where only the citation or a detail is put right, other sources for the same value keep standing.
    wrong = {each.value.identity() for each in corrected} - {winner.value.identity()}
    others = [each for each in data.statements if each is not winner and each.state in OPEN and each not in corrected]
    losers = [
        each
        for each in others
        if contradict(each, winner) or (each.field == winner.field and each.value.identity() in wrong)
    ]
    # To choose "1961" over "March 1961" and "May 1961" is to trust neither.
    allies = [each for each in others if each.topic == winner.topic and each not in losers]
    return corrected + losers + _contradicted(allies)


def dispute(user: User, claims: QuerySet[Claim], reason: str = "") -> Reviewed:
    """Mark these claims' fields as disputed: every value that the sources give is shown, each with its citation."""

    def decide(decisions: Decisions, subject: Subject, picked: list[Statement], data: RecordData) -> None:
        known = data.by_id()
        for topic in dict.fromkeys(each.topic for each in picked):
            sides = [each for each in data.statements if each.topic == topic]
            # What was corrected before its review is a slip of ours, and no source's side.
            slips = acceptance(sides, data.statements, known).corrected
            moved = [each for each in sides if each.state != ClaimState.DISPUTED and each not in slips]
            # A page must not call something disputed while a side of the dispute is left off it.
            if own := [each for each in moved if each.state == ClaimState.PROPOSED and decisions.is_for_another(each)]:
                decisions.result.own += len(own)
            else:
                for side in (each for each in moved if each.state == ClaimState.PROPOSED):
                    _refuse_if_impossible(data, side, sides)
                    replaced = [each for each in corrected_by(side, known) if each.state == ClaimState.PROPOSED]
                    decisions.move(subject, replaced, ClaimState.SUPERSEDED, by=side.id)
                decisions.move(subject, moved, ClaimState.DISPUTED, reason)
                decisions.result.changed += len(moved)

    return review_each(user, claims, decide)


def reject(user: User, claims: QuerySet[Claim], reason: str) -> Reviewed:
    """Set claims aside. They are kept, and never shown."""
    reason = need_reason(reason)

    def decide(decisions: Decisions, subject: Subject, picked: list[Statement], data: RecordData) -> None:
        sides = [each for each in picked if each.state == ClaimState.DISPUTED]
        decisions.move(subject, picked, ClaimState.REJECTED, reason)
        for side in sides:
            left = _disputed(data, side)
            # A dispute ends with its other side.
            if any(contradict(side, each) for each in left) and not _contradicted(left):
                decisions.move(subject, left, ClaimState.ACCEPTED)
        decisions.result.changed += len(picked)

    return review_each(user, claims, decide)


def reopen(user: User, claims: QuerySet[Claim], reason: str) -> Reviewed:
    """Put rejected or superseded claims before a reviewer again, as new proposals. The old decision stays on record."""
    require(user, Ability.REVIEW)
    reason, result = need_reason(reason), Reviewed()
    for about, _ids, part in _in_batches(claims.exclude(state__in=OPEN)):
        with writing(user, Ability.REVIEW) as write:
            rows = part.in_bulk()
            again = [(Subject(about, id_), each) for id_, each in statements_of(part)]
            ids = propose(
                user,
                [
                    (subject, Says(old.field.key, old.value, old.citation, rows[old.id].wording))
                    for subject, old in again
                ],
            )
            for id_, (subject, old) in zip(ids, again, strict=True):
                # It is still the word of whoever entered it, who cannot be its second reviewer.
                Claim.objects.filter(id=id_).update(
                    entered_by=rows[old.id].entered_by_id, shown=False if old.shown is False else None
                )
                write.log(Action.REOPENED, subject, reason=reason, detail={"claims": [old.id]})
            result.changed += len(again)
    return result


def propose_and_review(user: User, claims: Sequence[tuple[Subject, Says]]) -> Reviewed:
    """What a moderator's form does: propose, and go on to accept where the moderator may do that alone."""
    with writing(user, Ability.PROPOSE):
        return review_own(user, propose(user, claims))


def review_own(user: User, claim_ids: Collection[int]) -> Reviewed:
    """Accept what the user has just entered, unless someone else must."""
    if not user.may(Ability.REVIEW) or needs_second_person(user):
        return Reviewed(own=len(claim_ids))
    entered = Claim.objects.filter(id__in=claim_ids)
    corrected = supersede(user, entered.filter(corrects__isnull=False))
    result = accept(user, entered.exclude(state__in=REVIEWED))
    result.changed += corrected.changed
    return result
