"""Measures how long a step of a trace took."""

import time


def elapsed_ms(since: float) -> int:
    """The milliseconds since a reading of `time.monotonic()`."""
    return round((time.monotonic() - since) * 1000)
