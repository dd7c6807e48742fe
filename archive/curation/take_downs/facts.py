"""The take-downs that every kind of subject has: of facts, notes of correction, tags and letters."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from archive.curation.claims.corrections import remove_correction
from archive.curation.claims.reviews import reject
from archive.curation.families.letters import set_closed
from archive.curation.places.lent_names import take_back_names
from archive.curation.transactions import Write, chunks
from archive.models import Action, Claim, Correction
from archive.models.subjects import TABLES
from archive.public.build.subjects import BUILDERS
from archive.values.facts import OPEN
from archive.values.subjects import About, Subject

from .kinds import Down, Kind, Pairs, allowing, flagged, for_each, named, reason


def kinds_for(about: About) -> tuple[Kind, ...]:
    column, record, records, tagged = about.column, about.value, TABLES[about].records, TABLES[about].tagged

    def claims(ids: Iterable[str]) -> QuerySet[Claim]:
        return Claim.objects.filter(**{f"{column}__in": ids})

    def set_aside(ids: Sequence[str]) -> Pairs:
        return claims(ids).exclude(state__in=OPEN).values_list(column, "id")

    def reject_again(write: Write, down: Down) -> int:
        """What was superseded is rejected too. It is known to be wrong, and its successor may not be here."""
        ids = named(down, claims(down).filter(state__in=OPEN).values_list(column, "id"))
        return sum(reject(write.user, Claim.objects.filter(id__in=some), reason()).changed for some in chunks(ids))

    def private(ids: Sequence[str]) -> Pairs:
        """With those that a merge made private."""
        loaded = BUILDERS[about].load(ids)
        hidden = {id_ for each in loaded for id_, statement in each.by_id().items() if statement.shown is False}
        return [row for row in claims(ids).values_list(column, "id") if row[1] in hidden] if hidden else []

    def hide(write: Write, down: Down) -> int:
        rows = list(claims(down).exclude(shown=False).values_list(column, "id"))
        ids = set(named(down, rows))
        for some in chunks(sorted(ids)):
            Claim.objects.filter(id__in=some).update(shown=False)
        take_back_names(write, ids)
        for subject, claim in rows:
            if claim in ids:
                write.log(Action.HIDDEN, Subject(about, subject), reason=reason(), detail={"claims": [claim]})
        return len(ids)

    def notes(ids: Iterable[str], *, standing: bool = False) -> Pairs:
        found = Correction.objects.filter(**{f"{column}__in": ids}, removed_at__isnull=standing)
        return found.values_list(column, "id")

    def remove_notes(write: Write, down: Down) -> int:
        ids = named(down, notes(down, standing=True))
        return for_each(ids, lambda id_: remove_correction(write.user, id_, reason()))

    def tags(ids: Iterable[str]) -> list[tuple[str, int]]:
        return list(tagged.objects.filter(content_object__in=ids).values_list("content_object", "tag"))

    def untag(write: Write, down: Down) -> int:
        gone = [(id_, tag) for id_, tag in tags(down) if str(tag) not in down[id_]]
        for id_, tag in gone:
            tagged.objects.filter(content_object=id_, tag=tag).delete()
            write.log(Action.UNTAGGED, Subject(about, id_), reason=reason(), detail={"tag": tag})
        return len(gone)

    def letters(ids: Iterable[str], *, closed: bool) -> list[str]:
        return list(records.objects.filter(id__in=ids, letters_closed=closed).values_list("id", flat=True))

    def close_letters(write: Write, down: Down) -> int:
        return for_each(letters(down, closed=False), lambda id_: set_closed(write.user, Subject(about, id_), True))

    of_facts = (
        Kind(
            "fact-rejected",
            record,
            set_aside,
            reject_again,
            [Action.REJECTED, Action.SUPERSEDED],
            [Action.UNMERGED, Action.RESTORED],
        ),
        Kind("fact-private", record, private, hide, [Action.HIDDEN, Action.MERGED], [Action.SHOWN, Action.UNMERGED]),
        Kind("correction-removed", record, notes, remove_notes, [Action.CORRECTION_REMOVED]),
    )
    if not tagged:
        return of_facts
    return (
        *of_facts,
        Kind("untagged", record, lambda ids: allowing(ids, tags(ids)), untag, [Action.UNTAGGED], [Action.TAGGED]),
        Kind(
            "letters-closed",
            record,
            lambda ids: flagged(letters(ids, closed=True)),
            close_letters,
            [Action.LETTERS_CLOSED],
            [Action.LETTERS_OPENED],
        ),
    )
