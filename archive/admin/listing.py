"""Choose people by what they need, or by source, import, event, tag or name, and list them a page at a time."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.curation.gate import Gate
from archive.models import Claim, Import, LabelWord, PersonLabel, Source, State, TaggedVictim, User
from archive.public.building.dossiers import load_people
from archive.values.ages import Age
from archive.values.choices import Outcome
from archive.values.dates import Date
from archive.values.settling import OPEN
from archive.values.wording import words_of

PAGE_SIZE = 50
# Counting stops here, so that a list costs the same in an archive of any size.
COUNTED = 1000

VIEWS = {
    "": (gettext_lazy("Everyone"), Q()),
    "waiting": (gettext_lazy("Waiting for review"), Q(waiting=True)),
    "conflict": (gettext_lazy("Sources disagree"), Q(conflict=True)),
    "ready": (gettext_lazy("Ready to publish"), Q(ready=True)),
    "draft": (gettext_lazy("Drafts"), Q(state=State.DRAFT)),
    "published": (gettext_lazy("Published"), Q(state=State.PUBLISHED)),
    "unseen": (gettext_lazy("Published, but not shown"), Q(unseen=True)),
    "withdrawn": (gettext_lazy("Withdrawn"), Q(state=State.WITHDRAWN)),
}


def label_name(label: PersonLabel) -> str:
    if label.people > 1:
        return _("%s people with no names recorded") % f"{label.people:,}"
    return label.name or _("A person with no name recorded")


def about_count(records: QuerySet[Any]) -> str:
    """The number, or "1,000+". Empty for none."""
    count = records.order_by().values("pk")[: COUNTED + 1].count()
    return f"{COUNTED:,}+" if count > COUNTED else f"{count:,}" if count else ""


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


def listed(labels: QuerySet[PersonLabel], size: int) -> list[Listed]:
    return [Listed(each) for each in labels.select_related("event").order_by("sort_key", "victim")[:size]]


def with_what_is_lacking(people: list[Listed]) -> list[Listed]:
    """For those who are reviewed and yet not shown: what still stands in the way, the basis apart."""
    dossiers = {
        each.id: each for each in load_people([p.label.victim_id for p in people if p.label.ready or p.label.unseen])
    }
    if not dossiers:
        return people
    gate = Gate(list(dossiers.values()), timezone.now().date())
    notes = {
        id_: " ".join(check.words for check in gate.checklist(person) if not check.passed and check.key != "basis")
        for id_, person in dossiers.items()
    }
    return [Listed(each.label, notes.get(each.label.victim_id, "")) for each in people]


def _having(rows: QuerySet[Any], column: str) -> Q:
    """People who have one of these rows. Few rows are looked up; for many, it is quicker to walk the list."""
    if rows.values("pk")[: 5 * COUNTED].count() < 5 * COUNTED:
        return Q(victim__in=rows.values(column))
    return Q(Exists(rows.filter(**{column: OuterRef("victim")})))


@dataclass(frozen=True, slots=True)
class Choice:
    """Which people a list shows. The fields are the parameters of its address."""

    show: str = ""
    q: str = ""
    source: str = ""
    batch: str = ""
    event: str = ""
    tag: str = ""

    @classmethod
    def read(cls, parameters: Mapping[str, Any]) -> "Choice":
        values = {
            each.name: str(parameters.get(each.name, "")).replace("\x00", "").strip()[:200] for each in fields(cls)
        }
        numbers = {
            key: "0"
            for key in ("batch", "tag")
            if values[key] and not (values[key].isdecimal() and len(values[key]) < 10)
        }
        return cls(**{**values, **numbers, "show": values["show"] if values["show"] in VIEWS else ""})

    def parameters(self) -> dict[str, str]:
        return {key: value for key, value in asdict(self).items() if value}

    def query(self, **changes: str) -> str:
        return "?" + urlencode({key: value for key, value in (asdict(self) | changes).items() if value})

    def labels(self, user: User) -> QuerySet[PersonLabel]:
        labels = PersonLabel.objects.filter(VIEWS[self.show][1])
        if self.q:
            labels = labels.filter(Q(victim=self.q) | LabelWord.having(words_of(self.q)))
        claims = Claim.objects.filter(state="proposed") if self.show == "waiting" else Claim.objects.all()
        if self.source:
            if not Source.all_visible_to(user).filter(id=self.source).exists():
                return labels.none()
            labels = labels.filter(_having(claims.filter(source=self.source), "victim"))
        if self.batch:
            if not Import.objects.filter(id=int(self.batch), source__in=Source.all_visible_to(user)).exists():
                return labels.none()
            labels = labels.filter(_having(claims.filter(batch=int(self.batch)), "victim"))
        if self.event:
            labels = labels.filter(_having(Claim.objects.filter(linked_event=self.event, state__in=OPEN), "victim"))
        if self.tag:
            labels = labels.filter(_having(TaggedVictim.objects.filter(tag=int(self.tag)), "content_object"))
        return labels


def page_after(labels: QuerySet[PersonLabel], after: str) -> tuple[list[Listed], str]:
    """A page of people, and the id from which the next goes on, if there is one."""
    if key := PersonLabel.objects.filter(victim=after).values_list("sort_key", flat=True).first():
        labels = labels.filter(Q(sort_key__gt=key) | Q(victim__gt=after), sort_key__gte=key)
    people = listed(labels, PAGE_SIZE + 1)
    return people[:PAGE_SIZE], people[PAGE_SIZE - 1].label.victim_id if len(people) > PAGE_SIZE else ""


def likely_the_same(name: str) -> list[Listed]:
    """People who may be the one now being entered: the same words, more of them, or only one of them."""
    if not (words := words_of(name)):
        return []
    labels = PersonLabel.objects.all()
    found = [
        *listed(labels.filter(LabelWord.having(words, whole=True)), 6),
        *listed(labels.filter(LabelWord.having([words[0], words[-1]], whole=True)), 3),
        *listed(labels.filter(sort_key__in=words), 3),
    ]
    return list({each.label.victim_id: each for each in found}.values())[:8]
