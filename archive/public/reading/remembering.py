"""Keep what was worked out from the public records, until any of them changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import TypeVar

from .site import Site

A = TypeVar("A", bound=Hashable)
T = TypeVar("T")


def until_a_change(most: int) -> Callable[[Callable[[A], T]], Callable[[A, Site], T]]:
    """Unlike a cache keyed by the stamp, it lets go of everything older at once: an answer can be megabytes."""

    def decorate(work: Callable[[A], T]) -> Callable[[A, Site], T]:
        kept: OrderedDict[A, T] = OrderedDict()
        lock, stamp = threading.Lock(), ""

        @wraps(work)
        def answer(question: A, site: Site) -> T:
            nonlocal stamp
            with lock:
                if stamp != site.stamp:
                    kept.clear()
                    stamp = site.stamp
                if question in kept:
                    kept.move_to_end(question)
                    return kept[question]
            result = work(question)
            with lock:
                if stamp == site.stamp:
                    kept[question] = result
                    if len(kept) > most:
                        kept.popitem(last=False)
            return result

        return answer

    return decorate
