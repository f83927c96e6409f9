"""Prepares chat text, links and counts for any output, before that format's own escaping."""

import re
from urllib.parse import quote

from domain.todos import Todo

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def without_controls(text: str) -> str:
    """Remove control characters, with which chat text could move the cursor, recolour the screen or reverse a line."""
    return CONTROLS.sub("", text)


def one_line(text: str) -> str:
    return " ".join(without_controls(" ".join(text.split())).split())


def web_link(url: str | None) -> str | None:
    """Escape a web address so that it cannot end an attribute or a Markdown link. None for any other address."""
    if url and re.match(r"(?i)https?://[^/\s]", url):
        return quote(without_controls(url), safe="%/:?#=&@+,~")
    return None


def source_link(todo: Todo) -> str | None:
    return web_link(todo.evidence[0].link) if todo.evidence else None


def counted(number: int, noun: str) -> str:
    """A number with its English noun, as in "1 chat" or "1,200 chats"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
