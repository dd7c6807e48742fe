from archive.curation.merging import merge
from archive.curation.publishing import withdraw
from archive.curation.relating import relate
from archive.public import reading
from archive.values.relatives import Relative
from archive.values.settling import Citation
from tests.making import published, them


def test_a_relative_with_two_records_is_named_once_and_goes_when_either_is_withdrawn(source, reviewer):
    ines, twice = published(source), [published(source, "Pell Valderrey") for _ in range(2)]
    for each in twice:
        relate(reviewer, ines, Relative(each, "sibling"), Citation(source.id))
    head = merge(reviewer, *twice)
    assert [each.value.text for each in reading.person(ines)[0].facts_of("relative")] == [head]
    withdraw(reviewer, them(*set(twice) - {head}), "His sister asked")
    assert reading.person(ines)[0].facts_of("relative") == []
