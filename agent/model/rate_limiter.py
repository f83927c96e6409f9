"""Limits parallel and per-minute model requests across threads, and fails fast while the server is down."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from agent.model.errors import OutageError

MAX_FAILURES = 4  # in a row, after which the server counts as down
OUTAGE_SECONDS = 30


class RateLimiter:
    def __init__(self, parallel: int, per_minute: int) -> None:
        self._slots = threading.BoundedSemaphore(parallel)
        self._lock = threading.Lock()
        self._starts: deque[float] = deque(maxlen=per_minute)
        self._paused_until = self._down_until = 0.0
        self._cause = ""
        self._failures = 0

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Waits until a request may start. Raises OutageError while the server counts as down."""
        with self._slots:
            while (wait := self._try_start()) > 0:
                time.sleep(min(wait, 1))
            yield

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def succeeded(self) -> None:
        with self._lock:
            self._failures, self._down_until = 0, 0.0

    def failed(self, cause: str, weight: int = MAX_FAILURES) -> None:
        """Counts a request that failed after all its retries. The default weight marks the server as down at once."""
        with self._lock:
            self._failures += weight
            if self._failures >= MAX_FAILURES:
                self._cause, self._down_until = cause, time.monotonic() + OUTAGE_SECONDS

    def _try_start(self) -> float:
        """Records a request's start, or returns the seconds to wait before trying again."""
        with self._lock:
            now = time.monotonic()
            if now < self._down_until:
                raise OutageError(self._cause)
            full = len(self._starts) == self._starts.maxlen
            wait = max(self._paused_until, self._starts[0] + 60 if full else 0) - now
            if wait <= 0:
                self._starts.append(now)
            return wait
