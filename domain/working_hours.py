"""The days and hours in which a person may be reminded."""

from dataclasses import dataclass
from datetime import time


@dataclass(frozen=True, slots=True)
class WorkingHours:
    days: tuple[int, ...] = (0, 1, 2, 3, 4)  # Monday is 0; none for someone who is never to be reminded
    start: time = time(9)
    end: time = time(18)
