"""Writes a document's headings, lists and tables as the Markdown that the reader of notes understands."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from agent.language.script import has_han
from agent.perception.documents.prose import BULLET, join_wrapped
from agent.perception.documents.task_tables import columns_of

_LONGEST_LABEL = 40


def heading(text: str) -> str:
    """Marks a heading, unless it has no words: Google Meet styles a transcript's times as headings."""
    return f"\n# {_one_line(text)}" if any(map(str.isalpha, text)) else f"\n{text}"


def list_item(text: str, level: int) -> str:
    return f"{'  ' * level}- {_one_line(text)}"


def table(rows: Iterable[Sequence[str]]) -> str:
    """Writes a task table as a table, and any other rows as the prose that they hold.

    Minutes are often laid out as one table, with the header of their action items halfway down.
    """
    lines: list[str] = []
    width = None  # of the task table that is under way
    for row in rows:
        cells = [_one_line(cell).replace("|", "\\|") for cell in row]
        if len(cells) == width:
            lines.append(f"| {' | '.join(cells)} |")
        elif columns_of(cells):
            width = len(cells)
            lines += ["", f"| {' | '.join(cells)} |", "|---" * width + "|"]
        elif width is None or len(cells) > 1 or "\n" in row[0]:  # a section's title does not end a task table
            width = None
            lines += ["", *_prose([cell.strip("\n") for cell in row if cell.strip()])]
    return "\n".join([*lines, ""])


def _prose(cells: list[str]) -> Iterator[str]:
    """A label with its content. Of a wider row, only lists and sentences, since the rest is data."""
    if len(cells) == 2 and len(label := _one_line(cells[0]).lstrip("# ").rstrip(":：")) <= _LONGEST_LABEL:
        colon = "：" if has_han(label) else ": "
        yield f"{label}{colon.strip()}\n{cells[1]}" if _is_list(cells[1]) else f"{label}{colon}{cells[1]}"
    else:
        yield from (cell for cell in cells if len(cells) <= 2 or _is_list(cell) or cell.endswith(tuple(".!?。！？")))


def _is_list(cell: str) -> bool:
    return "\n" in cell or BULLET.match(cell) is not None


def _one_line(text: str) -> str:
    lines = (" ".join(line.strip().removeprefix("- ").removeprefix("# ").split()) for line in text.splitlines())
    return reduce(join_wrapped, lines, "")
