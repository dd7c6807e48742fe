"""What a reviewer decides about a claim without changing what it says: whether it is shown, and in what order."""

from collections.abc import Hashable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.places.lent_names import take_back_names
from archive.curation.transactions import require, writing
from archive.models import Ability, Action, Claim, User
from archive.public.build.order import in_order, moved_up
from archive.public.build.reasons import Built
from archive.public.build.record_data import RecordData
from archive.public.build.subjects import BUILDERS
from archive.public.documents import FactsDocument
from archive.values.errors import Refused
from archive.values.facts import Fact, Statement, corrected_by
from archive.values.fields import Privacy
from archive.values.subjects import Subject

from .review_results import Reviewed
from .reviews import Decisions, review_each


def set_shown(user: User, claims: QuerySet[Claim], shown: bool) -> Reviewed:
    """Show claims of a field that is private by default, or keep back claims of one that is public.

    What other sources say of the same matter goes with them.
    """

    def decide(decisions: Decisions, subject: Subject, picked: list[Statement], data: RecordData) -> None:
        for statement in picked:
            if statement.field.privacy is Privacy.NEVER:
                raise Refused(_("“%s” is never shown to the public.") % statement.field.label)
            if statement.field.key == "outcome":
                raise Refused(_("A page must say what happened. To show nothing, withdraw the person."))
        topics, known = {each.topic for each in picked}, data.by_id()
        if shown:
            wanted = [each for each in data.statements if each.topic in topics]
            ids = [each.id for each in wanted if not decisions.is_for_another(each)]
            decisions.result.own += len(wanted) - len(ids)
        else:
            ids = [
                each.id
                for each in known.values()
                if any(one.topic in topics for one in (each, *corrected_by(each, known)))
            ]
        if ids:
            Claim.objects.filter(id__in=ids).update(shown=shown)
            decisions.write.log(Action.SHOWN if shown else Action.HIDDEN, subject, detail={"claims": ids})
            decisions.result.changed += len(ids)
            if not shown:
                take_back_names(decisions.write, ids)

    return review_each(user, claims, decide)


def set_quotation_shown(user: User, claim_id: int, shown: bool) -> None:
    """For the passage wherever it is cited, on anyone's page."""
    with writing(user, Ability.REVIEW) as write:
        claim = Claim.objects.get(id=claim_id)
        if not claim.source.visible_to(user):
            require(user, Ability.SEE_CONFIDENTIAL)
        if not claim.quotation:
            raise Refused(_("This fact has no quotation."))
        same = Claim.objects.filter(source=claim.source_id, quotation=claim.quotation)
        same.update(quotation_private=not shown)
        action = Action.QUOTATION_SHOWN if shown else Action.QUOTATION_HIDDEN
        write.log(action, Subject.of(claim), detail={"claims": [claim_id]})
        write.rebuild_subjects_of(same)


def movable(data: RecordData, built: Built[FactsDocument]) -> dict[int, list[Fact]]:
    """By the id of each claim that can go up: the order in which that would leave its field.

    What the page shows moves within the page's order. The rest moves among the rest.
    """
    places, found, about = built.places(), {}, data.about
    for key in {each.field.key for each in data.statements if each.field.many and each.field.kind.IS_ORDERED}:
        topics: dict[Hashable, list[Statement]] = {}
        for each in data.statements:
            if each.field.key == key and each.id not in places:
                topics.setdefault(each.topic, []).append(each)
        unshown = in_order([Fact(same[0].value, False, tuple(same)) for same in topics.values()], about)
        for facts in ([fact for fact in built.facts if fact.field.key == key], unshown):
            for place, fact in enumerate(facts):
                if order := moved_up(facts, place, about):
                    found.update(dict.fromkeys((each.id for each in fact.statements), order))
    return found


def move_up(user: User, claim_id: int) -> Reviewed:
    """Change places with the value before it, among a story's paragraphs, portraits, a timeline and the like."""

    def decide(decisions: Decisions, subject: Subject, picked: list[Statement], data: RecordData) -> None:
        if not picked or not (order := movable(data, BUILDERS[data.about].describe(data)).get(claim_id)):
            return
        ids = [each.id for fact in order for each in fact.statements]
        field, moved = [each for each in data.statements if each.field == picked[0].field], iter(ids)
        for position, each in enumerate(field, field[0].position - len(field)):
            Claim.objects.filter(id=next(moved) if each.id in ids else each.id).update(position=position)
        decisions.write.log(Action.MOVED, subject, detail={"claims": [claim_id]})
        decisions.result.changed += 1

    return review_each(user, Claim.objects.filter(id=claim_id), decide)
