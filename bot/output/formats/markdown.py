"""Writes todos as a table in GitHub's Markdown."""

import re
from collections.abc import Iterable, Sequence

from bot.output.text import one_line, source_link, web_link
from domain.cards import Span
from domain.todos import Todo
from pipelines.cards.details import detail_facts, detail_lines
from pipelines.cards.view import View, dotted

HEADINGS = ("column_id", "field_title", "field_owner", "field_due", "field_status", "column_chat")
WORD_JOINER = "\u2060"
# GitHub finds mentions, issues, emoji, addresses and formulas after it has undone the escapes.
_AUTO_LINKED = re.compile(r"(?i)([@#$]|:(?=[\w/+-])|www(?=\.)|\bgh(?=-\d))")


def as_markdown(view: View, todos: Sequence[Todo]) -> bytes:
    rows = [map(view.say, HEADINGS), ["---"] * len(HEADINGS), *(_cells(view, todo) for todo in todos)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows).encode()


def escape_markdown(text: str) -> str:
    unlinked = without_autolinks(one_line(text))
    return re.sub(r"[\\`*_\[\]<>~&$]", r"\\\g<0>", unlinked).replace("|", "&#124;")


def without_autolinks(text: str) -> str:
    return _AUTO_LINKED.sub(rf"\1{WORD_JOINER}", text)


def _details(view: View, todo: Todo) -> list[str]:
    lines = (" ".join(map(_span, line)) for line in detail_lines(view, todo))
    return list(filter(None, [escape_markdown(dotted(detail_facts(view, todo))), *lines]))


def _span(span: Span) -> str:
    text, link = escape_markdown(span.text), web_link(span.url)
    return f"[{text}]({link})" if link else text


def _cells(view: View, todo: Todo) -> Iterable[str]:
    chat, link = escape_markdown(view.chat(todo.chat)), source_link(todo)
    return (
        todo.id,
        "<br>".join([escape_markdown(todo.title), *_details(view, todo)]),
        escape_markdown(view.say("owners_separator").join(view.roster.names_of(todo.owners))),
        f"{todo.due} {todo.due_time:%H:%M}" if todo.due and todo.due_time else str(todo.due or ""),
        escape_markdown(view.blocked(todo) or view.say(f"status_{todo.status}")),
        f"[{chat}]({link})" if link else chat,
    )
