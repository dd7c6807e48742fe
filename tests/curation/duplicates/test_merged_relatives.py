from archive.curation.duplicates.merges import merge
from archive.curation.people.publication import withdraw
from archive.curation.people.relatives import relate
from archive.public import read
from archive.values.facts import Citation
from archive.values.types.relatives import Relative
from tests.factories import published, them


def test_a_relative_with_two_records_is_named_once_and_goes_when_either_is_withdrawn(source, reviewer):
    ines, twice = published(source), [published(source, "Pell Valderrey") for _ in range(2)]
    for each in twice:
        relate(reviewer, ines, Relative(each, "sibling"), Citation(source.id))
    head = merge(reviewer, *twice)
    assert [each.value.text for each in read.person(ines)[0].facts_of("relative")] == [head]
    withdraw(reviewer, them(*set(twice) - {head}), "His sister asked")
    assert read.person(ines)[0].facts_of("relative") == []
