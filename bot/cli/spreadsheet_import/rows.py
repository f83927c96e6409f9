"""Parses a team's own spreadsheet into rows that can be imported as todos."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from agent.language.script import simplified
from agent.perception.documents.sheets import Table
from agent.perception.documents.task_tables import cell_of, column_named
from bot.cli.spreadsheet_import import dates
from bot.cli.spreadsheet_import.tables import read_tables
from bot.output.formats.spreadsheet import unescape_formula
from bot.output.text import one_line
from config.unreadable import UnreadableFileError
from domain.errors import InputError
from domain.excerpts import shortened
from domain.people import MAX_GROUP
from domain.todos import MAX_TITLE, Status
from pipelines.cards.view import MAX_NAME, View, dotted
from pipelines.todos.spreadsheet_import import Row

ID = r"id|编号"
CO_OWNERS = r"other owners|co-?owners|其他负责人"
CREATED = r"(date )?(created|added|opened|raised)( on| at| date| time)?|(创建|建立|提出|登记)(日期|时间)|已创建"
OPEN = re.compile(
    r"|open|new|to.?do|doing|wip|(in|not|on) .*|started|ongoing|pending|waiting|blocked|backlog|active|planned|review"
    r"|overdue|late|no|false|\d\d? ?%|[未待].*|.*中|否|受阻|阻塞|暂停|延期|逾期"
)


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[Row]
    columns: list[str]  # for each table, a line that gives each field's heading in the file
    remarks: list[str]  # notes on whatever was skipped, changed or assumed


def read_rows(path: Path, view: View, date_order: str | None = None) -> Sheet:
    try:
        sheets = [_worksheet(name, table, view, date_order) for name, table in read_tables(path, view).items()]
    except UnreadableFileError as error:
        raise InputError(f"{path}: {error.reason(view.say)}") from None
    except InputError as error:
        raise InputError(f"{path}: {one_line(str(error))}") from None
    return Sheet(
        [row for sheet in sheets for row in sheet.rows],
        [line for sheet in sheets for line in sheet.columns],
        [remark for sheet in sheets for remark in sheet.remarks],
    )


def _worksheet(name: str, table: Table | None, view: View, date_order: str | None) -> Sheet:
    """Parses one table, and puts its worksheet's name before all that is said about it."""

    def named(what: str) -> str:
        return view.say("sheet_in_worksheet", name=one_line(name), what=what) if name else what

    try:
        sheet = _SheetParser(table, view, date_order).sheet() if table else Sheet([], [], [view.say("sheet_not_tasks")])
    except InputError as error:
        raise InputError(named(str(error))) from None
    return Sheet(sheet.rows, list(map(named, sheet.columns)), list(map(named, sheet.remarks)))


