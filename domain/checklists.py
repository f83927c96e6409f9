"""A checklist's tasks, as a platform reports them and as they are stored.

Each task is stored as an event of its own, and so is each tick. Their `part` names the task, so the evidence of a todo
says exactly which task it is, whatever the todo is called by then.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

TASK_PART = "task-"  # how the part of each of these events begins


class TaskAction(StrEnum):
    LISTED = "listed"
    TICKED = "ticked"
    UNTICKED = "unticked"


class TickAccess(StrEnum):
    """Who can tick a task."""

    ANYONE = "anyone"
    AUTHOR = "author"
    EDITING = "editing"  # a checkbox in a text: its author, by editing the message


@dataclass(frozen=True, slots=True)
class ReportedTask:
    """What a message says of one task. Platforms leave much out, which storing it fills in from the chat's history."""

    number: int | None  # within its checklist; None for a checkbox in a text
    text: str = ""  # empty when the message only ticks or unticks it
    done: bool | None = None  # None when the message does not say
    checklist: str | None = None  # the id of the message that holds the list
    heading: str = ""  # the list's title, or the line that the task stands under
    access: TickAccess = TickAccess.ANYONE
    ticked_at: datetime | None = None  # where a list tells of an earlier tick
    ticked_by: str | None = None  # the account that made that tick


@dataclass(frozen=True, slots=True)
class TaskEntry:
    """What a stored event does to a task. A listed task's text is its heading, if any, and a line with its words."""

    action: TaskAction
    checklist: str
    number: int
    access: TickAccess = TickAccess.ANYONE
    guessed: bool = False  # the platform did not say which checklist, and several would fit

    @property
    def name(self) -> str:
        return task_name(self.checklist, self.number)


def task_name(checklist: str, number: int) -> str:
    """Unique in a chat. It is the part of the event that lists the task, and the start of each tick's."""
    return f"{TASK_PART}{checklist}-{number}"


def task_named_in(part: str) -> str | None:
    return part.partition(" ")[0] if part.startswith(TASK_PART) else None


def heading_and_words(text: str) -> tuple[str, str]:
    heading, _, words = text.rpartition("\n")
    return heading, words
