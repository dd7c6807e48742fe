"""Which of a web process's threads serve a request. Writers that wait for the lock can fill only their own lane."""

from enum import Enum, auto

from django.urls import Resolver404, resolve

from archive.admin.changes.confirmations import TAKING_DOWN


class Lane(Enum):
    READING = auto()
    SCREENS = auto()
    SAVES = auto()
    TAKE_DOWNS = auto()
    # An erasure goes on long after its withdrawal, and only a family's answers tell a "no" from a "yes".
    MAYBE_TAKE_DOWNS = auto()
    SIGNING_IN = auto()
    LETTERS = auto()


# More readers only contend for the interpreter. A thread starts when first needed, and keeps a database connection.
THREADS = {
    Lane.READING: 4,
    Lane.SCREENS: 2,
    Lane.SAVES: 3,
    Lane.TAKE_DOWNS: 2,
    Lane.MAYBE_TAKE_DOWNS: 2,
    Lane.SIGNING_IN: 1,
    Lane.LETTERS: 1,
}


def lane_of(method: str, path: str) -> Lane:
    reads = method in ("GET", "HEAD")
    if not path.startswith("/admin/"):
        if reads:
            return Lane.READING
        return Lane.MAYBE_TAKE_DOWNS if "/family/" in path and not path.endswith("/offer/") else Lane.LETTERS
    try:
        route = resolve(path).url_name
    except Resolver404:
        return Lane.SCREENS
    if route in TAKING_DOWN:
        return Lane.TAKE_DOWNS
    if reads:
        return Lane.SCREENS
    if route in ("login", "login_code"):
        return Lane.SIGNING_IN
    return Lane.MAYBE_TAKE_DOWNS if route == "person_erase" else Lane.SAVES
