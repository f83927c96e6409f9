"""An issue's body, which also holds what GitHub has no field for: a line with the due date, and hidden notes."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal

from bot.output.formats.markdown import WORD_JOINER, escape_markdown
from bot.output.text import web_link
from domain.trackers import NewIssue

# The marker of its creation, the owner among several assignees, and its status while it is being closed anew.
Note = Literal["marker", "owner", "was"]

MAX_DESCRIPTION = 60_000  # of GitHub's 65,536 characters
_DUE_LINE = re.compile(
    r"(?aim)^ {0,3}[*_]{0,2}due(?: date)?[*_]{0,2}[:：][*_]{0,2}[ \t]*(?P<value>\d{4}-\d\d?-\d\d?|none)\b"
)
# Comments and fenced code. One that is left open runs to the end.
_NOT_PROSE = re.compile(
    r"(?ms)^ {0,3}(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^ {0,3}(?P=fence)|\Z)"
    r"|^ {0,3}<!--.*?(?:-->|\Z)|<!--(?:(?!<!--).)*?-->"
)
_LIST_OR_RULE = re.compile(r"[-+=]|\d+[.)](?: |$)")


def new_body(issue: NewIssue) -> str:
    description = "\n\n".join(filter(None, map(_paragraph, issue.paragraphs)))
    if len(description) > MAX_DESCRIPTION:
        description = f"{description[:MAX_DESCRIPTION]}…"
    link = web_link(issue.source)
    parts = (description, link and f"<{link}>", _note_line("marker", issue.marker))
    return with_due("\n\n".join(filter(None, parts)), issue.fields.due)


def due_in(body: str) -> date | None:
    """The date on the first line that gives one. None if there is no such day."""
    line = next(_due_lines(body), None)
    try:
        return date(*map(int, line["value"].split("-"))) if line else None
    except ValueError:
        return None


def with_due(body: str, due: date | None) -> str:
    """Change the date and nothing around it. A new line goes first, where nothing left open can hide it."""
    lines = list(_due_lines(body))
    if not lines:
        return _with_first_line(body, f"Due: {due}") if due else body
    line = lines[0]
    rest_of_line = body[line.end() :].partition("\n")[0]
    if due or rest_of_line.strip() or len(lines) > 1:
        return f"{body[: line.start('value')]}{due or 'none'}{body[line.end() :]}"
    return _without(body, line)


def note_in(body: str, name: Note) -> str | None:
    note = _find_note(body, name)
    return note[1] if note else None


def with_note(body: str, name: Note, value: str | None) -> str:
    if note := _find_note(body, name):
        body = _without(body, note)
    return _with_first_line(body, _note_line(name, value)) if value else body


def _paragraph(text: str) -> str:
    """Chat text that neither formats nor passes for a due date or a note."""
    escaped = escape_markdown(text)
    return WORD_JOINER + escaped if _LIST_OR_RULE.match(escaped) or _DUE_LINE.match(escaped) else escaped


def _due_lines(body: str) -> Iterator[re.Match[str]]:
    return _DUE_LINE.finditer(_NOT_PROSE.sub(lambda hidden: "." * len(hidden[0]), body))


def _note_line(name: Note, value: str) -> str:
    return f"<!-- weekloop {name}: {value} -->"


def _find_note(body: str, name: Note) -> re.Match[str] | None:
    return re.search(r"(?<!\\)" + _note_line(name, r"([\w\[\]-]+)"), body)


def _with_first_line(body: str, line: str) -> str:
    return f"{line}\n\n{body}" if body else line


def _without(body: str, line: re.Match[str]) -> str:
    """The body without a line of ours. The empty line after it goes too, unless that separates people's paragraphs."""
    before, after = body[: line.start()], body[line.end() :]
    if not before or before.endswith(("\n\n", "\n\r\n")):
        return before + re.sub(r"\A[ \t]*(?:\r?\n){1,2}", "", after)
    return before + (re.sub(r"\A[ \t]*\r?\n", "", after) if before.endswith("\n") else after)
