"""Prints the ledger and the audit log as tables."""

from collections.abc import Iterator, Mapping, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from bot.cli.terminal.screen import Screen
from bot.output.text import without_controls
from domain.cards import Block
from domain.changes import Change
from domain.todos import Todo
from pipelines.cards.details import detail_facts, detail_lines
from pipelines.cards.issues import issue_line
from pipelines.cards.view import View, dotted, plain, todo_title
from pipelines.core.app import TeamTransaction
from pipelines.privacy.audit_log import AuditEntry
from pipelines.todos.waiting import waiting_changes
from storage import proposals

NARROW = 72  # columns; below this a table leaves the title no room


def print_ledger_table(tx: TeamTransaction, todos: Sequence[Todo]) -> None:
    """Print todos as a table, or as a list in a narrow window."""
    screen, waiting = Screen(), waiting_changes(tx)
    if not todos:
        screen.say(tx.say("no_todos"))
    elif screen.console.width < NARROW:
        screen.blocks(_todo_block(tx.view, todo, waiting.get(todo.id)) for todo in todos)
    else:
        screen.console.print(_ledger_table(tx.view, todos, waiting))
    if any(proposal.needs_approval for proposal in proposals.waiting(tx.session, tx.team.name)):
        screen.say(tx.say("something_waits"), "dim")


def _ledger_table(view: View, todos: Sequence[Todo], waiting: Mapping[str, Change]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    table.add_column("", style="cyan", no_wrap=True)
    for heading in ("field_title", "field_owner", "field_due", "field_status"):
        table.add_column(view.say(heading), no_wrap=heading in ("field_due", "field_status"), overflow="fold")
    for todo in todos:
        title, owner = Text(without_controls(todo.title)), Text(without_controls(view.owners(todo)))
        issue = "".join(span.text for span in issue_line(view, todo))
        for details in filter(None, [dotted(detail_facts(view, todo)), issue, todo.note, *todo.links]):
            title.append(f"\n{without_controls(details)}", "dim")
        due = Text(view.day(todo.due) if todo.due else "", "red" if todo.is_overdue(view.today) else "none")
        due.append(f" {todo.due_time:%H:%M}" if todo.due_time else "")
        table.add_row(todo.id, title, owner, due, _status(view, todo, waiting.get(todo.id)))
    return table


def _todo_block(view: View, todo: Todo, waiting: Change | None) -> Block:
    state = view.blocked(todo) or _status(view, todo, waiting)
    facts = dotted([view.owners(todo), view.deadline(todo), *detail_facts(view, todo), state])
    return Block((todo_title(todo), plain(facts), *detail_lines(view, todo)), tag=todo.id)


def _status(view: View, todo: Todo, waiting: Change | None) -> str:
    return view.waiting(waiting) or view.say("blocked" if todo.blocked and todo.is_open else f"status_{todo.status}")


def print_audit_table(view: View, entries: Sequence[AuditEntry]) -> None:
    if not entries:
        Screen().say("Nobody has approved, edited or erased anything in that time.")
        return
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in (f"When ({view.team.timezone})", "Who", "Act", "What"):
        table.add_column(heading, overflow="fold", no_wrap=heading.startswith("When"))
    for entry in entries:
        when = f"{entry.time.astimezone(view.team.zone):%Y-%m-%d %H:%M}"
        cells = (when, entry.name or entry.actor, entry.act.replace("_", " "), dotted(_audit_details(view, entry)))
        table.add_row(*(Text(without_controls(cell)) for cell in cells))
    Screen().console.print(table)


def _audit_details(view: View, entry: AuditEntry) -> Iterator[str | None]:
    yield entry.todo
    yield f"proposal {entry.proposal}" if entry.proposal else None
    for field, values in entry.altered.items():
        old, new = (view.roster.name_of(value) or value for value in values)
        if old or new:
            yield f"{field}: {old} → {new or 'none'}" if old else f"{field}: {new}"
