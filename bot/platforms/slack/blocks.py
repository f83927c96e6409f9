"""Writes a message's blocks as Slack's markup, for what its `text` leaves out or flattens."""

from collections.abc import Iterator

from bot.platforms.fields import Fields, as_fields, as_integer, as_name, as_rows, as_text
from bot.platforms.slack.markup import escape

MAX_INDENT = 8  # levels of a list

_TABLES = ("table", "data_table")
_STYLES = {"code": "`", "strike": "~", "bold": "*"}
_TAGS = {  # an element's type: how its tag opens, and the field with its id
    "user": ("@", "user_id"),
    "channel": ("#", "channel_id"),
    "usergroup": ("!subteam^", "usergroup_id"),
    "broadcast": ("!", "range"),
}


def markup_of_blocks(message: Fields) -> str:
    """The message's words, without its tables."""
    return "\n".join(line for block in as_rows(message.get("blocks")) for line in _block_lines(block))


def has_nested_list(message: Fields) -> bool:
    parts = (part for block in as_rows(message.get("blocks")) for part in as_rows(block.get("elements")))
    return any(part.get("type") == "rich_text_list" and part.get("indent") for part in parts)


def tables_in(message: Fields) -> list[list[list[str]]]:
    """Each table as rows of cells. A pasted table lies in an attachment, where a link's preview may have one too."""
    own = [row for row in as_rows(message.get("attachments")) if not row.get("from_url") and not row.get("app_id")]
    blocks = (block for holder in (message, *own) for block in as_rows(holder.get("blocks")))
    tables = (block.get("rows") for block in blocks if block.get("type") in _TABLES)
    return [
        [list(map(_cell, row)) for row in rows if isinstance(row, list)] for rows in tables if isinstance(rows, list)
    ]


def _cell(value: object) -> str:
    cell = as_fields(value)  # an empty one is null
    if cell.get("type") == "rich_text":
        return as_name(" ".join(_block_lines(cell))).replace("*", "")
    return escape(as_name(cell.get("text") or str(cell.get("value", ""))))


def _block_lines(block: Fields) -> Iterator[str]:
    if block.get("type") == "rich_text":
        for part in as_rows(block.get("elements")):
            yield from _rich_text_lines(part)
    elif block.get("type") == "markdown":
        yield escape(as_text(block.get("text")))
    elif block.get("type") in ("section", "header", "context"):
        texts = (as_fields(block.get("text")), *as_rows(block.get("fields")), *as_rows(block.get("elements")))
        yield from filter(None, (as_text(text.get("text")) for text in texts))


def _rich_text_lines(part: Fields) -> Iterator[str]:
    quote = "&gt; " if part.get("type") == "rich_text_quote" or part.get("border") else ""
    if part.get("type") == "rich_text_list":
        indent = "    " * min(as_integer(part.get("indent")) or 0, MAX_INDENT)
        for number, item in enumerate(as_rows(part.get("elements")), (as_integer(part.get("offset")) or 0) + 1):
            marker = f"{number}." if part.get("style") == "ordered" else "•"
            yield f"{quote}{indent}{marker} {as_name(_inline(item))}"
    elif part.get("type") == "rich_text_preformatted":
        yield f"```{_inline(part)}```"
    else:
        yield from (quote + line for line in _inline(part).removesuffix("\n").split("\n"))


def _inline(part: Fields) -> str:
    return "".join(_styled(_element(each), as_fields(each.get("style"))) for each in as_rows(part.get("elements")))


def _element(element: Fields) -> str:
    kind, text = as_name(element.get("type")), escape(as_text(element.get("text") or element.get("fallback")))
    if kind in _TAGS:
        opening, id_field = _TAGS[kind]
        return f"<{opening}{as_name(element.get(id_field))}>"
    if kind == "emoji":
        return f":{as_name(element.get('name'))}:"
    if url := escape(as_name(element.get("url"))):
        return f"<{url}|{text}>"
    return text


def _styled(text: str, style: Fields) -> str:
    words = text.strip()
    mark = next((mark for name, mark in _STYLES.items() if style.get(name)), "")
    return text.replace(words, f"{mark}{words}{mark}", 1) if words else text
