"""Ask a question about a record, assign it, discuss it and close it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from archive.curation.transactions import Write, require, writing
from archive.models import Ability, Action, Question, Reply, Source, User
from archive.models.questions import Move
from archive.models.subjects import TABLES
from archive.values.errors import BadValue, Refused
from archive.values.subjects import About, Subject, column_of
from archive.values.words.text import tidy_lines


def may_be_assigned(source: Source | None) -> list[User]:
    """Those who could read a question about this source, or about any other record."""
    active = User.objects.people().filter(is_active=True)
    return sorted((each for each in active if not source or source.visible_to(each)), key=lambda u: str(u).casefold())


def ask(user: User, kind: str, record_id: str, text: str, assignee: User | None = None) -> Question:
    """`kind` is a kind of subject, or "source"."""
    with writing(user, Ability.PROPOSE) as write:
        records = Source.all_visible_to(user) if kind == "source" else TABLES[About(kind)].records.objects
        if not records.filter(id=record_id).exists():
            raise Refused(_("That record is no longer in the archive."))
        question = Question(text=_words(text), asked_by=user, asked_at=write.now, assigned_to=assignee)
        setattr(question, f"{column_of(kind)}_id", record_id)
        _check_assignee(question, assignee)
        question.save()
        _log(write, Action.QUESTION_ASKED, question)
    return question


def reply(user: User, question_id: int, text: str) -> None:
    with _with_question(user, question_id) as (write, question):
        _add(write, question, _words(text))


def assign(user: User, question_id: int, assignee: User | None, text: str = "") -> None:
    with _with_question(user, question_id) as (write, question):
        if assignee == question.assigned_to:
            raise Refused(_("It is assigned to them already.") if assignee else _("It is assigned to nobody already."))
        _check_assignee(question, assignee)
        question.assigned_to = assignee
        question.save()
        _add(write, question, tidy_lines(text), Move.ASSIGNED, assignee)


def set_closed(user: User, question_id: int, closed: bool, text: str = "") -> None:
    with _with_question(user, question_id) as (write, question):
        if closed == bool(question.closed_at):
            raise Refused(_("Someone has just closed it.") if closed else _("Someone has just opened it again."))
        question.closed_at = write.now if closed else None
        question.save()
        _add(write, question, tidy_lines(text), Move.CLOSED if closed else Move.REOPENED)
        _log(write, Action.QUESTION_CLOSED if closed else Action.QUESTION_REOPENED, question)


@contextmanager
def _with_question(user: User, question_id: int) -> Iterator[tuple[Write, Question]]:
    with writing(user, Ability.PROPOSE) as write:
        if not (question := Question.objects.filter(id=question_id).first()):
            raise Refused(_("This question is no longer in the archive."))
        if question.source and not question.source.visible_to(user):
            require(user, Ability.SEE_CONFIDENTIAL)
        yield write, question


def _words(text: str) -> str:
    if not (text := tidy_lines(text)):
        raise BadValue(_("Write something first."))
    return text


def _check_assignee(question: Question, assignee: User | None) -> None:
    if assignee and assignee not in may_be_assigned(question.source):
        raise Refused(_("They could not read this question. Choose someone else."))


def _add(write: Write, question: Question, text: str, move: str = "", assignee: User | None = None) -> None:
    Reply.objects.create(
        question=question, text=text, move=move, assigned_to=assignee, written_by=write.user, written_at=write.now
    )


def _log(write: Write, action: Action, question: Question) -> None:
    kind, id_ = question.record
    if kind == "source":
        write.log(action, source=id_, detail={"question": question.pk}, rebuilding=False)
    else:
        write.log(action, Subject(About(kind), id_), detail={"question": question.pk}, rebuilding=False)
