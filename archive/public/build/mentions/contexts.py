"""What the archive knows of where a passage stands: the answers given about it, and since when it has been public."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from django.db.models import Max, Q

from archive.db.bulk import id_list, select
from archive.matching.mentions.bearers import Bearer, protected_id
from archive.matching.mentions.verdicts import Answer, Effect, Ground, Passage, Verdict
from archive.models import Action, Claim, ErasureDoubt, HistoryEntry, MentionAnswer, PageVersion, State
from archive.models.duplicates import heads_of
from archive.models.mentions import SITE, digest_of
from archive.values.subjects import column_of

from .known_names import microseconds

_NEVER = 2**63
# What can bring words onto a page: any words, and those that are no claim's.
_SHOWING = (Action.PUBLISHED, Action.SHOWN, Action.QUOTATION_SHOWN, Action.WISH_GRANTED)
_WORDING = (Action.EDITED, Action.TAGGED, Action.CORRECTION_PUBLISHED, Action.ACCEPTED, Action.DISPUTED)


class Answers:
    """For some records. They are read when first needed, and most records need none."""

    def __init__(self, record_ids: Collection[str]) -> None:
        self._records = ["", *record_ids]

    @cached_property
    def _answers(self) -> dict[tuple[str, str], list[Answer]]:
        rows = list(MentionAnswer.objects.filter(record_id__in=id_list(self._records)).order_by("-id"))
        heads = heads_of({id_ for each in rows for id_ in (each.person_id, *each.ruled_out.split()) if id_})
        found = defaultdict(list)
        for each in rows:
            protected = protected_id(each.protected_id) if each.protected_id else ""
            meant = heads[each.person_id] if each.person_id else each.erased_id or protected
            seen = frozenset(heads[id_] for id_ in each.ruled_out.split())
            answer = Answer(each.start, each.end, meant, seen, each.discreet)
            found[each.record_id, each.digest].append(answer)
        return found

    def of(self, record_ids: Sequence[str], text: str) -> list[Answer]:
        """The latest first, and those for this record before those for everywhere."""
        digest = digest_of(text)
        return [each for id_ in (*record_ids, "") for each in self._answers.get((id_, digest), ())]

    @cached_property
    def _doubts(self) -> dict[str, list[tuple[str, Verdict]]]:
        """By the digest of the text, each with whose text it is."""
        found = defaultdict(list)
        rows = select(ErasureDoubt, "id", "digest", "record_id", "start", "end", "effect", record_id=self._records)
        for _id, digest, record_id, start, end, effect in sorted(rows):
            found[digest].append((record_id, Verdict(start, end, (), "", Ground.ERASURE, Effect(effect))))
        return found

    def doubts(self, record_ids: Sequence[str], text: str) -> list[Verdict]:
        """What an erasure has left open in the text."""
        if not self._doubts:
            return []
        return [each for whose, each in self._doubts.get(digest_of(text), ()) if whose in ("", *record_ids)]


class PublicSince:
    """For one record. A name that nobody has vouched for, or a later draft, weighs less against older words."""

    def __init__(self, kind: str, ids: Sequence[str]) -> None:
        self._kind, self._ids = kind, ids
        self._column = column_of(kind)
        self._known: dict[str, int] = {}

    def predates(self, passage: Passage, bearer: Bearer) -> bool:
        if passage.part == "page":
            return self._pages.get(passage.source, _NEVER) < bearer.entered
        if passage.text not in self._known:
            self._known[passage.text] = self._since(passage.text)
        return self._known[passage.text] < bearer.entered

    @cached_property
    def _pages(self) -> dict[str, int]:
        accepted = PageVersion.objects.filter(state="accepted", page__state=State.PUBLISHED)
        return {page: microseconds(at) for page, at in accepted.values_list("page", "reviewed_at") if at}

    @cached_property
    def _latest(self) -> dict[str, int]:
        mine = Q(**{f"{self._column}__in": self._ids})
        entries = HistoryEntry.objects.filter(mine).values_list("action").annotate(Max("at"))
        return {action: microseconds(at) for action, at in entries}

    def _last(self, *actions: Action) -> int:
        return max(self._latest.get(each, 0) for each in actions)

    def _since(self, text: str) -> int:
        if self._kind == SITE:
            entries = HistoryEntry.objects.filter(action=Action.SETTINGS_CHANGED).order_by("-id")
            saying = (
                each.at
                for each in entries
                if text in (new for _old, new in (each.detail or {}).get("changes", {}).values())
            )
            return next(map(microseconds, saying), 0)
        claims = Claim.objects.filter(**{f"{self._column}__in": self._ids}, reviewed_at__isnull=False)
        if self._kind == "source":
            public = claims.filter(Q(victim__state=State.PUBLISHED) | Q(event__state=State.PUBLISHED))
            first = public.order_by("id").values_list("reviewed_at", "victim__first_published_at").first()
            return max(self._last(Action.EDITED), *map(microseconds, filter(None, first))) if first else _NEVER
        if Action.PUBLISHED not in self._latest:
            return _NEVER
        cited = Q(quotation=text) | Q(locator=text) | Q(attributed_to=text)
        if not (claim := claims.filter(Q(value=text) | cited).order_by("reviewed_at").first()):
            return self._last(*_SHOWING, *_WORDING)
        # Only what a reviewer or a family kept back can have come onto the page since.
        since = self._last(*_SHOWING) if claim.shown or claim.quotation == text else self._last(Action.PUBLISHED)
        return max(since, microseconds(claim.reviewed_at or claim.entered_at))
