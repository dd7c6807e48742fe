"""Taking people out of an order and putting others in gives what sorting them all would."""

from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from archive.public.read import order
from archive.public.read.order import Order
from archive.values.names.collation import INITIAL_LENGTH, UNNAMED, order_key

# So few letters that one id often runs across two others, and that many people have one key.
ids = st.text("bc", min_size=10, max_size=10)
keys = st.just(UNNAMED) | st.text("añn 9-ії가고", max_size=3).map(lambda name: order_key(name, "es"))


def sorted_afresh(people):
    rows = sorted((key, id_) for id_, key in people.items())
    starts = "".join(key.ljust(INITIAL_LENGTH)[:INITIAL_LENGTH] for key, _ in rows)
    return Order.of("".join(id_ for _, id_ in rows), starts)


@given(st.data(), st.dictionaries(ids, keys, max_size=80), st.dictionaries(ids, keys, max_size=20), st.integers(0, 30))
def test_a_changed_order_is_the_one_that_sorting_gives(data, people, changed, spare):
    gone = {*data.draw(st.sets(st.sampled_from(list(people)) | ids if people else ids)), *changed}
    staying = {id_: key for id_, key in people.items() if id_ not in gone}
    with mock.patch.object(order, "_SPARE_KEYS", spare):
        found = (
            sorted_afresh(people).without(gone).joined_by(changed, lambda some: {each: staying[each] for each in some})
        )
    assert found == sorted_afresh(staying | changed)


def test_an_id_that_two_others_spell_between_them_takes_neither_out():
    people = {"bbbbbccccc": "1a", "dddddfffff": "1b", "cccccddddd": "1c"}
    assert sorted_afresh(people).without(["cccccddddd"]).between(0, 3) == ["bbbbbccccc", "dddddfffff"]


def test_one_newcomer_among_many_is_placed_by_few_keys_in_few_readings():
    people, asked = {f"b{number:09}": f"1a{number:09}" for number in range(50_000)}, []

    def keys_of(some):
        asked.append(len(some))
        return {each: people[each] for each in some}

    found = sorted_afresh(people).joined_by({"cccccccccc": "1a000031337x"}, keys_of)
    assert found.between(31_337, 31_340) == ["b000031337", "cccccccccc", "b000031338"]
    assert len(asked) <= 3
    assert sum(asked) < 300
