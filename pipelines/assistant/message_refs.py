"""Gives each message that a run finds one ref, such as S3, which holds across its threads and restarts."""

import threading
from collections.abc import Iterable
from itertools import count

from domain.answers import Source


class MessageRefs:
    def __init__(self, known: Iterable[Source]) -> None:
        """`known` are the sources that the run had found before a restart."""
        self._refs = {source.said.key: source.ref for source in known if source.said}
        self._numbers = count(max((int(ref[1:]) for ref in self._refs.values()), default=0) + 1)
        self._lock = threading.Lock()

    def ref_of(self, key: str) -> str:
        """The ref of the event with this key."""
        with self._lock:
            if key not in self._refs:
                self._refs[key] = f"S{next(self._numbers)}"
            return self._refs[key]

    def key_of(self, ref: str) -> str | None:
        with self._lock:
            return next((key for key, known in self._refs.items() if known == ref), None)
