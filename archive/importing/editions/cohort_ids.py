"""Give a list's incidents and households their ids. A new edition may number them afresh, so their people decide."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from archive.curation.transactions import chunks
from archive.models import Claim, Import
from archive.models.columns import EVERY_ID, id_numbered, is_id
from archive.values.types.cohorts import COHORTS, Cohort

from .matches import Listed, Matching


@dataclass(frozen=True, slots=True)
class CohortIds:
    earlier: dict[Cohort, str] = field(default_factory=dict)  # By the list's label.
    # Ids are public and a label may be a family's name, so nobody must be able to try labels against an id.
    secret: str = ""

    def in_import(self, batch: Import) -> "CohortIds":
        """The same in every batch, and when the import is resumed."""
        return replace(self, secret=f"{batch.pk} {batch.sha256} {batch.started_at.timestamp()}")

    def of(self, labelled: Cohort) -> Cohort:
        digest = hashlib.sha256(ascii((self.secret, labelled.TYPE, labelled.cohort_id)).encode()).digest()
        return type(labelled)(self.earlier.get(labelled) or id_numbered(int.from_bytes(digest) % len(EVERY_ID)))


def earlier_cohorts(listed: Iterable[Listed], matching: Matching, source_id: str, apart_from: int) -> CohortIds:
    """Each label takes the id that most of its people had, and no two labels take the same."""
    labels, as_before = defaultdict[str, list[Cohort]](list), set[str]()
    for each in listed:
        if person_id := matching.found.get(each.place):
            labels[person_id] += [said.value for said in each.person.said if isinstance(said.value, Cohort)]
            if matching.is_as_before(each):
                as_before.add(person_id)
    unchanged, people = Counter[tuple[Cohort, str]](), Counter[tuple[Cohort, str]]()
    for some in chunks([id_ for id_ in labels if labels[id_]]):
        for person_id, kind, cohort_id in _last_said(some, source_id, apart_from):
            for label in (each for each in labels[person_id] if kind == each.TYPE):
                people[label, cohort_id] += 1
                unchanged[label, cohort_id] += person_id in as_before
    # Nothing is written for a row that is as it was, so its label must keep its id.
    ranked = sorted(people, key=lambda pair: (-unchanged[pair], -people[pair], pair[1], pair[0].cohort_id))
    earlier, taken = dict[Cohort, str](), set[str]()
    for label, cohort_id in ranked:
        if label not in earlier and cohort_id not in taken:
            earlier[label] = cohort_id
            taken.add(cohort_id)
    return CohortIds(earlier)


def with_own_ids(ids: CohortIds, listed: Iterable[Listed]) -> CohortIds:
    """Where rows name people by their ids, a label that is a cohort's id means that cohort."""
    labels = {said.value for each in listed for said in each.person.said if isinstance(said.value, Cohort)}
    own = dict[Cohort, str]()
    for key, kind in COHORTS.items():
        for some in chunks([each.cohort_id for each in labels if key == each.TYPE and is_id(each.cohort_id)]):
            held = Claim.objects.filter(field=key, value__in=some).values_list("value", flat=True).distinct()
            own |= {kind(id_): id_ for id_ in held}
    others = {label: id_ for label, id_ in ids.earlier.items() if type(label)(id_) not in own}
    return replace(ids, earlier=others | own)


def _last_said(people: Iterable[str], source_id: str, apart_from: int) -> list[tuple[str, str, str]]:
    """By the imports that stand, whatever a reviewer has made of it."""
    claims = Claim.objects.filter(victim__in=people, field__in=COHORTS, batch__isnull=False, batch__undone_by=None)
    rows = [
        row
        for source, batch, *row in claims.values_list("source", "batch", "id", "corrects", "victim", "field", "value")
        if source == source_id and batch != apart_from
    ]
    replaced = {corrects for _id, corrects, *_said in rows}
    return [(str(person), str(kind), str(value)) for id_, _corrects, person, kind, value in rows if id_ not in replaced]
