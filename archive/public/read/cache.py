"""Cache what was worked out from the public records, most of it only until any of them changes."""

import threading
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from functools import wraps
from operator import attrgetter
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from .site import Site

A = TypeVar("A", bound=Hashable)
T = TypeVar("T")


def lru_by_weight(most: int, weight_of: Callable[[T], int]) -> LRUCache[Any, T]:
    """An answer that is too heavy by itself is still held, alone. Threads must share the cache under a lock."""
    return LRUCache(most, lambda answer: min(weight_of(answer), most))


class RevisionCache(Generic[A, T]):
    """Answers that hold for one public revision, or for as long as `held_for` says the same of the site.

    Unlike a cache keyed by the stamp, it lets go of everything older at once: an answer can be megabytes, and can name
    someone who has been withdrawn.
    """

    def __init__(
        self, most: int, weight_of: Callable[[T], int], held_for: Callable[[Site], str] = attrgetter("stamp")
    ) -> None:
        self._answers, self._held_for = lru_by_weight(most, weight_of), held_for
        self._stamp, self._lock = "", threading.Lock()

    def get(self, question: A, site: Site) -> T | None:
        with self._lock:
            if self._stamp != (stamp := self._held_for(site)):
                self._stamp = stamp
                self._answers.clear()
            return self._answers.get(question)

    def put(self, question: A, site: Site, answer: T) -> None:
        with self._lock:
            if self._stamp == self._held_for(site):
                self._answers[question] = answer


class Turns:
    """Has readers who ask the same thing together wait for one answer."""

    def __init__(self) -> None:
        self._locks = [threading.RLock() for _ in range(16)]

    def of(self, question: Hashable) -> AbstractContextManager[bool]:
        return self._locks[hash(question) % len(self._locks)]


def until_a_change(
    most: int, weight_of: Callable[[Any], int] = lambda _answer: 1
) -> Callable[[Callable[[A], T]], Callable[[A, Site], T]]:
    """Cache `most` answers, or that weight of them."""

    def decorate(work: Callable[[A], T]) -> Callable[[A, Site], T]:
        cached, turns = RevisionCache[A, T](most, weight_of), Turns()

        @wraps(work)
        def answer(question: A, site: Site) -> T:
            if (found := cached.get(question, site)) is None:
                with turns.of(question):
                    if (found := cached.get(question, site)) is None:
                        cached.put(question, site, found := work(question))
            return found

        return answer

    return decorate
