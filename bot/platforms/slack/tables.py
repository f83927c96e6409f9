"""Reads the tables that Slack makes of pasted spreadsheet cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.perception.documents.task_tables import Columns, cell_of, columns_of
from bot.platforms.fields import Fields
from bot.platforms.slack.blocks import tables_in
from bot.platforms.slack.markup import with_text
from bot.platforms.slack.workspace import Workspace
from domain.events import Event, Modality

_TITLE_ROWS = 5  # that may stand above the header


def table_events(message: Fields, outer: Event, workspace: Workspace) -> Iterator[Event]:
    """An event for each open task. It is named after its row, so that an edit to the row replaces it."""
    for number, table in enumerate(tables_in(message), 1):
        rows = [[with_text(outer, cell, workspace) for cell in row] for row in table]
        items = _action_items([[_unless_struck(cell.text) for cell in row] for row in rows])
        if items is None and _lacks_header(table):
            # Such rows are read like the same lines typed: only if they name work, and who is to do it.
            lines = "\n".join("• " + " | ".join(filter(None, row)) for row in table)
            yield replace(with_text(outer, lines, workspace), part=f"table-{number}")
        for at, item in (items or {}).items():
            mentions = tuple(mention for cell in rows[at] for mention in cell.mentions if mention.text in item)
            yield replace(
                outer,
                part=f"table-{number}-{at}",
                modality=Modality.FILE,
                text=item,
                mentions=tuple(sorted(mentions, key=lambda mention: item.index(mention.text))),
                links=tuple(link for cell in rows[at] for link in cell.links),
            )


def action_item(columns: Columns, row: Sequence[str]) -> str | None:
    """An open row in words. One without an owner is headed "To do", since English minutes assign only by name."""
    item = columns.action_item(row)
    if item and item.startswith("Action items:") and not cell_of(row, columns.owner):
        return "To do: " + item.partition("\n- ")[2]
    return item


def _action_items(rows: Sequence[Sequence[str]]) -> dict[int, str] | None:
    """The open tasks by their row. None if no row is the header of a task table."""
    for top, header in enumerate(rows[: _TITLE_ROWS + 1]):
        if columns := columns_of(header):
            return {at: item for at, row in enumerate(rows) if at > top and (item := action_item(columns, row))}
    return None


def _unless_struck(cell: str) -> str:
    return "" if cell.startswith("~") and cell.endswith("~") else cell


def _lacks_header(table: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is data already, to judge by a digit in it, as in a date or a mention."""
    return any(character.isdigit() for row in table[:1] if sum(map(bool, row)) > 1 for character in "".join(row))
