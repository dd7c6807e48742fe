"""Taking people out of a list and putting others in gives what sorting them all would."""

import random

from archive.curation.accounts.setup import operator
from archive.curation.people.publication import withdraw
from archive.public import read
from archive.values.names.collation import UNNAMED, initial_of, order_key
from archive.values.types.base import NOT_KNOWN
from tests.factories import them
from tests.pages.factories import crowd


def test_a_changed_list_has_the_order_and_the_letters_that_sorting_gives(source):
    chance, keys = random.Random(0), {}
    # So few letters that many people have one key. Some take several characters in a key, or share an initial.
    names = [NOT_KNOWN, *(first + more for first in "añnії가고" for more in ("", "a", "ñ", " n", "aa"))]
    for _ in range(4):
        coming = chance.choices(names, k=25)
        for id_, name in zip(crowd(source, [{"name": name} for name in coming]), coming, strict=True):
            keys[id_] = UNNAMED if name is NOT_KNOWN else order_key(name, "es")
        going = chance.sample(list(keys), 3)
        withdraw(operator(), them(*going), "The family asked")
        keys = {id_: key for id_, key in keys.items() if id_ not in going}

        found, ids = read.name_list(read.People(), "es", read.site()), sorted(sorted(keys), key=keys.get)
        assert (found.ids_between(0, 100), found.ids_between(7, 19)) == (ids, ids[7:19])
        initials = [initial_of(keys[id_]) for id_ in ids if keys[id_] != UNNAMED]
        assert (found.letters, found.named) == ({initials.index(each): each for each in initials}, len(initials))
