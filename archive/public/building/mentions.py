"""Keep track of which names bear on other pages' text, and find the public records that mention one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db.models import Q

from archive.models import GuardedName, PublicText, State
from archive.models.bulk import insert
from archive.values.names import Name
from archive.values.protection import WITHHELD_NAME, KeptBack, Protection, letters_of
from archive.values.settling import REVIEWED, ClaimState
from archive.values.spotting import Phrases, squeeze
from archive.values.wording import words_of

from ..documents import FactsDocument, PersonDocument, SourceDocument
from .dossiers import PersonDossier
from .protecting import texts_of
from .rules import Obstacle, obstacles

# The trace of every record from which something has been withheld.
WITHHELD = squeeze(WITHHELD_NAME)
_OUT_OF_VIEW = {Obstacle.HELD, Obstacle.OBJECTION, Obstacle.NO_CONSENT}
_MOST_IN_ONE_QUERY = 40


def index_texts(kind: str, documents: Iterable[FactsDocument | SourceDocument]) -> None:
    rows = []
    for document in documents:
        words = " ".join(dict.fromkeys(texts_of(document)))
        if isinstance(document, SourceDocument):
            # An address that is withheld leaves no mark.
            words += "" if document.url else f" {WITHHELD}"
        rows.append((kind, document.id, letters_of(words)))
    insert(PublicText, ("kind", "record_id", "letters"), rows)


def mentioning(traces: Collection[str]) -> dict[str, list[str]]:
    """The ids, by kind, of the public records whose squeezed words hold any of these."""
    rows = PublicText.objects.values_list("kind", "record_id", "letters")
    if len(traces) <= _MOST_IN_ONE_QUERY:
        rows = rows.filter(Q(pk__in=[], *(Q(letters__contains=each) for each in traces), _connector=Q.OR))  # noqa: B026
    wanted, found = Phrases(traces), defaultdict(list)
    for kind, id_, letters in rows.iterator():
        if wanted.inside(letters):
            found[kind].append(id_)
    return found


def _guarded(person: PersonDossier, document: PersonDocument | None, names: Protection) -> set[tuple[str, bool]]:
    claimed = [
        (each, each.value.text)
        for each in (*person.statements, *person.set_aside)
        if isinstance(each.value, Name) and each.state != ClaimState.REJECTED
    ]
    if document:
        shown = {name.text for name in document.names()}
        others = [(each, text) for each, text in claimed if text not in shown]
        folded = {squeeze(text) for text in shown} if others else set()
        private = {
            text
            for each, text in others
            if each.stands and each.state in REVIEWED and squeeze(text) not in folded and len(words_of(text)) > 1
        }
        spared = {text for text in shown if (private or names.would_cut(text)) and len(words_of(text)) > 1}
        return {(text, False) for text in private} | {(text, True) for text in spared}
    reasons = _OUT_OF_VIEW - ({Obstacle.NO_CONSENT} if person.state == State.DRAFT else set())
    if person.state != State.WITHDRAWN and reasons.isdisjoint(obstacles(person)):
        return set()
    # One word, such as a nickname, is too common to take out of every page, unless it is all that they are known by.
    texts = {text for _each, text in claimed}
    return {(text, False) for text in {text for text in texts if len(words_of(text)) > 1} or texts}


def guard_names(
    people: Sequence[PersonDossier], built: Mapping[str, PersonDocument], protected: Mapping[str, Protection]
) -> set[str]:
    """Bring these people's guarded names up to date. Returns the traces of the text that must now be rebuilt."""
    stored = GuardedName.objects.filter(victim__in=[each.id for each in people])
    before = set(stored.values_list("victim", "spelling", "spared"))
    none = Protection()
    after = {
        (each.id, *name)
        for each in people
        for name in _guarded(each, built.get(each.id), protected.get(each.id) or none)
    }
    if before == after:
        return set()
    stored.delete()
    insert(GuardedName, ("victim", "spelling", "spared"), sorted(after))
    changed = before ^ after
    kept_back = KeptBack.of([spelling for _id, spelling, spared in changed if not spared])
    # Where part of a name is withheld already, the rest of it leaves no trace but that.
    return {WITHHELD, *kept_back.traces(), *(squeeze(spelling) for _id, spelling, spared in changed if spared)}
