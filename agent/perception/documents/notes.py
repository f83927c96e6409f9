"""Reads plain text and Markdown into passages, keeping a list with its heading."""

import re
from collections.abc import Iterator
from itertools import groupby

from agent.perception.documents.prose import BULLET, MAX_PASSAGE, join_wrapped, split_text
from agent.perception.documents.task_tables import columns_of
from domain.media import Passage

_HEADING = re.compile(r" {0,3}#{1,6} +")
_RULE = re.compile(r"[-=*_ ]{3,}|\s*(```|~~~).*")
_TABLE_RULE = re.compile(r"[|: ]*-[-|: ]*")
_FINISHED = re.compile(r"\s*([-*+] |\d+[.)] )?(\[[xX]\]|[☑☒✅]|~~.*~~\s*$)")
_LONGEST_HEADING = 200
_WRAPPED_AT = 50


def read_notes(text: str) -> list[Passage]:
    pieces: list[str] = []
    prose: list[str] = []
    for has_cells, group in groupby(text.split("\n"), key=lambda line: "|" in line or "\t" in line.strip()):
        lines = list(group)
        if has_cells and (tasks := _tasks_in(lines)) is not None:
            pieces += [*_prose(prose), *tasks]
            prose = []
        else:
            prose += lines
    return [Passage(piece) for piece in (*pieces, *_prose(prose)) if any(map(str.isalnum, piece))]


def _tasks_in(lines: list[str]) -> list[str] | None:
    """A table's action items. Empty for a Markdown table of something else, None if the lines are no table."""
    rows = [_cells(line) for line in lines if not _TABLE_RULE.fullmatch(line)]
    if len(rows) > 1 and (columns := columns_of(rows[0])):
        return [item for row in rows[1:] if (item := columns.action_item(row))]
    return [] if len(rows) < len(lines) else None


def _cells(line: str) -> list[str]:
    is_tabbed = "\t" in line and "|" not in line
    cells = line.split("\t") if is_tabbed else re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return [_strip_markdown(cell).replace("\\|", "|").strip() for cell in cells]


def _prose(lines: list[str]) -> Iterator[str]:
    for section in _sections(lines):
        heading = section[0] if len(section[0]) < _LONGEST_HEADING and not BULLET.match(section[0]) else ""
        piece = ""
        for line in (part for whole in section for part in split_text(whole, MAX_PASSAGE - _LONGEST_HEADING)):
            if len(piece) + len(line) >= MAX_PASSAGE:
                yield piece
                piece = heading if BULLET.match(line) else ""
            piece = f"{piece}\n{line}" if piece else line
        yield piece


def _sections(lines: list[str]) -> list[list[str]]:
    """Groups lines into sections. A heading or a blank line starts one, but a list stays with the words above it."""
    sections: list[list[str]] = []
    after_blank, after_heading, previous = True, False, ""
    for raw in lines:
        if not raw.strip() or _RULE.fullmatch(raw):
            after_blank = True
            continue
        if _FINISHED.match(raw):
            continue
        is_heading = bool(_HEADING.match(raw))
        line = _strip_markdown(_HEADING.sub("", raw, count=1) if raw[0] in " #" else raw)
        if is_heading or not sections or (after_blank and not after_heading and not BULLET.match(line)):
            sections.append([line])
        elif not after_blank and not after_heading and _continues(previous, line):
            sections[-1][-1] = join_wrapped(sections[-1][-1], line.strip())
        else:
            sections[-1].append(line)
        after_blank, after_heading, previous = False, is_heading or line.endswith((":", "：")), line
    return sections


def _continues(above: str, line: str) -> bool:
    """Whether an editor broke the line in the middle of a sentence."""
    if len(above) < _WRAPPED_AT or above.endswith((".", "!", "?")) or BULLET.match(line):
        return False
    return line.lstrip()[:1].islower() or bool(re.search(r"\b(by|to|the|a|and|of|for|with|on|before|until)$", above))


def _strip_markdown(line: str) -> str:
    line = re.sub(r"\*\*|(?<!\w)__|__(?!\w)|`", "", line.rstrip())
    line = re.sub(r"!?\[([^\[\]]{1,200})\]\(([^() ]{1,500})\)", r"\1 \2", line)
    return re.sub(r"^(\s*)(?:[-*+] )?\[ \] |^(\s*)[*+] ", r"\1\2- ", line).replace("<br>", " ")
