"""Keep what was worked out from the public records, most of it only until any of them changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from functools import partial, wraps
from typing import Any, Generic, TypeVar

from .site import Site

A = TypeVar("A", bound=Hashable)
T = TypeVar("T")


class Recent(Generic[A, T]):
    """Answers to questions. When they weigh too much, the least used go. Threads may share it."""

    def __init__(self, most: int, weight_of: Callable[[T], int]) -> None:
        self._most, self._weight_of = most, weight_of
        self._answers: OrderedDict[A, T] = OrderedDict()
        self._lock, self._weight = threading.Lock(), 0

    def get(self, question: A) -> T | None:
        with self._lock:
            if (answer := self._answers.get(question)) is not None:
                self._answers.move_to_end(question)
            return answer

    def put(self, question: A, answer: T) -> None:
        with self._lock:
            if question in self._answers:
                self._weight -= self._weight_of(self._answers.pop(question))
            self._answers[question] = answer
            self._weight += self._weight_of(answer)
            while self._weight > self._most and len(self._answers) > 1:
                self._weight -= self._weight_of(self._answers.popitem(last=False)[1])


class Kept(Generic[A, T]):
    """Answers that hold for one public revision.

    Unlike a cache keyed by the stamp, it lets go of everything older at once: an answer can be megabytes, and can name
    someone who has been withdrawn.
    """

    def __init__(self, most: int, weight_of: Callable[[T], int]) -> None:
        self._empty: Callable[[], Recent[A, T]] = partial(Recent, most, weight_of)
        # Read and replaced as one, so that no thread puts an answer under another's stamp.
        self._held: tuple[str, Recent[A, T]] = "", self._empty()

    def get(self, question: A, site: Site) -> T | None:
        stamp, answers = self._held
        if stamp == site.stamp:
            return answers.get(question)
        self._held = site.stamp, self._empty()
        return None

    def put(self, question: A, site: Site, answer: T) -> None:
        stamp, answers = self._held
        if stamp == site.stamp:
            answers.put(question, answer)


class Turns:
    """Has readers who ask the same thing together wait for one answer."""

    def __init__(self) -> None:
        self._locks = [threading.RLock() for _ in range(16)]

    def of(self, question: Hashable) -> AbstractContextManager[bool]:
        return self._locks[hash(question) % len(self._locks)]


def until_a_change(
    most: int, weight_of: Callable[[Any], int] = lambda _answer: 1
) -> Callable[[Callable[[A], T]], Callable[[A, Site], T]]:
    """Keep `most` answers, or that weight of them."""

    def decorate(work: Callable[[A], T]) -> Callable[[A, Site], T]:
        kept, turns = Kept[A, T](most, weight_of), Turns()

        @wraps(work)
        def answer(question: A, site: Site) -> T:
            if (found := kept.get(question, site)) is None:
                with turns.of(question):
                    if (found := kept.get(question, site)) is None:
                        kept.put(question, site, found := work(question))
            return found

        return answer

    return decorate
