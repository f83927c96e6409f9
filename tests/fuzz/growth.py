"""Tells by processor time whether reading a text takes more than linear time."""

import signal
import time
from contextlib import contextmanager
from dataclasses import dataclass

STEP = 4  # how much longer the long text is. Linear work then takes 4 times as long, and quadratic work 16 times
MAX_RATIO = 8


class TooSlowError(BaseException):
    """Not an Exception, so that no handler in the product takes it."""


@dataclass(frozen=True)
class Repetition:
    """A text that can be made any length by repeating one fragment."""

    before: str
    fragment: str
    after: str

    def text(self, length):
        return self.before + self.fragment * (length // len(self.fragment)) + self.after

    def __str__(self):
        return f"{self.before[-60:]!r} + {self.fragment!r} * n + {self.after[:30]!r}"


@contextmanager
def time_limit(seconds):
    """Of processor time. A timer on that clock itself would make Linux report it in steps of several milliseconds."""
    end = time.process_time() + seconds

    def check(*_):
        if time.process_time() > end:
            raise TooSlowError

    previous = signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds / 4)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def excess_growth(read, repetition, length, *, negligible, limit):
    """How the time grows, in words, if that is faster than the length. Times are in seconds.

    A suspect is measured again with other lengths, because the first reading may have filled a cache or met a pause.
    """

    def seconds(characters):
        text, started = repetition.text(characters), time.process_time()
        read(text)
        return time.process_time() - started

    try:
        with time_limit(limit):
            for size in (length, length + length // 4):
                if (long := seconds(size)) < negligible or long < MAX_RATIO * (short := seconds(size // STEP)):
                    return None
    except TooSlowError:
        return f"over {limit:g} s for about {length:,} characters"
    return f"{short * 1000:.1f} ms, then {long * 1000:.0f} ms for {size:,} characters"
