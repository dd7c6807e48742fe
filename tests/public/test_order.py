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
    names = [NOT_KNOWN, *(f"{first}{more} Oster" for first in "añnії가고" for more in ("", "a", "ñ", " n", "aa"))]
    # Those who come, come first, because a namesake of someone withdrawn would be held.
    for coming, going in ((25, 0), (25, 0), (25, 10), (0, 40)):
        chosen = chance.choices(names, k=coming)
        for id_, name in zip(crowd(source, [{"name": name} for name in chosen]), chosen, strict=True):
            keys[id_] = UNNAMED if name is NOT_KNOWN else order_key(name, "es")
        for id_ in (gone := chance.sample(list(keys), going)):
            del keys[id_]
        withdraw(operator(), them(*gone), "The family asked")

        found, ids = read.name_list(read.People(), "es", read.site()), sorted(sorted(keys), key=keys.get)
        assert (found.ids_between(0, 100), found.ids_between(7, 19)) == (ids, ids[7:19])
        initials = [initial_of(keys[id_]) for id_ in ids if keys[id_] != UNNAMED]
        assert (found.letters, found.named) == ({initials.index(each): each for each in initials}, len(initials))
