"""Keep the index of the words of sources' texts. Every write that touches a source ends here."""

from collections import Counter
from collections.abc import Collection

from archive.db.bulk import id_list, insert
from archive.matching.names import FIRST
from archive.matching.passages import words_by_block
from archive.models import SearchedText, SourceText, TextSound, TextWord
from archive.models.mentions import digest_of

_SOURCES_AT_ONCE = 500


def index_texts(source_ids: Collection[str]) -> None:
    """Only the texts that are shown. A source that has been deleted leaves no word behind."""
    ids = sorted(source_ids)
    for start in range(0, len(ids), _SOURCES_AT_ONCE):
        _index(id_list(ids[start : start + _SOURCES_AT_ONCE]))


def _index(source_ids: Collection[str]) -> None:
    indexed = dict(SearchedText.objects.filter(source_id__in=source_ids).values_list("text_id", "digest"))
    fresh, rows, staying = [], [], set()
    for id_, source_id, text in SourceText.current().filter(source__in=source_ids).values_list("id", "source", "text"):
        if indexed.get(id_) == (digest := digest_of(text)):
            staying.add(id_)
        else:
            fresh.append((id_, source_id, digest))
            rows += [(word, FIRST * of_a_name, id_, blocks) for word, of_a_name, blocks in words_by_block(text)]
    _forget(indexed.keys() - staying)
    insert(SearchedText, ("text_id", "source_id", "digest"), fresh)
    insert(TextWord, ("word", "place", "text", "blocks"), sorted(rows))
    TextSound.recount(Counter(row[:2] for row in rows))


def _forget(text_ids: Collection[int]) -> None:
    if text_ids:
        TextWord.objects.filter(text__in=text_ids).delete()
        SearchedText.objects.filter(text_id__in=text_ids).delete()


def forget_texts(source_ids: Collection[str]) -> None:
    """For a repair. Index them again in the same transaction."""
    _forget(list(SearchedText.objects.filter(source_id__in=source_ids).values_list("text_id", flat=True)))
