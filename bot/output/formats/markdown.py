"""Writes todos as a table in GitHub's Markdown."""

import re
from collections.abc import Iterable, Sequence

from bot.output.text import one_line, source_link
from domain.todos import Todo
from pipelines.cards.view import View

HEADINGS = ("column_id", "field_title", "field_owner", "field_due", "field_status", "column_chat")
WORD_JOINER = "\u2060"
# GitHub finds mentions, issues, emoji, addresses and formulas after it has undone the escapes.
_AUTO_LINKED = re.compile(r"(?i)([@#$]|:(?=[\w/+-])|www(?=\.)|\bgh(?=-\d))")


def as_markdown(view: View, todos: Sequence[Todo]) -> bytes:
    rows = [map(view.say, HEADINGS), ["---"] * len(HEADINGS), *(_cells(view, todo) for todo in todos)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows).encode()


def escape_markdown(text: str) -> str:
    unlinked = _AUTO_LINKED.sub(rf"\1{WORD_JOINER}", one_line(text))
    return re.sub(r"[\\`*_\[\]<>~&$]", r"\\\g<0>", unlinked).replace("|", "&#124;")


def _cells(view: View, todo: Todo) -> Iterable[str]:
    chat, link = escape_markdown(view.chat(todo.chat)), source_link(todo)
    return (
        todo.id,
        escape_markdown(todo.title),
        escape_markdown(view.roster.name_of(todo.owner) or ""),
        todo.due.isoformat() if todo.due else "",
        escape_markdown(view.block(todo) or view.say(f"status_{todo.status}")),
        f"[{chat}]({link})" if link else chat,
    )
