"""Reads plain text and Markdown into passages, keeping a list with its heading."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from agent.language.names import Names
from agent.perception.documents.initials import people_by_initials, with_names
from agent.perception.documents.minutes import read_minutes
from agent.perception.documents.minutes_labels import is_action_heading
from agent.perception.documents.prose import BULLET, HEADING, MAX_PASSAGE, join_wrapped, split_text, strip_markdown
from agent.perception.documents.task_tables import columns_of
from domain.media import Passage
from domain.people import Person

_RULE = re.compile(r"[-=*_ ]{3,}|\s*(```|~~~).*")
_TABLE_RULE = re.compile(r"[|: ]*-[-|: ]*")
_FINISHED = re.compile(r"\s*([-*+] |\d+[.)] )?(\[[xX]\]|[☑☒✅]|~~.*~~\s*$)")
_REPORTED_DONE = re.compile(r"(?i)(?:[-–—:：(（\[【] ?)(?:done|completed?|closed|已完成)[)）\]】.。]{0,2}$")
_LONGEST_HEADING = 200
_WRAPPED_AT = 50


def read_notes(text: str, names: Sequence[str] = ()) -> list[Passage]:
    """`names` are the team's. A topic's heading keeps a "# ", by which extractors know that it is not work."""
    minutes = read_minutes(text)
    people = people_by_initials(text, minutes.attendance, names)
    team = Names(Person((name,), name) for name in names)
    read = [_plain_if_owner(with_names(line, people), team) for line in minutes.lines]
    pieces: list[str] = []
    prose: list[str] = []
    for has_cells, group in groupby(read, key=lambda line: "|" in line or "\t" in line.strip()):
        lines = list(group)
        if has_cells and (tasks := _tasks_in(lines)) is not None:
            pieces += [*_prose(prose), *tasks]
            prose = []
        else:
            prose += lines
    return [Passage(piece, day=minutes.day) for piece in (*pieces, *_prose(prose)) if _has_words(piece)]


def _plain_if_owner(line: str, team: Names) -> str:
    """A heading that is only a name says whose tasks follow, so it is no topic."""
    is_name = line.startswith("# ") and not re.search(r"[,(（]| [-–—|] ", line) and team.resolve(line[2:])
    return f"{line[2:].rstrip(':：')}:" if is_name else line


def _has_words(piece: str) -> bool:
    """A heading with nothing under it says nothing."""
    is_heading = "\n" not in piece and (piece.startswith("# ") or is_action_heading(piece))
    return not is_heading and any(map(str.isalnum, piece))


def _tasks_in(lines: list[str]) -> list[str] | None:
    """A table's action items. Empty for a Markdown table of something else, None if the lines are no table."""
    rows = [_cells(line) for line in lines if not _TABLE_RULE.fullmatch(line)]
    if len(rows) > 1 and (columns := columns_of(rows[0])):
        return [item for row in rows[1:] if (item := columns.action_item(row))]
    return [] if len(rows) < len(lines) else None


def _cells(line: str) -> list[str]:
    is_tabbed = "\t" in line and "|" not in line
    cells = line.split("\t") if is_tabbed else re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return [strip_markdown(cell).replace("\\|", "|").strip() for cell in cells]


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
        if _FINISHED.match(raw) or (BULLET.match(raw) and _REPORTED_DONE.search(raw.rstrip()[-20:])):
            continue
        is_heading = bool(HEADING.match(raw))
        line = strip_markdown(raw.removeprefix("# ") if is_action_heading(raw) else raw)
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
