"""Finds the messages on which reading fails, so that one of them does not cost a team its digest."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from domain.errors import WeekloopError
from domain.events import Event
from domain.extraction import Week

MOST_SKIPPED = 10  # with more, the fault is not in the messages
NOT_A_MESSAGES_FAULT = (WeekloopError, OSError, MemoryError, ImportError)
HARMLESS_TEXT = "I'll send the report by Friday."


def without_faulty(week: Week, read: Callable[[Week], object]) -> Week | None:
    """The week without the messages on which `read` raises. None if leaving out a few does not help."""
    said = list(week.all_events)
    last, fresh = said[-1], {event.key for event in week.events}
    probe = Event(last.chat, "probe", last.speaker, last.time, HARMLESS_TEXT)  # context alone would not be read

    def up_to(count: int, *more: Event) -> Week:
        earlier = [event for event in said[:count] if event.key not in fresh]
        return replace(week, earlier=earlier, events=[*said[len(earlier) : count], *more])

    def fails(count: int) -> bool:
        try:
            read(up_to(count, probe))
        except Exception:
            return True
        return False

    if fails(0) or not fails(len(said)):
        return None
    for _ in range(MOST_SKIPPED):
        # The shortest start of the week that fails ends with the message at fault.
        del said[bisect_left(range(1, len(said)), True, key=fails)]
        if not fails(len(said)):
            return up_to(len(said))
    return None
