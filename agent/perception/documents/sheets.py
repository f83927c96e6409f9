"""Reads the task table in a CSV file or the like. Any other table yields nothing."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from agent.perception.documents.task_tables import Columns, columns_of
from agent.perception.documents.tracker_tables import PLAIN_COLUMNS, tracker_export
from config.unreadable import UnreadableFileError
from domain.media import Passage

_SEPARATORS = ",;\t|，"
_TITLE_ROWS = 20
_LONGEST_HEADER = 50_000  # Jira exports a column for every custom field, comment and label


@dataclass(frozen=True, slots=True)
class Table:
    header: list[str]
    columns: Columns
    rows: list[tuple[int, list[str]]]  # those under the header, each with the line where it starts


def read_sheet(text: str) -> list[Passage]:
    table = find_table(text)
    return [Passage(item) for _, row in table.rows if (item := table.columns.action_item(row))] if table else []


def find_table(text: str, *, expected: bool = False) -> Table | None:
    """Finds a task table's header, which may stand under a title, by trying each separator."""
    lines = text.split("\n")
    top = islice(((number, line) for number, line in enumerate(lines) if any(map(str.isalpha, line))), _TITLE_ROWS)
    for number, line in top:
        for separator in _SEPARATORS:
            header = _header(line, separator)
            if export := tracker_export(header):
                _, *rows = _rows(lines[number:], separator, skipped=number)
                return Table(export.header(), PLAIN_COLUMNS, [(at, export.row(cells)) for at, cells in rows])
            if columns := columns_of(header, expected=expected):
                _, *rows = _rows(lines[number:], separator, skipped=number)
                return Table(header, columns, rows)
    return None


def starts_as_sheet(text: str) -> bool:
    """Whether plain text opens with a task table's header, as when a table was pasted into it."""
    line = text.lstrip().partition("\n")[0]
    return any(columns_of(_header(line, separator)) for separator in ",;")


def _header(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), [])


def _rows(lines: list[str], separator: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    # An unclosed quotation mark would swallow the rest of the file. This last row shows that it has.
    reader = csv.reader(io.StringIO("\n".join([*lines, "\0"])), delimiter=separator, skipinitialspace=True)
    start = 1
    with suppress(csv.Error):
        for row in reader:
            if row == ["\0"]:
                return
            if any("\0" in cell for cell in row):
                break
            yield skipped + start, row
            start = reader.line_num + 1
    raise UnreadableFileError("file_unclosed_quote", line=skipped + start)
