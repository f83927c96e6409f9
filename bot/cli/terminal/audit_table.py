"""The audit log as a table."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from bot.cli.terminal.screen import Screen
from bot.output.text import without_controls
from pipelines.cards.view import View, dotted
from pipelines.privacy.audit_log import AuditEntry


def print_audit(view: View, entries: Sequence[AuditEntry]) -> None:
    if not entries:
        Screen().say("Nobody has approved, edited or erased anything in that time.")
        return
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in (f"When ({view.team.timezone})", "Who", "Act", "What"):
        table.add_column(heading, overflow="fold", no_wrap=heading.startswith("When"))
    for entry in entries:
        when = f"{entry.time.astimezone(view.team.zone):%Y-%m-%d %H:%M}"
        cells = (when, entry.name or entry.actor, entry.act.replace("_", " "), dotted(_what(view, entry)))
        table.add_row(*(Text(without_controls(cell)) for cell in cells))
    Screen().console.print(table)


def _what(view: View, entry: AuditEntry) -> Iterator[str | None]:
    yield entry.todo
    yield f"proposal {entry.proposal}" if entry.proposal else None
    for field, values in entry.altered.items():
        old, new = (view.roster.name_of(value) or value for value in values)
        if old or new:
            yield f"{field}: {old} → {new or 'none'}" if old else f"{field}: {new}"
