"""Recognises the exports of Todoist, Trello, Linear, Asana and Jira, and rewrites their rows as a plain task table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agent.language.given_up import means_given_up
from agent.perception.documents.task_tables import HEADINGS, Columns, column_named, status_in
from domain.todos import Status

Cell = Callable[[str], str]  # a row's text under the heading that matches a pattern

PLAIN_COLUMNS = Columns(task=0, owner=1, due=2, status=3, tick=None)


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """One tracker's headings, as patterns. Of several headings for a field, the first whose cell is filled counts."""

    marks: tuple[str, ...]  # headings that tell this export from any other table
    task: str
    owner: tuple[str, ...]
    due: tuple[str, ...]
    status: tuple[str, ...]
    created: tuple[str, ...] = ()
    closed: Callable[[Cell], Status | None] = lambda cell: None  # what other columns say, over the status's name
    is_task: Callable[[Cell], bool] = lambda cell: True
    title: Callable[[str], str] = str
    name: Callable[[str], str] = str


def _is_todoist_task(cell: Cell) -> bool:
    """A task that starts with an asterisk has no checkbox, and serves as a heading."""
    return not re.match(r"(?i)section|note|meta", cell("type")) and not cell("content").startswith("* ")


def _todoist_title(content: str) -> str:
    """The content without its @labels and Markdown."""
    return re.sub(r"(?<!\S)@\S+|\*\*", "", re.sub(r"\[([^\[\]]{1,300})\]\([^() ]{1,2000}\)", r"\1", content)).strip()


def _trello_closed(cell: Cell) -> Status | None:
    if cell("due complete").lower() == "true" or status_in(cell("list name")) is Status.DONE:
        return Status.DONE
    return Status.CANCELLED if cell("archived").lower() == "true" else None


def _linear_closed(cell: Cell) -> Status | None:
    if cell("cancell?ed"):
        return Status.CANCELLED
    if cell("completed") or status_in(cell("status")) is Status.DONE:
        return Status.DONE
    return Status.CANCELLED if cell("archived") else None


def _jira_closed(cell: Cell) -> Status | None:
    """Jira calls work that was given up done too, and tells it apart by its resolution."""
    resolution = re.sub(r"(?i)^(unresolved|未解决)$", "", cell("resolution|解决结果"))
    for word in (resolution, cell("status|状态")):
        if means_given_up(word) or status_in(word) is Status.CANCELLED:
            return Status.CANCELLED
    category = cell("status category|状态类别")
    if category.lower() in ("to do", "in progress"):  # a reopened issue may keep its resolution
        return Status.OPEN
    return Status.DONE if status_in(category) is Status.DONE or resolution or cell("resolved|已解决") else None


TRACKERS = {
    "Todoist": ExportFormat(
        marks=("type", "content", "indent|priority"),
        task="content",
        owner=("responsible",),
        due=("deadline", "date|due date"),
        status=(),
        is_task=_is_todoist_task,
        title=_todoist_title,
        name=lambda name: re.sub(r" ?\(\d+\)$", "", name),
    ),
    "Trello": ExportFormat(
        marks=("card name", "list name|card id"),
        task="card name",
        owner=("members",),
        due=("due date",),
        status=("list name",),
        closed=_trello_closed,
    ),
    "Linear": ExportFormat(
        marks=("title", "status", "completed", "cancell?ed", "archived"),
        task="title",
        owner=("assignee",),
        due=("due date",),
        status=("status",),
        created=("created",),
        closed=_linear_closed,
    ),
    "Asana": ExportFormat(
        marks=("task id", "name", "completed at", "last modified|section/column"),
        task="name",
        owner=("assignee", "assignee email"),
        due=("due date",),
        status=("section/column",),
        created=("created at",),
        closed=lambda cell: Status.DONE if cell("completed at") else None,
    ),
    "Jira": ExportFormat(
        marks=("summary|概要|摘要", "issue key|work item key|(问题|事务)(关键字|密钥)"),
        task="summary|概要|摘要",
        owner=(HEADINGS["owner"],),
        due=(HEADINGS["due"],),
        status=(HEADINGS["status"],),
        created=("created|创建日期|已创建",),
        closed=_jira_closed,
    ),
}


class TrackerExport:
    """Rewrites one export's rows with the columns task, owner, due, status and created."""

    def __init__(self, tracker: ExportFormat, header: Sequence[str]) -> None:
        self._tracker, self._header = tracker, header
        self._fields = ((tracker.task,), tracker.owner, tracker.due, tracker.status, tracker.created)
        self._columns: dict[str, int | None] = {}

    def header(self) -> list[str]:
        """The export's own headings for those columns; empty for one that it lacks."""
        return [" / ".join(filter(None, (self._cell(self._header, name) for name in field))) for field in self._fields]

    def row(self, cells: Sequence[str]) -> list[str]:
        """The row rewritten, with any cells beyond the header kept at its end. Empty for a section or a comment."""

        def cell(heading: str) -> str:
            return self._cell(cells, heading)

        tracker = self._tracker
        if cells == self._header or not any(cells) or not tracker.is_task(cell):
            return []
        task, owner, due, status, created = (next(filter(None, map(cell, field)), "") for field in self._fields)
        status = tracker.closed(cell) or status or Status.OPEN
        return [tracker.title(task), tracker.name(owner), due, str(status), created, *cells[len(self._header) :]]

    def _cell(self, cells: Sequence[str], heading: str) -> str:
        if heading not in self._columns:
            self._columns[heading] = column_named(self._header, heading)
        column = self._columns[heading]
        return cells[column].strip() if column is not None and column < len(cells) else ""


def tracker_export(header: Sequence[str]) -> TrackerExport | None:
    for tracker in TRACKERS.values():
        if all(column_named(header, mark) is not None for mark in tracker.marks):
            return TrackerExport(tracker, header)
    return None
