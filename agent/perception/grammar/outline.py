"""A message's lines as an outline: which stand under which, to judge by their indents and bullets."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from agent.language.clauses import Clause
from agent.perception.grammar.message import Message

MAX_DEPTH = 8

_MARKER = re.compile(
    r"(?P<indent>[ \t\xa0\u3000]*)"
    r"(?:(?P<number>\d{1,3}(?:[.)] |[、）])|[一二三四五六七八九十]、)|(?P<letter>(?:[a-z]|[ivx]{2,4})[.)] )"
    r"|(?P<bullet>[-*+–] |[•·・‣☐□])|(?P<circle>◦)|(?P<square>▪))?"
)
_RANKS = ("indent", "number", "letter", "bullet", "circle", "square")  # at one indent, each stands under those before


@dataclass(slots=True, eq=False)
class Line:
    positions: list[int]  # of its clauses in the message, without the "1." or "a." before them
    clauses: list[Clause]
    is_item: bool  # has a bullet or a number
    level: tuple[int, int]
    above: tuple["Line", ...] = ()  # the lines that it stands under, the nearest first
    below: list["Line"] = field(default_factory=list)  # those directly under it


def outline_of(message: Message) -> list[Line]:
    lines: list[Line] = []
    for _, positions in groupby(range(len(message.clauses)), key=lambda at: message.clauses[at].line):
        line = _line(message, list(positions))
        open_lines = (lines[-1], *lines[-1].above) if lines else ()
        line.above = tuple(other for other in open_lines if other.level < line.level)[:MAX_DEPTH]
        if line.above:
            line.above[0].below.append(line)
        lines.append(line)
    return lines


def _line(message: Message, positions: list[int]) -> Line:
    first = message.clauses[positions[0]]
    marker = _MARKER.match(first.text, first.text.rfind("\n", 0, first.start) + 1)
    assert marker  # every part of it is optional
    rank = _RANKS.index(marker.lastgroup or "indent")
    if marker["letter"] or marker["number"]:
        positions = [at for at in positions if message.clauses[at].stop > marker.end()] or positions
    clauses = [message.clauses[at] for at in positions]
    return Line(positions, clauses, rank > 0, (len(marker["indent"].expandtabs(4)), rank))
