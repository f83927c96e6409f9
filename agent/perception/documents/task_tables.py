"""Recognises a table of tasks in a sheet, a note or a screenshot, and turns each open row into an action item."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from agent.language.script import has_han, simplified
from agent.perception.documents.prose import unescaped
from domain.todos import Status

HEADINGS = {  # the surest first
    "task": (
        r"(tasks?|action ?items?|actions?|to ?-?dos?|next steps?|follow ?-?ups?)( name| title| description)?"
        r"|(工作|待办|行动)?(任务|事项|待办|行动项)(名称|内容|描述|标题)?|工作(内容|项目|项)?"
    ),
    "thing": r"deliverable|work item|activity|what|summary|title|issue|item|description|name|内容|项目|标题|名称|描述",
    "owner": (
        r"(task |action )?owners?|assignees?|assigned( to)?|responsible( person)?|person responsible|dri|pic|who"
        r"|(任务)?(负责|责任|执行|经办|承办|跟进|处理)(人员?|者)?|指派给|担当|主责"
    ),
    "person": r"lead|person|name|人员|姓名|成员",
    "due": (
        r"due( date| by| on)?|deadline|by when|target date|eta"
        r"|(截止|到期|交付|(计划|预计|预定)完成)(日期?|时间)?|(完成)?(期限|时限)"
    ),
    "date": r"when|by|date|end date|日期|时间|完成(日期|时间)",
    "status": r"(task )?status|state|progress|(任务|完成|当前)?(状态|进度|情况|进展)",
    "progress": r"progress|(任务|完成|当前)?进度",
    "tick": r"done|completed?( at| on)?|finished|(是否|已)?完成",
}
_DONE = re.compile(
    r"(done|complete|completed|finished|closed|resolved|fixed|shipped|delivered)\b.*|100 ?%|[✓✔✅☑☒√].*"
    r"|已.?(完|结|关|解决|交付|上线|办).*|完成|完毕|结案|关闭"
)
_CANCELLED = re.compile(
    r"(cancell?ed|dropped|abandoned|duplicate|won.?t (do|fix)|not needed|n/a)\b.*"
    r"|已.?(取消|作废|放弃).*|取消|作废|不做了?"
)
_TICKED = re.compile(r"y|yes|true|x|\[x\]|1|是|\d+[-/.]\d.*")
_WHOLE = re.compile(r"(1|100)([.,]0+)?")
_BLANK = re.compile(r"[-–—?？/]*|tb[dca]|n/?a|none|nobody|unassigned|待定|未定|无|未分配|未指派")
_NO_TASK = re.compile(r"[\W\d]*|~~.*|(grand |sub)?total:?|[合总小]计:?")
_TAG = re.compile(r"</?(b|i|u|p|br|div|span|strong|em) ?/?>")
_LONGEST_HEADING = 40


@dataclass(frozen=True, slots=True)
class Columns:
    task: int
    owner: int | None
    due: int | None
    status: int | None
    tick: int | None
    progress: int | None = None  # may hold a share without its percent sign

    def action_item(self, row: Sequence[str]) -> str | None:
        """The row worded as in meeting minutes. None for a closed or empty row, or for a repeated header."""
        task, owner, due = (cell_of(row, column) for column in (self.task, self.owner, self.due))
        is_bare = sum(bool(cell.strip()) for cell in row) == 1  # a section's title or a footnote
        if self.status_of(row) is not Status.OPEN or is_bare or not self.has_task(row):
            return None
        task, due = task.rstrip(".。;；"), clean_due_date(due)
        if has_han(task):
            return "待办：\n- " + (f"{owner}：" if owner else "") + task + (f"，{due}前" if due else "")
        return "Action items:\n- " + (f"{owner}: " if owner else "") + task + (f", by {due}" if due else "")

    def has_task(self, row: Sequence[str]) -> bool:
        is_header = _heading_matches(_heading(cell_of(row, self.owner)), HEADINGS["owner"])
        return not is_header and not _NO_TASK.fullmatch(_plain(cell_of(row, self.task)))

    def status_of(self, row: Sequence[str]) -> Status:
        status, tick = (_plain(row[at]) if at is not None and at < len(row) else "" for at in (self.status, self.tick))
        named = {status_in(status), status_in(tick)}
        if Status.CANCELLED in named:
            return Status.CANCELLED
        is_whole = _WHOLE.fullmatch(cell_of(row, self.progress))
        return Status.DONE if Status.DONE in named or _TICKED.fullmatch(tick) or is_whole else Status.OPEN


def status_in(cell: str) -> Status:
    """The status that a cell names, also after an emoji, as in "🎉 Done". Any unknown word is open."""
    words = (plain := _plain(cell), re.sub(r"^[\U0001f300-\U0001faff\ufe0f ]+", "", plain))
    if any(map(_CANCELLED.fullmatch, words)):
        return Status.CANCELLED
    return Status.DONE if any(map(_DONE.fullmatch, words)) else Status.OPEN


def columns_of(header: Sequence[str], *, expected: bool = False) -> Columns | None:
    """Finds a task table's columns, or None. An owner or a date is not enough: lists of assets have them too.

    Where such a table is `expected`, any two of its columns show it.
    """
    headings = [_heading(cell) for cell in header]
    found = {kind: _column(headings, pattern) for kind, pattern in HEADINGS.items()}

    states = found["status"], found["tick"], found["progress"]

    def first(*kinds: str) -> int | None:
        return next((found[kind] for kind in kinds if found[kind] is not None), None)

    if (task := found["task"]) is not None and first("owner", "person", "due") is not None:
        return Columns(task, first("owner", "person"), first("due", "date"), *states)
    assigned = _column(headings, "assignees?") is not None and found["status"] is not None
    dated = found["due"] is not None or {"what", "when"} <= set(headings)
    if (task := found["thing"]) is not None and found["owner"] is not None and (dated or assigned):
        return Columns(task, found["owner"], first("due", "date"), *states)
    if expected and (task := first("task", "thing")) is not None:
        owner = found["owner"] if found["person"] == task else first("owner", "person")
        others = (owner, first("due", "date"), *states)
        return Columns(task, *others) if any(other is not None for other in others) else None
    return None


def column_named(header: Sequence[str], pattern: str) -> int | None:
    return _column([_heading(cell) for cell in header], pattern)


def _column(headings: Sequence[str], pattern: str) -> int | None:
    return next((at for at, heading in enumerate(headings) if _heading_matches(heading, pattern)), None)


def _heading_matches(heading: str, pattern: str) -> bool:
    """Whether the heading matches the pattern. It may be in two languages: "负责人 Owner"."""
    parts = re.findall(r"[\0-\x7f]+|[^\0-\x7f]+", heading.strip(" ?:*#"))
    return len(parts) <= 2 and any(re.fullmatch(pattern, part.strip(" /")) for part in parts)


def _heading(cell: str) -> str:
    if len(cell) > _LONGEST_HEADING:
        return ""
    return _plain(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_|[(（].*", " ", cell))


def _plain(cell: str) -> str:
    return " ".join(simplified(unicodedata.normalize("NFKC", cell)).casefold().split())


def cell_of(row: Sequence[str], column: int | None) -> str:
    if column is None or column >= len(row) or _BLANK.fullmatch(_plain(row[column])):
        return ""
    return " ".join(unescaped(_TAG.sub(" ", row[column])).split())


def clean_due_date(due: str) -> str:
    if re.fullmatch(r"[45]\d{4}(\.\d+)?", due):  # a spreadsheet's count of days, from 2009 to 2064
        return str(date(1899, 12, 30) + timedelta(days=int(due[:5])))
    return re.sub(r"(?i)^(by|due|before) |[ T]00:00(:00)?(\.0+)?Z?$|之?前$", "", due)
