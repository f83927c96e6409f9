"""Converts each visible worksheet of an Excel file to CSV."""

import csv
import io
from collections import defaultdict
from datetime import datetime, time
from typing import IO, Any

import openpyxl

from agent.perception.documents.office import limits
from agent.perception.documents.office.parts import Part


def read(file: IO[bytes]) -> list[Part]:
    workbook = openpyxl.load_workbook(file, data_only=True, keep_links=False)
    return [Part(_as_csv(sheet), sheet=sheet.title) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _as_csv(sheet: Any) -> str:
    rows = _filled_cells(sheet)
    columns = sorted({column for row in rows.values() for column in row})
    limits.check_characters(len(rows) * len(columns))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [rows[number].get(column, "") for column in columns] if number in rows else []
        for number in range(1, max(rows, default=0) + 1)
    )
    return text.getvalue()


def _filled_cells(sheet: Any) -> dict[int, dict[int, str]]:
    """The text by row and column. A cell that is merged downwards is repeated in each filled row that it spans."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), cell in sheet._cells.items():  # iter_rows would create every cell up to the farthest
        if text := _text(cell):
            rows[row][column] = text
    for merged in sheet.merged_cells.ranges:
        if text := rows.get(merged.min_row, {}).get(merged.min_col, ""):
            for row in filter(rows.__contains__, range(merged.min_row, merged.max_row + 1)):
                rows[row][merged.min_col] = text
    return rows


def _text(cell: Any) -> str:
    """A cell's value on one line, with a date in ISO form. Empty if it is struck out or a formula's error."""
    value = cell.value
    if value is None or cell.data_type == "e" or cell.font.strike:
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, int | float) and "%" in cell.number_format:
        return f"{value:.0%}"
    return " ".join(str(value).replace("_x000D_", "").split())
