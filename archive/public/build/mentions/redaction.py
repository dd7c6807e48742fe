"""The builder's last step: withhold what reading a document's texts has found, and give the reasons."""

from collections.abc import Collection, Iterable, Sequence

from archive.matching.mentions.bearers import Bearer
from archive.matching.mentions.verdicts import Effect, Ground, Passage
from archive.public.build.reasons import Built, Why
from archive.public.build.record_data import RecordData
from archive.public.documents import SourceDocument
from archive.values.words.text import WITHHELD_NAME

from .passages import D, passages_of, rewritten, source_rewritten
from .reader import NameReader
from .text_index import Reading


def why_withheld(reading: Reading, texts: Collection[str]) -> Why | None:
    """The weightiest reason for which any of these texts is not shown as it is."""
    found = {
        Why.NAME_WITHHELD
        if each.effect is Effect.MASKED
        else Why.ANOTHERS_WISH
        if each.discreet
        else Why.MAY_BE_ERASED
        if each.ground is Ground.ERASURE
        else Why.WHO_IS_MEANT
        for passage, verdicts in reading.verdicts.items()
        for each in verdicts
        if passage.text in texts and each.effect is not Effect.SHOWN
    }
    return max(found, key=lambda each: each.value, default=None)


def withhold(built: Built[D], data: RecordData) -> Built[D]:
    reading, before, reasons = built.reading, built.document, built.reasons
    if not reading.verdicts and not any(WITHHELD_NAME in tag for tag in before.tags):
        return built
    built.document, now = rewritten(before, reading.shown)
    for fact, old, new in zip([*built.facts, *built.earlier], before.facts, now, strict=True):
        for each in fact.statements if old != new else ():
            cited, (text, detail) = each.citation, each.value.store()
            texts = {text, *detail.values(), cited.locator, cited.attributed_to}
            if not new:
                reasons.left_out[each.id] = why_withheld(reading, {old.value.text}) or Why.WHO_IS_MEANT
                continue
            if (why := why_withheld(reading, {cited.quotation})) and why is not Why.NAME_WITHHELD:
                reasons.quotations.setdefault(each.id, why)
            elif each.id not in reasons.quotations:
                texts.add(cited.quotation)
            if why := why_withheld(reading, texts):
                reasons.reworded[each.id] = why
    built.facts = [fact for fact in built.facts if fact.statements[0].id not in reasons.left_out]
    for note in (each for each in data.notes if each.id not in reasons.notes):
        if note.settled in reasons.left_out:
            reasons.notes[note.id] = Why.FACT_NOT_SHOWN
        elif not reading.shown(Passage(note.text, "", "correction")):
            reasons.notes[note.id] = why_withheld(reading, {note.text}) or Why.WHO_IS_MEANT
    return built


def withhold_in_sources(
    sources: Sequence[SourceDocument], also: Collection[Bearer] = (), own: Sequence[Bearer] = ()
) -> Iterable[tuple[SourceDocument, Reading]]:
    """`also` and `own` are as for `NameReader.source`."""
    reader = NameReader([each.id for each in sources], (one.text for each in sources for one in passages_of(each)))
    for source in sources:
        reading = reader.source(source, also, own)
        yield source_rewritten(source, reading.shown) if reading.verdicts else source, reading
