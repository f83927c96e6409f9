"""How a team's work stands: what the lead's view flags, and what a recap tells. It is about todos, never people."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from domain.changes import Change
from domain.extraction import Note
from domain.todos import Status, Todo

SOON = timedelta(days=7)
SLIPS_AT_RISK = 2  # one new date is ordinary planning


class Flag(StrEnum):
    """Why a todo is in the lead's view, the most pressing first."""

    BLOCKED = "blocked"
    OVERDUE = "overdue"
    UNOWNED = "unowned"
    SLIPPED = "slipped"
    DUE_SOON = "due_soon"
    REPORTED = "reported"  # somebody has reported a change, which waits for approval


@dataclass(frozen=True, slots=True)
class Slip:
    """A todo's first deadline, which is earlier than its present one."""

    first: date
    times: int


@dataclass(frozen=True, slots=True)
class Standing:
    """One approved todo, with what else is known of it."""

    todo: Todo
    owners: tuple[str, ...]  # of open work, only those who are on the team and still have it to do
    waiting: Change | None = None
    slip: Slip | None = None

    @property
    def status(self) -> Status:
        """The todo's status, or the one that it has been reported to have."""
        return self.waiting.applied_to(self.todo).status if self.waiting else self.todo.status

    def flags(self, today: date) -> list[Flag]:
        """Work that was reported done, moved, handed over or blocked is neither overdue nor due soon."""
        todo, waiting = self.todo, self.waiting
        if self.status is not Status.OPEN:
            return [Flag.REPORTED] if todo.is_open else []
        is_reported = waiting is not None and waiting.answers_reminder
        applies = {
            Flag.BLOCKED: (waiting.applied_to(todo) if waiting else todo).blocked,
            Flag.OVERDUE: not is_reported and todo.is_overdue(today),
            Flag.UNOWNED: not self.owners,
            Flag.SLIPPED: self.slip is not None,
            Flag.DUE_SOON: not is_reported and todo.due is not None and today <= todo.due <= today + SOON,
            Flag.REPORTED: is_reported,
        }
        return [flag for flag in Flag if applies[flag]]


class Stage(StrEnum):
    """The sections of a recap that list todos, in their order."""

    DONE = "done"
    IN_PROGRESS = "in_progress"
    AT_RISK = "at_risk"
    NEXT_WEEK = "next_week"


@dataclass(frozen=True, slots=True)
class Recap:
    first: date
    last: date
    stages: Mapping[Stage, tuple[Standing, ...]]
    decisions: tuple[Note, ...]
    unapproved: int  # new todos, which a recap leaves out


def next_week(today: date) -> tuple[date, date]:
    """The Monday and the Sunday of the coming week."""
    monday = today + timedelta(days=7 - today.weekday())
    return monday, monday + timedelta(days=6)


def stage_of(standing: Standing, today: date) -> Stage | None:
    """The one section of a recap that a todo belongs in. None for cancelled work."""
    if standing.status is not Status.OPEN:
        return Stage.DONE if standing.status is Status.DONE else None
    flags, (monday, sunday) = set(standing.flags(today)), next_week(today)
    keeps_slipping = standing.slip is not None and standing.slip.times >= SLIPS_AT_RISK
    if flags & {Flag.BLOCKED, Flag.OVERDUE} or flags >= {Flag.UNOWNED, Flag.DUE_SOON} or keeps_slipping:
        return Stage.AT_RISK
    due = standing.todo.due
    return Stage.NEXT_WEEK if due and monday <= due <= sunday else Stage.IN_PROGRESS
