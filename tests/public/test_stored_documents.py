"""A person's document is stored compactly, and comes back whole."""

import msgspec
import pytest

from archive.public.documents import (
    PersonDocument,
    PublicCitation,
    PublicCorrection,
    PublicFact,
    PublicValue,
    decode_people,
    decode_person,
)

ROW = PublicCitation("thelist000", "row 7")
VAGUER = PublicCitation("register00", "page 2", "“in 1977”", "A clerk", True, PublicValue("date", "1977"))
MARA = PersonDocument(
    id="mara000000",
    facts=(
        PublicFact("name", PublicValue("name", "Mara Oster", {"kind": "full"}), (ROW,)),
        PublicFact("died", PublicValue("date", "1977-03"), (ROW, VAGUER)),
        PublicFact("age", PublicValue("age", "34"), (ROW,), "disputed"),
        PublicFact("home", PublicValue("where", "Port Averil"), (ROW,), places=("averil0000", "coast00000")),
        PublicFact("ship", PublicValue("line", "The Petrel"), (ROW,), label="Ship"),
    ),
    tags=("crew",),
    corrections=(PublicCorrection(1, "2020-01-02", "We gave April."),),
    reviewed="2020-01-02",
    listed_under=("ferry00000",),
    in_downloads=False,
    for_search_engines=False,
)


def test_every_part_of_a_person_comes_back():
    def unused(*every):
        return {e.name for e in msgspec.structs.fields(every[0]) if all(getattr(x, e.name) == e.default for x in every)}

    # A new part must be given a value above, and then a place in what is stored. Only a toll has these two.
    assert (unused(MARA), unused(*MARA.facts)) == (set(), {"since", "until"})
    assert decode_person(MARA.encode()) == MARA
    assert decode_people(f"{MARA.encode()}\n{MARA.encode()}") == [MARA, MARA]


def test_facts_that_are_cited_alike_share_their_citations():
    assert MARA.encode().count("row 7") == 2


def test_a_fact_whose_citations_are_lost_cannot_be_read():
    stored = msgspec.json.decode(MARA.encode())
    del stored[2][1]
    with pytest.raises(msgspec.DecodeError):
        decode_person(msgspec.json.encode(stored))
