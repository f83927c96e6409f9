"""Finds the tables in a screenshot, and puts their cells back into rows."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from agent.perception.documents.prose import join_wrapped
from agent.perception.documents.task_tables import Columns, columns_of
from agent.perception.screenshots.page import TextLine, confidence_of, rows_of
from domain.media import Passage

Placed = tuple[int, Passage]  # with its distance from the top
Cells = list[list[TextLine]]

_PROSE_LINES = 4  # so many single lines in a row are no wrapped cell


def split_tables(lines: Sequence[TextLine]) -> tuple[list[Placed] | None, list[Placed], list[TextLine]]:
    """A task table's open rows (None without one), the rows of other tables, and the lines that are left."""
    rows = rows_of(lines)
    tasks = None
    for start, header in enumerate(rows):
        if columns := columns_of([line.text for line in header]):
            end = _end_of_table(rows, start)
            tasks, rows = list(_tasks(header, columns, rows[start + 1 : end])), rows[:start] + rows[end:]
            break
    tabular = {at + step for at, pair in enumerate(pairwise(rows)) if _share_columns(*pair) for step in (0, 1)}
    plain = [
        (rows[at][0].box.top, Passage(" | ".join(line.text for line in rows[at]), confidence_of(rows[at])))
        for at in tabular
    ]
    return tasks, plain, [line for at, row in enumerate(rows) if at not in tabular for line in row]


def _end_of_table(rows: list[list[TextLine]], start: int) -> int:
    """The index of the row after the table: the first single line that follows a wide gap or starts prose."""
    for at in range(start + 1, len(rows)):
        above, line = rows[at - 1][0].box, rows[at][0].box
        spans_columns = sum(top.box.overlap(line) > 0 for top in rows[start]) > 1
        is_prose = all(len(row) == 1 for row in rows[at : at + _PROSE_LINES])
        widest_gap = (0 if spans_columns else 1) if is_prose else 3
        if len(rows[at]) == 1 and line.top - above.bottom > widest_gap * above.height:
            return at
    return len(rows)


def _tasks(header: list[TextLine], columns: Columns, rows: list[list[TextLine]]) -> Iterator[Placed]:
    for cells in _records(header, columns.task, rows):
        if item := columns.action_item([reduce(join_wrapped, (line.text for line in cell), "") for cell in cells]):
            used = [line for at in (columns.task, columns.owner, columns.due) if at is not None for line in cells[at]]
            yield used[0].box.top, Passage(item, confidence_of(used))


def _records(header: list[TextLine], task: int, rows: list[list[TextLine]]) -> list[Cells]:
    """Groups rows of text into the table's records. A record spans several rows where a cell is wrapped."""
    records: list[Cells] = []
    for above, row in pairwise([header, *rows]):
        cells: Cells = [[line for line in row if _column(header, line) == at] for at in range(len(header))]
        gap = min(line.box.top for line in row) - max(line.box.bottom for line in above)
        is_close = gap < 0.8 * max(line.box.height for line in (*above, *row))
        others = [at for at, cell in enumerate(cells) if cell and at != task]
        if records and is_close and not any(records[-1][at] for at in others):
            records[-1] = [old + new for old, new in zip(records[-1], cells, strict=True)]
        else:
            records.append(cells)
    return records


def _column(header: list[TextLine], line: TextLine) -> int | None:
    """The heading that the cell overlaps most, or lies nearest to. Row numbers stand left of them all."""
    if line.box.right < header[0].box.left and line.text.isdigit():
        return None
    overlaps = [line.box.overlap(top.box) for top in header]
    return overlaps.index(max(overlaps))


def _share_columns(above: list[TextLine], row: list[TextLine]) -> bool:
    """Whether two rows line up in columns. A sidebar beside a text does not: its lines are level only by chance."""
    if len(row) < 2 or not all(map(_is_level, (above, row))):
        return False
    return len({_under(above, line) for line in row} - {None}) >= 2


def _is_level(row: list[TextLine]) -> bool:
    tops = [line.box.top for line in row]
    return max(tops) - min(tops) <= 0.4 * max(line.box.height for line in row)


def _under(above: list[TextLine], line: TextLine) -> int | None:
    return next((at for at, top in enumerate(above) if top.box.overlap(line.box) > 0), None)