class _SheetParser:
    def __init__(self, table: Table, view: View, date_order: str | None) -> None:
        self._table, self._view, self._date_order = table, view, date_order
        self._id, self._created = column_named(table.header, ID), column_named(table.header, CREATED)
        self._co_owners = column_named(table.header, CO_OWNERS)
        self._remarks: dict[tuple[str, str], list[int]] = defaultdict(list)  # lines, by message and value

    def sheet(self) -> Sheet:
        columns, header = self._table.columns, self._table.header
        tasks = dict(self._tasks())
        due, created = self._days(tasks, columns.due, self._created)
        rows = [self._row(line, cells, due.get(line), created.get(line)) for line, cells in tasks.items()]
        used = {
            "field_title": columns.task,
            "field_owner": columns.owner,
            "field_due": columns.due,
            "field_status": columns.tick if columns.status is None else columns.status,
            "column_created": self._created,
        }
        headings = {field: one_line(header[at]) for field, at in used.items() if at is not None and header[at]}
        shown = dotted(f"{self._view.say(field)} ← “{heading}”" for field, heading in headings.items())
        return Sheet(rows, [shown], [self._message(*remark, lines) for remark, lines in self._remarks.items()])

    def _tasks(self) -> Iterator[tuple[int, list[str]]]:
        table = self._table
        for line, cells in table.rows:
            filled = [at for at, cell in enumerate(cells) if cell.strip()]
            if not filled or cells == table.header:
                continue
            if filled[-1] >= len(table.header):
                raise InputError(self._message("sheet_ragged", cells[filled[-1]], [line]))
            if table.columns.has_task(cells):
                yield line, cells
            else:
                self._remarks["sheet_no_task", ""].append(line)

    def _row(self, line: int, cells: Sequence[str], due: date | None, created: date | None) -> Row:
        columns = self._table.columns
        title, owner, word = (_text(cells, at) for at in (columns.task, columns.owner, columns.status))
        if len(title) > MAX_TITLE:
            self._remarks["sheet_long_title", str(MAX_TITLE)].append(line)
        if sum(bool(cell.strip()) for cell in cells) == 1:
            self._remarks["sheet_bare", ""].append(line)
        status = columns.status_of(cells)
        if status is Status.OPEN and not OPEN.fullmatch(simplified(word).casefold()):
            self._remarks["sheet_odd_status", word].append(line)
        owner = "; ".join(filter(None, (owner, _text(cells, self._co_owners))))
        return Row(
            shortened(title, MAX_TITLE),
            shortened(owner, MAX_GROUP * MAX_NAME),
            due,
            status,
            created,
            _text(cells, self._id),
        )

    def _days(self, tasks: dict[int, list[str]], *columns: int | None) -> list[dict[int, date]]:
        """Each column's days, by line. A sheet has one date order, so any column's date may decide it for all."""
        texts = [{line: text for line, cells in tasks.items() if (text := _text(cells, at))} for at in columns]
        parsed = {text: self._possible_dates(line, text) for column in texts for line, text in column.items()}
        orders = dates.common_orders(parsed.values())
        return [
            {line: self._choose_date(line, text, parsed[text], orders) for line, text in column.items() if parsed[text]}
            for column in texts
        ]

    def _possible_dates(self, line: int, text: str) -> dates.DatesByOrder:
        try:
            candidates = dates.possible_dates(text, self._view.today, self._view.team.zone)
        except dates.ImpossibleDateError:
            raise InputError(self._message("sheet_impossible_date", text, [line])) from None
        if not candidates:
            self._remarks["sheet_no_date", text].append(line)
        return candidates

    def _choose_date(self, line: int, text: str, candidates: dates.DatesByOrder, orders: set[str]) -> date:
        if dates.lacks_year(text):
            self._remarks["sheet_no_year", ""].append(line)
        if len(days := set(candidates.values())) == 1:
            return days.pop()
        # The team's usual order is no help with a sheet that contradicts itself.
        for allowed in ({self._date_order}, orders, orders & {self._view.team.date_order}):
            fitting = [order for order in candidates if order in allowed]
            if len({candidates[order] for order in fitting}) == 1:
                self._remarks["sheet_date_order", self._view.say(f"order_{fitting[0]}")].append(line)
                return candidates[fitting[0]]
        choices = ", ".join(f"--date-order {order} ({day})" for order, day in candidates.items())
        raise InputError(self._message("sheet_ambiguous_date", text, [line], choices=choices))

    def _message(self, key: str, value: str, lines: list[int], **more: str) -> str:
        lines = sorted(set(lines))
        numbers = ", ".join(map(str, lines[:5])) + ("…" if len(lines) > 5 else "")
        what = self._view.say(key, value=shortened(value, MAX_NAME), **more)
        return self._view.say("sheet_at_lines", n=len(lines), lines=numbers, what=what)


def _text(cells: Sequence[str], column: int | None) -> str:
    """A cell's text as it was typed; empty for placeholders such as "TBD"."""
    return unescape_formula(one_line(cells[column])) if column is not None and cell_of(cells, column) else ""
