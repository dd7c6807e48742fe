"""The example's dealings with readers: a relative with a wish, and a letter that waits for a moderator."""

import secrets

from archive.curation.families.contacts import add_contact, confirm_contact, make_link
from archive.curation.families.submissions import Post, receive
from archive.curation.families.wishes import state_wishes
from archive.models import LetterKind, User
from archive.values.wishes import Matter


def add_a_relative(user: User, child: str) -> None:
    mother = add_contact(user, child, "Wen Shuyi", "Her mother", "shuyi@family.example")
    confirm_contact(user, mother.id, "Two of the moderators have known her since the school opened.")
    make_link(user, mother.id)
    state_wishes(user, mother.id, {Matter.SEARCH_ENGINES: False})


def add_a_letter(teacher: str) -> None:
    letter = Post(
        LetterKind.MEMORY,
        "She let me keep the class snail over the summer, and wrote to ask how he was getting on.",
        teacher,
        signature="One of her first pupils",
        sender="Nessa Orrowell",
        reach="nessa@post.example",
    )
    receive(letter, secrets.token_hex(16), address="the example")
