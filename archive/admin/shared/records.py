"""What acting on a person, an event or a source has in common: naming it, and never overwriting a colleague."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.db import connection
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.changes.confirmations import foresee
from archive.admin.changes.reports import Report
from archive.admin.claims.marks import Marks
from archive.admin.people.lists import label_name
from archive.admin.views import DeskRequest, address, bound, done, form_screen
from archive.curation.transactions import writing
from archive.db.write_lock import is_urgent, someone_waits
from archive.models import Ability, Action, Claim, HistoryEntry, PersonLabel, Source, User
from archive.models.duplicates import head_of
from archive.models.subjects import TABLES
from archive.public.build.record_data import PersonData, RecordData
from archive.public.build.subjects import BUILDERS
from archive.values.errors import Refused
from archive.values.subjects import About, Subject, column_of
from archive.values.words.numbers import whole_number

from .counts import may_read_all
from .history import told
from .inputs import Private, form_of


@dataclass(frozen=True)
class Record:
    kind: str  # person, event, place or source: also the name of its route.
    id: str
    title: str

    @classmethod
    def person(cls, id_: str) -> "Record":
        """A merged record's id gives the record that it was merged into."""
        id_ = head_of(id_)
        return cls("person", id_, label_name(get_object_or_404(PersonLabel, victim=id_)))

    @classmethod
    def event(cls, id_: str) -> "Record":
        return cls.of(About.EVENT, id_)

    @classmethod
    def source(cls, id_: str, user: User) -> "Record":
        return cls("source", id_, get_object_or_404(Source.all_visible_to(user), id=id_).title)

    @classmethod
    def of(cls, kind: str, id_: str) -> "Record":
        """Any subject. All but people have a title of their own."""
        if kind not in TABLES:
            raise Http404
        if kind == About.PERSON:
            return cls.person(id_)
        id_ = TABLES[About(kind)].group_of(id_)[0]
        return cls(str(kind), id_, get_object_or_404(TABLES[About(kind)].records, id=id_).title)

    @classmethod
    def of_any(cls, kind: str, id_: str, user: User) -> "Record":
        """A subject, or a source."""
        return cls.source(id_, user) if kind == "source" else cls.of(kind, id_)

    @property
    def subject(self) -> Subject:
        return Subject(About(self.kind), self.id)

    @property
    def url(self) -> str:
        return address(self.kind, self.id)

    @property
    def ids(self) -> list[str]:
        """Its own, and those of the records merged into it."""
        return TABLES[About(self.kind)].group_of(self.id) if self.kind in TABLES else [self.id]

    @property
    def data(self) -> PersonData:
        """`loaded`, where it is known to be a person's."""
        assert isinstance(self.loaded, PersonData)
        return self.loaded

    @cached_property
    def loaded(self) -> RecordData:
        """As it stood when first asked for."""
        return BUILDERS[About(self.kind)].load([self.id])[0]

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.loaded)

    def claims(self) -> QuerySet[Claim]:
        return Claim.objects.filter(**{f"{self.subject.about.column}__in": self.ids})

    def history(self) -> QuerySet[HistoryEntry]:
        return HistoryEntry.objects.filter(**{f"{column_of(self.kind)}__in": self.ids})

    @property
    def seen(self) -> int:
        """The latest history entry. A form carries this, to say which state of the record its user looked at."""
        return HistoryEntry.latest_id()

    def changes_since(self, seen: int) -> QuerySet[HistoryEntry]:
        """Its own, and edits to the sources and events that its page shows."""
        since = Q(id__in=self.history().filter(id__gt=seen).values("id"))
        if self.kind != "source":
            claims = self.claims()
            for column, cited in (("source", "source"), ("event", "linked_event")):
                edits = HistoryEntry.objects.filter(
                    id__gt=seen, action=Action.EDITED, **{f"{column}__in": claims.values(cited)}
                )
                since |= Q(id__in=edits.values("id"))
        return HistoryEntry.objects.filter(since)


@contextmanager
def unchanged(request: DeskRequest, record: Record) -> Iterator[None]:
    """Hold the archive's lock, unless someone else has changed the record since the user's screen was made."""
    with writing(request.user, Ability.PROPOSE):
        since = record.changes_since(whole_number(request.POST.get("seen", "")) or 0)
        if news := told(since.exclude(actor=request.user).order_by("-id")[:3], request.user):
            raise Refused(
                _("While you had this open, someone else changed it. %s Check yours, and try again.")
                % " ".join(each.in_short() for each in reversed(news))
            )
        yield


def act(
    request: DeskRequest,
    record: Record,
    do: Callable[[Any], str],
    context: dict[str, Any],
    form: forms.BaseForm | None = None,
    **inputs: forms.Field,
) -> HttpResponse:
    """Ask about a record, then `do` it with the answers and go back to the record with the message it returns.

    Where the question asks only why, its screen already shows what will change in public. In a large archive that
    can take a while, so there it is shown once the answer is sent.
    """

    def save(answered: forms.BaseForm) -> HttpResponse:
        # What adds to a record or shows less of it is right whatever a colleague has done meanwhile.
        request.saving.whatever_changed = bool(context.get("whatever_changed"))
        with nullcontext() if context.get("whatever_changed") else unchanged(request, record):
            message = do(answered.cleaned_data)
        return done(request, message, record.url + context.get("anchor", ""))

    asking = form or bound(request, form_of(**inputs))
    # Read before anything that the screen shows.
    context = {"record": record, "seen": record.seen, "back": record.url, **context}
    answers = None if asking.is_valid() else _stand_ins(asking)
    if answers is not None:
        context["foreseen"] = tried(request, lambda: do(answers))
    return form_screen(request, asking, save, context, context.get("template", "shared/form"))


def tried(request: DeskRequest, save: Callable[[], object]) -> Report | None:
    """What the save would do in public, unless the archive is too large or too busy to try that unasked."""
    # A trial takes the lock, and a screen that waited for it would hold up the screens that lead to a take-down.
    if connection.vendor == "sqlite" and not is_urgent() and someone_waits():
        return None
    return foresee(save) if may_read_all(request, PersonLabel.objects.all()) else None


def _stand_ins(form: forms.BaseForm) -> dict[str, Any] | None:
    """Answers with which to try the form before it is filled in. None if the real ones could change the outcome."""
    if not all(isinstance(each.field, Private) or each.is_hidden for each in form):
        return None
    return {each.name: each.initial if each.is_hidden else "…" for each in form}
