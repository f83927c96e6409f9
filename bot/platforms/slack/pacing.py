"""Spaces out the calls to one of Slack's methods, across threads, after Slack has throttled them."""

import time
from math import inf
from threading import Lock

SPACING_SECONDS = 1.25  # 48 calls a minute, of the 50 that Slack allows for history
REPEAT_SECONDS = 5 * 60  # a second refusal within this time shows more than a burst
PACED_SECONDS = 60 * 60


class Pacer:
    """Lets calls through at once until they are throttled twice, and then in turn, so that no thread starves."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._next_turn = self._last_throttled = self._paced_until = -inf

    def wait_for_turn(self) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_turn)
            self._next_turn = turn + (SPACING_SECONDS if now < self._paced_until else 0)
        if turn > now:
            time.sleep(turn - now)

    def throttled(self, seconds: float) -> None:
        """Hold back every call for as long as Slack asked."""
        with self._lock:
            now = time.monotonic()
            if now - self._last_throttled < REPEAT_SECONDS:
                self._paced_until = now + PACED_SECONDS
            self._last_throttled, self._next_turn = now, max(self._next_turn, now + seconds)
