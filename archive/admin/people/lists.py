"""Choose people by what they need, or by source, import, event, tag or name, and list them a page at a time."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.shared.counts import COUNTED, about_count, count_up_to, in_figures
from archive.curation.duplicates.pairs import candidates_for
from archive.curation.events.records import claims_tying_to
from archive.curation.people.gate import Gate
from archive.curation.people.publication import very_likely_twice
from archive.curation.people.standing_claims import unseen_sources
from archive.matching.duplicates.profiles import Profile
from archive.matching.duplicates.scores import LEAST_SCORE, in_words
from archive.models import (
    Ability,
    Claim,
    Import,
    ImportRow,
    Merge,
    OwnField,
    PersonLabel,
    Source,
    State,
    TaggedVictim,
    User,
)
from archive.models.duplicates import MERGED, head_of, heads_of, with_heads
from archive.models.imports import Kind, RowResult
from archive.models.name_index.answers import Answer
from archive.public.build.record_data import load_people
from archive.values.errors import BadValue
from archive.values.facts import OPEN
from archive.values.fields import Field
from archive.values.subjects import About
from archive.values.types.ages import Age
from archive.values.types.choices import Outcome
from archive.values.types.dates import Date
from archive.values.words.numbers import number_words, whole_number
from archive.values.words.text import words_of

from .filters import TESTS, Filter
from .search import search_labels, understood

PAGE_SIZE = 50
# So many people are looked up one by one. For more, it is quicker to walk the list.
_FEW = 1500
_MUCH_THE_SAME = 0.7
_MOST_OFFERED = 8
MOST_FILTERS = 12
_NARROWING = ("show", "q", "source", "batch", "event", "tag")
_COLUMNS = ("outcome", "born", "died", "age", "event")  # Until others are chosen.

VIEWS = {
    "": (gettext_lazy("Everyone"), Q()),
    "waiting": (gettext_lazy("Waiting for review"), Q(waiting=True)),
    "conflict": (gettext_lazy("Sources disagree"), Q(conflict=True)),
    "ready": (gettext_lazy("Reviewed drafts"), Q(ready=True)),
    "draft": (gettext_lazy("Drafts"), Q(state=State.DRAFT)),
    "published": (gettext_lazy("Published"), Q(state=State.PUBLISHED)),
    "unseen": (gettext_lazy("Published, but not shown"), Q(unseen=True)),
    "withdrawn": (gettext_lazy("Withdrawn"), Q(state=State.WITHDRAWN)),
}


def label_name(label: PersonLabel) -> str:
    if label.people > 1:
        return _("%s people with no names recorded") % number_words(label.people)
    return label.name or _("A person with no name recorded")


@dataclass(frozen=True, slots=True)
class Listed:
    """A person, with what tells them from a namesake."""

    label: PersonLabel
    note: str = ""

    @property
    def name(self) -> str:
        return label_name(self.label)

    @property
    def details(self) -> str:
        label = self.label
        parts = [
            label.born and _("born %s") % Date.parse(label.born).words(),
            _("died %s") % Date.parse(label.died).words() if label.died and label.outcome == "died" else "",
            label.outcome and not (label.died and label.outcome == "died") and Outcome(label.outcome).words().lower(),
            label.age and Age.restore(label.age, {}).phrase(),
            label.event and label.event.title,
        ]
        return " · ".join(part for part in parts if isinstance(part, str) and part)

    @property
    def with_details(self) -> str:
        return " · ".join(filter(None, [self.name, self.details]))


def listed(labels: QuerySet[PersonLabel], size: int) -> list[Listed]:
    return [Listed(each) for each in labels.select_related("event").order_by("sort_key", "victim")[:size]]


def with_what_is_lacking(people: list[Listed]) -> list[Listed]:
    """For those who are reviewed and yet not shown: what still stands in the way, the basis apart."""
    loaded = {
        each.id: each for each in load_people([p.label.victim_id for p in people if p.label.ready or p.label.unseen])
    }
    if not loaded:
        return people
    gate = Gate(list(loaded.values()), timezone.now().date())
    lacking = {
        id_: [check.words for check in gate.checklist(person) if not check.passed and check.key != "basis"]
        for id_, person in loaded.items()
    }
    twice = very_likely_twice([each.label.victim_id for each in people if each.label.ready])
    for id_ in twice.keys() & lacking.keys():
        lacking[id_].append(twice[id_])
    return [Listed(each.label, " ".join(lacking.get(each.label.victim_id, ()))) for each in people]


def ready_and_held(drafts: list[Listed]) -> dict[str, list[Listed]]:
    """Reviewed drafts under their headings. Only the gate can tell which are ready, so no stored list has that name."""
    people = with_what_is_lacking(drafts)
    groups = {
        _("Ready to publish"): [each for each in people if not each.note],
        _("Reviewed, but still held"): [each for each in people if each.note],
    }
    return {heading: some for heading, some in groups.items() if some}


def _secret() -> Q:
    return Q(shown=False, source__in=Source.objects.filter(confidential=True).values("id"))


def secret_names() -> list[tuple[str, str]]:
    """Those that are private and from a confidential source, each with its person. They are in no label or index."""
    names = list(Claim.objects.filter(_secret(), field="name", state__in=OPEN).values_list("victim", "value"))
    heads = heads_of([id_ for id_, _name in names])
    return [(heads[id_], name) for id_, name in names]


def _by_secret_name(query: str) -> Iterable[str]:
    wanted = set(words_of(query))
    return (id_ for id_, name in secret_names() if wanted and wanted <= set(words_of(name)))


@dataclass(frozen=True)
class _Having:
    """People who have one of these rows."""

    rows: QuerySet[Any]
    column: str = "victim"

    @property
    def some(self) -> QuerySet[Any, Any]:
        return self.rows.filter(**{f"{self.column}__isnull": False}).values(self.column).distinct()[:_FEW]

    @cached_property
    def are_many(self) -> bool:
        return self.some.count() == _FEW

    def matching(self, *, among_few: bool) -> Q:
        if not (among_few or self.are_many):
            return with_heads(self.rows.values(self.column), "victim")
        theirs = Exists(self.rows.filter(**{self.column: OuterRef("victim")}))
        return Q(theirs | Exists(Merge.objects.filter(theirs, head=OuterRef("victim"))))


@dataclass(frozen=True)
class Choice:
    """Which people a list shows. The fields are the parameters of its address."""

    show: str = ""
    q: str = ""
    source: str = ""
    batch: str = ""
    event: str = ""
    tag: str = ""
    columns: str = ""  # Keys, with commas between.
    filters: tuple[Filter, ...] = ()  # Each has a parameter of its own.

    @classmethod
    def read(cls, parameters: Mapping[str, Any]) -> "Choice":
        def text(name: str, limit: int = 200) -> str:
            return str(parameters.get(name, "")).replace("\x00", "").strip()[:limit]

        values = {name: text(name) for name in _NARROWING} | {"columns": text("columns", 4000)}
        numbers = {key: str(whole_number(values[key], digits=9) or 0) for key in ("batch", "tag") if values[key]}
        asked = ((*name.split(":", 1), text(name)) for name in parameters if ":" in name and "\x00" not in name)
        filters = tuple(Filter(*each) for each in asked if each[0] in TESTS and each[2])
        return cls(**{**values, **numbers, "show": values["show"] if values["show"] in VIEWS else ""}, filters=filters)

    def parameters(self) -> dict[str, str]:
        own = {name: value for name in (*_NARROWING, "columns") if (value := getattr(self, name))}
        return own | {each.parameter: each.text for each in self.filters}

    def query(self, **changes: str) -> str:
        return "?" + urlencode({key: value for key, value in (self.parameters() | changes).items() if value}, safe=":,")

    def column_keys(self, offered: Collection[str]) -> list[str]:
        return [key for key in dict.fromkeys(self.columns.split(",") if self.columns else _COLUMNS) if key in offered]

    def makes_sense(self, fields: Mapping[str, Field]) -> bool:
        try:
            self._filtered(fields, ())
        except BadValue:
            return False
        return True

    def _filtered(self, fields: Mapping[str, Field], unseen: Collection[str]) -> list[Q]:
        if len(self.filters) > MOST_FILTERS:
            raise BadValue(_("A list takes at most %d filters. Remove one.") % MOST_FILTERS)
        return [each.matching(fields, unseen) for each in self.filters]

    def counted(self, user: User) -> tuple[QuerySet[PersonLabel], str]:
        """The labels, and their number in words.

        A filter that few pass has to be asked of everyone. That is done once, in the order in which they are stored.
        """
        if not self.filters:
            return self.labels(user), self.about_count(user)
        first = list((labels := self.labels(user)).order_by("victim").values_list("victim", flat=True)[: COUNTED + 1])
        return labels if len(first) > COUNTED else PersonLabel.objects.filter(victim__in=first), in_figures(len(first))

    def labels(self, user: User) -> QuerySet[PersonLabel]:
        """Never those with a merely similar name: what is done to a whole list must not reach them."""
        labels = self._narrowed(user)
        if not self.q:
            return labels
        found = [head_of(self.q), *(_by_secret_name(self.q) if user.may(Ability.SEE_CONFIDENTIAL) else ())]
        return labels.filter(Q(victim__in=found) | self._searched(user).matching)

    def about_count(self, user: User) -> str:
        """Where a few people out of very many are chosen, walking the list to the thousandth of them is slow."""
        labels = self.labels(user)
        for each in [] if self._few else self._conditions:
            if each.are_many and (count := count_up_to(labels.filter(victim__in=each.some), COUNTED)) > COUNTED:
                return in_figures(count)
        return about_count(labels)

    def similar(self, user: User) -> list[Listed]:
        sections = self._searched(user).sections if self.q else []
        ids = [id_ for each in sections if each.closeness != "match" for id_ in each.between(0, PAGE_SIZE)]
        return [Listed(each) for each in _in_order(ids[:PAGE_SIZE])]

    def understood(self, user: User) -> str:
        return understood(self._searched(user)) if self.q else ""

    def _searched(self, user: User) -> Answer:
        if user.pk not in self._searches:
            self._searches[user.pk] = search_labels(self._narrowed(user), self.q)
        return self._searches[user.pk]

    @cached_property
    def _searches(self) -> dict[int, Answer]:
        return {}

    @cached_property
    def _conditions(self) -> list[_Having]:
        claims = Claim.objects.filter(state="proposed") if self.show == "waiting" else Claim.objects.all()
        having = []
        if self.source:
            having.append(_Having(claims.filter(source=self.source)))
        if self.batch:
            # An edit that rejects makes no claims.
            changed = ImportRow.objects.filter(batch=int(self.batch), result=RowResult.UPDATED)
            is_edit = self.show != "waiting" and Import.objects.filter(id=int(self.batch), kind=Kind.EDIT).exists()
            having.append(_Having(changed if is_edit else claims.filter(batch=int(self.batch))))
        if self.event:
            ties = claims_tying_to(self.event).filter(state__in=OPEN)
            having.append(
                _Having(ties.exclude(_secret()) if Source.objects.filter(confidential=True).exists() else ties)
            )
        if self.tag:
            having.append(_Having(TaggedVictim.objects.filter(tag=int(self.tag)), "content_object"))
        return having

    @cached_property
    def _few(self) -> bool:
        """Whether the view has so few people that each can be asked about the other conditions."""
        in_view = PersonLabel.objects.filter(VIEWS[self.show][1])
        return bool(self._conditions) and count_up_to(in_view, _FEW) < _FEW

    def _narrowed(self, user: User) -> QuerySet[PersonLabel]:
        labels, visible = PersonLabel.objects.filter(VIEWS[self.show][1]), Source.all_visible_to(user)
        if (self.source and not visible.filter(id=self.source).exists()) or (
            self.batch and not Import.objects.filter(id=int(self.batch), source__in=visible).exists()
        ):
            return labels.none()
        if self.filters:
            labels = labels.filter(*self._filtered(OwnField.registry().of(About.PERSON), unseen_sources(user)))
        return labels.exclude(state=MERGED).filter(*(each.matching(among_few=self._few) for each in self._conditions))


def people_chosen(sent: QueryDict, user: User) -> QuerySet[PersonLabel]:
    """Those who are ticked in the table or, if nobody is, everyone in it."""
    labels = Choice.read(sent).labels(user)
    ticked = sent.getlist("person")
    return labels.filter(victim__in=[id_ for id_ in ticked if id_.isalnum()]) if ticked else labels


def _in_order(ids: Sequence[str]) -> list[PersonLabel]:
    labels = PersonLabel.objects.select_related("event").in_bulk(ids)
    return [labels[id_] for id_ in ids if id_ in labels]


def likely_the_same(person: Profile) -> list[Listed]:
    """People who may be the one now being entered, the likeliest first, each with the reasons.

    A question costs little here, so anyone of much the same name is offered, even where the facts speak against it.
    """
    found = [
        each
        for each in candidates_for(person)
        if each.verdict.score >= LEAST_SCORE
        or (each.name_fit >= _MUCH_THE_SAME and "given-differs" not in each.verdict.reasons)
    ]
    notes = {each.id: " ".join(in_words(each.verdict.reasons)) for each in found[:_MOST_OFFERED]}
    return [Listed(label, notes[label.victim_id]) for label in _in_order(list(notes))]
