"""Says which todos are wanted. pipelines/todos/filtering.py finds them."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from domain.todos import Status


@dataclass(frozen=True, slots=True)
class Period:
    """Days in the team's zone, with the first and the last. `date.min` or `date.max` leaves an end open."""

    first: date = date.min
    last: date = date.max

    def __contains__(self, day: date | None) -> bool:
        return day is not None and self.first <= day <= self.last


class Mark(StrEnum):
    """Something that a todo either is or is not."""

    OVERDUE = "overdue"
    BLOCKED = "blocked"
    AT_RISK = "at_risk"  # as in a recap
    SLIPPED = "slipped"  # due later than it first was
    UNOWNED = "unowned"
    UNDATED = "undated"
    URGENT = "urgent"
    RECURRING = "recurring"
    UNACCEPTED = "unaccepted"  # its owner has not said yes
    QUIET = "quiet"  # nothing has been heard of it for a week
    WAITING = "waiting"  # it, or a change to it, waits for approval


@dataclass(frozen=True, slots=True)
class TodoFilter:
    """A todo has to meet every field that is set. Of several statuses, people or chats, any one will do."""

    statuses: frozenset[Status] = frozenset({Status.OPEN})
    owners: tuple[str, ...] = ()  # each a Person.id, or an imported owner who matches nobody
    other_than: tuple[str, ...] = ()  # owners whose todos are left out
    requesters: tuple[str, ...] = ()
    chats: tuple[str, ...] = ()  # where it was raised
    words: str = ""  # all of them stand in its title
    due: Period | None = None
    closed: Period | None = None
    raised: Period | None = None
    marks: frozenset[Mark] = frozenset()  # it has all of these
    without: frozenset[Mark] = frozenset()  # none of these
    any_marks: frozenset[Mark] = frozenset()  # and one of these at least
