"""Writes todos as CSV for Excel and other spreadsheets."""

import csv
import io
import re
from collections.abc import Sequence

from bot.output.text import one_line, source_link
from domain.todos import Todo
from pipelines.cards.details import how_often
from pipelines.cards.issues import issue_state
from pipelines.cards.view import View

HEADINGS = (
    *("column_id", "field_title", "field_owner", "field_due", "field_status"),
    *("column_created", "column_chat", "column_quote", "column_link", "field_blocker"),
    *("column_co_owners", "column_waiting_for"),
    *("field_due_time", "field_repeats", "field_urgent", "field_requester", "field_links", "field_note"),
)
ISSUE_HEADINGS = ("column_issue", "column_issue_link", "column_issue_state")
# In much of Europe Excel splits at semicolons, whatever the quotation marks say, so a cell may start there too.
_CELL_START, _FORMULA = r"(^|;)", r"(?=[\s\"']*[-+=@－＋＝＠])"


def as_csv(view: View, todos: Sequence[Todo]) -> bytes:
    """The todos in UTF-8 with a byte order mark, without which Excel assumes the local code page."""
    text = io.StringIO()
    writer = csv.writer(text)
    headings = HEADINGS + ISSUE_HEADINGS * bool(view.team.tracker or any(todo.issue for todo in todos))
    writer.writerow(map(view.say, headings))
    rows = (_cells(view, todo)[: len(headings)] for todo in todos)
    writer.writerows([escape_formula(one_line(cell or "")) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def escape_formula(cell: str) -> str:
    return re.sub(_CELL_START + _FORMULA, r"\1'", cell)


def unescape_formula(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", cell)


def _cells(view: View, todo: Todo) -> tuple[str | None, ...]:
    return (
        todo.id,
        todo.title,
        view.roster.name_of(todo.owner),
        todo.due.isoformat() if todo.due else None,
        view.say(f"status_{todo.status}"),
        view.team.day_of(todo.raised).isoformat(),
        view.chat(todo.chat),
        todo.evidence[0].quote if todo.evidence else None,
        source_link(todo),
        todo.blocker or (view.say("blocked") if todo.blocked else None),
        "; ".join(view.roster.names_of(todo.owners)[1:]),
        "; ".join(view.roster.names_of(todo.waiting_for)) if todo.by_each else None,
        f"{todo.due_time:%H:%M}" if todo.due_time else None,
        how_often(view, todo.repeats) if todo.repeats else None,
        view.say("answer_yes") if todo.urgent else None,
        view.roster.name_of(todo.requester),
        " ".join(todo.links),
        todo.note,
        *((todo.issue.key, todo.issue.url, issue_state(view, todo.issue)) if todo.issue else (None, None, None)),
    )
