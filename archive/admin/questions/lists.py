"""Questions as the desk lists them: in their own queue, on a record, and on the first screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, QuerySet

from archive.admin.people.lists import Listed
from archive.admin.shared.counts import about_count
from archive.admin.shared.records import Record
from archive.admin.views import address
from archive.models import PersonLabel, Question, Reply, User
from archive.values.subjects import column_of

_ON_A_RECORD = 20


@dataclass(frozen=True, slots=True)
class Asked:
    question: Question
    about: str  # The record, with what tells it from a namesake.
    url: str
    replies: int


def described(questions: Sequence[Question], user: User) -> list[Asked]:
    labels = PersonLabel.objects.filter(victim__in=[each.victim_id for each in questions]).select_related("event")
    titles = {("person", each.victim_id): Listed(each).with_details for each in labels}
    for kind, id_ in {each.record for each in questions} - titles.keys():
        titles[kind, id_] = Record.of_any(kind, id_, user).title
    said = Reply.objects.filter(question__in=questions).exclude(text="")
    replies = dict(said.values_list("question").annotate(Count("id")))
    return [Asked(each, titles[each.record], address(*each.record), replies.get(each.pk, 0)) for each in questions]


def visible(user: User) -> QuerySet[Question]:
    return Question.all_visible_to(user).select_related("asked_by", "assigned_to")


def mine(user: User) -> QuerySet[Question]:
    return visible(user).filter(assigned_to=user, closed_at=None)


def questions_of(record: Record) -> dict[str, Any]:
    """What admin/questions/card.html needs. The open ones come first."""
    theirs = Question.objects.filter(**{f"{column_of(record.kind)}__in": record.ids}).select_related("assigned_to")
    return {
        "asking_url": address("question_ask", record.kind, record.id),
        "its_questions": theirs.order_by(F("closed_at").desc(nulls_first=True), "id")[:_ON_A_RECORD],
    }


def questions_on_the_desk(user: User) -> dict[str, Any]:
    first = list(mine(user).order_by("id")[:5])
    return {"my_questions": first and described(first, user), "my_question_count": first and about_count(mine(user))}
