import pytest

from archive.values.spool import BLOCK, Spool


@pytest.mark.parametrize("length", [0, 1, BLOCK, BLOCK + 1, 4 * BLOCK + 7])
def test_a_spool_reads_as_the_list_that_it_was_made_from(length):
    items = [[f"ماريا {n}", ""] for n in range(length)]
    spool = Spool(items)
    assert (len(spool), list(spool)) == (length, items)
    assert [spool[-n - 1] for n in range(length)] == items[::-1]
    assert spool[3 : 3 * BLOCK : 7] == items[3 : 3 * BLOCK : 7]
    for beyond in (length, length + 2 * BLOCK, -length - 1):
        with pytest.raises(IndexError):
            spool[beyond]


def test_it_can_be_read_while_it_grows():
    spool = Spool[int]()
    for number in range(5 * BLOCK):
        spool.append(number)
        assert spool[number // 3] == number // 3
    assert list(spool) == list(range(5 * BLOCK))
