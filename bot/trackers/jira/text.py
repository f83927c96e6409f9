"""Fits plain text into a summary or a description. Jira reads no markup in either, so nothing is escaped."""

import json
import re
from collections.abc import Iterator

from bot.platforms.utf16 import truncate, utf16_length
from bot.trackers.jira.api import Json
from domain.trackers import NewIssue

SUMMARY_LIMIT = 255
DESCRIPTION_LIMIT = 32_767

_UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")


def summary_of(title: str) -> str:
    """The title on one line, cut short if need be. Jira counts in UTF-16, where most emoji take two places."""
    return truncate(_one_line(title) or "…", SUMMARY_LIMIT)


def description_of(issue: NewIssue) -> Json | None:
    """A document in Atlassian's format, whose only link is to the source. It opens with a title that was cut."""
    title = issue.fields.title
    texts = [title, *issue.paragraphs] if summary_of(title) != _one_line(title) else issue.paragraphs
    ending = [_source_paragraph(issue.source)] if issue.source else []
    room = DESCRIPTION_LIMIT - _size(_document(ending))
    paragraphs = []
    for text in filter(_lines, texts):
        while text and (size := _size(paragraph := _paragraph(text))) > room:
            kept = int(len(text) * min(room / size, 0.9))
            text = text[: kept - 1] + "…" if kept >= 10 else ""
        if not text:
            break
        paragraphs.append(paragraph)
        room -= _size(paragraph)
    return _document(paragraphs + ending) if paragraphs or ending else None


def plain_description(text: str) -> Json:
    return _document([_paragraph(text)])


def _document(paragraphs: list[Json]) -> Json:
    return {"type": "doc", "version": 1, "content": paragraphs}


def _paragraph(text: str) -> Json:
    return {"type": "paragraph", "content": list(_inline_nodes(text))}


def _inline_nodes(text: str) -> Iterator[Json]:
    for number, line in enumerate(_lines(text)):
        if number:
            yield {"type": "hardBreak"}
        yield {"type": "text", "text": line}


def _source_paragraph(address: str) -> Json:
    node: Json = {"type": "text", "text": address}
    if address.startswith(("https://", "http://")):
        node["marks"] = [{"type": "link", "attrs": {"href": address}}]
    return {"type": "paragraph", "content": [node]}


def _one_line(text: str) -> str:
    return " ".join(_lines(text)).strip()


def _lines(text: str) -> list[str]:
    """Blank lines are left out, since an empty text node is invalid."""
    return [line for line in _UNSTORABLE.sub("", text).splitlines() if line.strip()]


def _size(node: Json) -> int:
    """The limit is taken to count the document's JSON, with a separator after each node, which is the safe reading."""
    return utf16_length(json.dumps(node, ensure_ascii=False)) + 2
