"""Keep what was worked out from the public records, until any of them changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Generic, TypeVar

from .site import Site

A = TypeVar("A", bound=Hashable)
T = TypeVar("T")


class Kept(Generic[A, T]):
    """Answers that hold for one public revision. When they weigh too much, the least used go.

    Unlike a cache keyed by the stamp, it lets go of everything older at once: an answer can be megabytes, and can name
    someone who has been withdrawn.
    """

    def __init__(self, most: int, weight_of: Callable[[T], int]) -> None:
        self._most, self._weight_of = most, weight_of
        self._answers: OrderedDict[A, T] = OrderedDict()
        self._lock, self._stamp, self._weight = threading.Lock(), "", 0

    def get(self, question: A, site: Site) -> T | None:
        with self._lock:
            if self._stamp != site.stamp:
                self._answers.clear()
                self._stamp, self._weight = site.stamp, 0
            if (answer := self._answers.get(question)) is not None:
                self._answers.move_to_end(question)
            return answer

    def put(self, question: A, site: Site, answer: T) -> None:
        with self._lock:
            if self._stamp != site.stamp or question in self._answers:
                return
            self._answers[question] = answer
            self._weight += self._weight_of(answer)
            while self._weight > self._most and len(self._answers) > 1:
                self._weight -= self._weight_of(self._answers.popitem(last=False)[1])


def until_a_change(
    most: int, weight_of: Callable[[Any], int] = lambda _answer: 1
) -> Callable[[Callable[[A], T]], Callable[[A, Site], T]]:
    """Keep `most` answers, or that weight of them. Readers who ask the same thing together wait for one answer."""

    def decorate(work: Callable[[A], T]) -> Callable[[A, Site], T]:
        kept: Kept[A, T] = Kept(most, weight_of)
        turns = [threading.RLock() for _ in range(16)]

        @wraps(work)
        def answer(question: A, site: Site) -> T:
            if (found := kept.get(question, site)) is None:
                with turns[hash(question) % len(turns)]:
                    if (found := kept.get(question, site)) is None:
                        kept.put(question, site, found := work(question))
            return found

        return answer

    return decorate
