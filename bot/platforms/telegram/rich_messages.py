"""Flattens a rich message into the entities of an ordinary one.

The Bot API and Telegram Desktop's export describe the same blocks under different names, and both are read here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from agent.perception.documents.task_tables import Columns, cell_of, columns_of
from bot.platforms.fields import Fields, MalformedError, as_fields, as_integer, as_rows, as_text
from domain.todos import Status

MAX_DEPTH = 64  # of blocks, and of styles; far more than anyone nests

_BLOCK_ENTITIES = {"blockquote": "blockquote", "pullquote": "blockquote", "quote": "blockquote"}
_BLOCK_ENTITIES |= {"pre": "pre", "code": "pre"}
_TEXT_ENTITIES = {"text_mention": "mention_name", "url": "text_link"}
_TEXT_ENTITIES |= {kind: kind for kind in ("mention", "mention_name", "link", "text_link", "strikethrough", "code")}
_MEDIA = ("photo", "video", "audio", "voice_note", "file")
_INDENT = "    "


@dataclass(frozen=True, slots=True)
class Checkbox:
    text: list[Fields]
    checked: bool
    heading: list[Fields]  # the list item that it is nested in, or else the line above its list


@dataclass(frozen=True, slots=True)
class _Line:
    pieces: list[Fields]
    prefix: str = ""  # its indent and bullet
    checked: bool | None = None  # None without a checkbox
    heading: list[Fields] | None = None


def rich_content(rich: object) -> tuple[list[Fields], list[Checkbox]]:
    """A rich message's entities, and apart from them its checkboxes. Raises MalformedError."""
    lines = _lines(as_fields(rich).get("blocks"), 0)
    checkboxes = [Checkbox(line.pieces, line.checked, line.heading or []) for line in lines if line.checked is not None]
    return _entities([line for line in lines if line.checked is None]), checkboxes


def media_blocks(rich: object) -> list[Fields]:
    """The blocks that hold a picture, a recording or a file, in order."""
    found, waiting = [], _children(as_fields(rich))[::-1]
    while waiting:
        block = waiting.pop()
        found += [block] if block.get("type") in _MEDIA else []
        waiting += reversed(_children(block))
    return found


def _children(block: Fields) -> list[Fields]:
    return [*as_rows([block.get("block")]), *as_rows(block.get("blocks")), *as_rows(block.get("items"))]


def _lines(blocks: object, depth: int) -> list[_Line]:
    _check_depth(depth)
    lines: list[_Line] = []
    for block in as_rows(blocks):
        if block.get("type") == "list":
            above = next((line.pieces for line in reversed(lines) if not line.prefix), None)
            lines += (replace(line, heading=line.heading or above) for line in _list_lines(block, depth + 1))
        elif kind := _BLOCK_ENTITIES.get(as_text(block.get("type"))):
            lines.append(_Line([{"type": kind, "text": _words(_entities(_block_lines(block, depth + 1)))}]))
        else:
            lines += _block_lines(block, depth + 1)
    return lines


def _block_lines(block: Fields, depth: int) -> list[_Line]:
    above = (block.get(name) for name in ("title", "summary", "text", "expression", "formula"))
    lines = [*(_Line(list(_pieces(text))) for text in above), *_lines(_children(block), depth)]
    lines += [*_table_lines(block), _Line(list(_pieces(block.get("caption"))))]
    return [line for line in lines if _words(line.pieces).strip()]


def _list_lines(block: Fields, depth: int) -> Iterator[_Line]:
    for position, item in enumerate(as_rows(block.get("items")), 1):
        if not (lines := _block_lines(item, depth)):
            continue
        first, *nested = lines
        is_ordered = block.get("kind") == "ordered" or "value" in item
        bullet = f"{as_integer(item.get('value')) or position}. " if is_ordered else "- "
        state = item.get("task_state")
        has_box = item.get("has_checkbox") or item.get("is_checked") or state in ("checked", "unchecked")
        checked = bool(item.get("is_checked") or state == "checked") if has_box else first.checked
        yield _Line(first.pieces, bullet, checked)
        yield from (
            replace(line, prefix=_INDENT + line.prefix, heading=line.heading or first.pieces) for line in nested
        )


def _table_lines(block: Fields) -> Iterator[_Line]:
    """A line for each row. Those of a task table are checkboxes, which the row's status ticks."""
    rows = block.get("cells") or [row.get("cells") for row in as_rows(block.get("rows"))]
    columns = None
    for row in rows if isinstance(rows, list) else ():
        cells = [list(_pieces(cell.get("text"))) for cell in as_rows(row)]
        if columns:
            yield from _task_line(cells, columns)
        elif not (columns := columns_of([_words(cell) for cell in cells])):
            yield _Line([piece for cell in cells for piece in ({"text": " | "}, *cell)][1:])


def _task_line(cells: list[list[Fields]], columns: Columns) -> Iterator[_Line]:
    row = [_words([piece for piece in cell if piece.get("type") != "strikethrough"]) for cell in cells]
    status, item = columns.status_of(row), replace(columns, owner=None, status=None, tick=None).action_item(row)
    if item and columns.has_task(row) and status is not Status.CANCELLED:
        owner = [*cells[columns.owner or 0], {"text": ": "}] if cell_of(row, columns.owner) else []
        yield _Line([*owner, {"text": item.rpartition("\n- ")[2]}], "- ", checked=status is Status.DONE)


def _entities(lines: list[_Line]) -> list[Fields]:
    return [piece for line in lines for piece in ({"text": "\n"}, {"text": line.prefix}, *line.pieces)][1:]


def _pieces(text: object, depth: int = 0) -> Iterator[Fields]:
    _check_depth(depth)
    if isinstance(text, str):
        yield {"text": text}
    elif isinstance(text, list):
        for part in text:
            yield from _pieces(part, depth + 1)
    elif isinstance(text, dict):
        content = text.get("text") or text.get("alternative_text") or text.get("expression") or text.get("source")
        inner, user = list(_pieces(content, depth + 1)), as_fields(text.get("user"))
        if kind := _TEXT_ENTITIES.get(as_text(text.get("type"))):
            link, account = text.get("href") or text.get("url"), text.get("user_id") or user.get("id")
            yield {"type": kind, "text": _words(inner), "href": link, "user": user, "user_id": account}
        else:
            yield from inner


def _words(pieces: list[Fields]) -> str:
    return "".join(as_text(piece["text"]) for piece in pieces)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise MalformedError("A rich message is nested too deeply.")
