"""Compares stored times with the present, allowing for a clock that was wrong when they were stored."""

from datetime import datetime, timedelta

TOLERANCE = timedelta(minutes=5)  # by which two machines' clocks may differ


def is_future(moment: datetime | None, now: datetime) -> bool:
    """Whether something is recorded as having happened later than now, which takes a wrong clock."""
    return moment is not None and moment > now + TOLERANCE


def is_recent(moment: datetime, now: datetime, period: timedelta) -> bool:
    """Whether something happened less than `period` ago. A time in the future is not recent: it would be for years."""
    return now - moment < period and not is_future(moment, now)


def is_waiting(until: datetime | None, now: datetime, longest: timedelta) -> bool:
    """Whether a wait goes on. One that ends later than the longest of its kind could is void."""
    return until is not None and now < until and not is_future(until, now + longest)
