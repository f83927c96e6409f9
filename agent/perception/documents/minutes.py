"""Finds the parts of a meeting's minutes that are not work: title, attendees, agenda, headings and tools' notices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from agent.language.script import normalised
from agent.perception.documents.meeting_day import day_in_header, is_date_line
from agent.perception.documents.prose import BULLET, HEADING, strip_markdown
from agent.perception.documents.speakers import speaker_in
from agent.perception.documents.task_tables import columns_of


class _Part(Enum):
    ATTENDANCE = auto()
    OFFICER = auto()  # who chaired, who took notes
    DETAIL = auto()  # when and where
    NEXT_MEETING = auto()
    AGENDA = auto()
    ACTIONS = auto()
    DISCUSSION = auto()


_LABELS = {
    _Part.ATTENDANCE: (
        r"((also|those|members|staff|people|others|not) )?(present|attending|in attendance|absent)|attendance|roll call"
        r"|(meeting |required |optional )?(attendees?|participants?)( list)?|attended( by)?|invited|invitees|members"
        r"|guests?|speakers|apologies( for absence| received)?|absentees|regrets|excused"
        r"|(attendees|attendance|present) (and|&) apologies"
        r"|(会议)?(出席|列席|缺席|参会|与会|参加|参与|到会)(人员?|者|成员)?(名单)?|请假(人员?)?"
    ),
    _Part.OFFICER: (
        r"chair(person|man|woman|ed by)?|facilitator|host|organi[sz]er|scribe|secretary|time ?keeper|cc|distribution"
        r"|(note|minute)s?[- ]?taker|(minutes|notes)( taken)? by|(prepared|recorded|minuted|called) by"
        r"|(会议)?(主持人?|主席|召集人|[记纪]录[人员]|整理人?)|[记纪]录|抄送"
    ),
    _Part.DETAIL: (
        r"(meeting )?(date|time|date (and|&) time|title|subject|purpose|objective|location|venue|place|duration)"
        r"|(summary )?keywords|attachments|meeting records"
        r"|(会议|开会)?(时间|日期|地点|主题|名称|目的|时长)|关键[词字]"
    ),
    _Part.NEXT_MEETING: r"(date of )?(the )?next meeting|下次(会议|开会)(时间)?",
    _Part.AGENDA: (
        r"(meeting |proposed |draft |today's |next )?agenda( items?| for .*)?|topics( (to|for) discuss(ion)?)?"
        r"|(items |topics )?for (discussion|(the )?next meeting)|(下次)?(会议)?(议程|议题)(安排)?"
    ),
    _Part.ACTIONS: (
        r"((new|open|agreed|suggested|key|outstanding|summary of|decisions (and|&)) )?"
        r"(actions?( items?| points?| list| log)?|next steps?|to[- ]?dos?( list)?"
        r"|tasks|jobs|assignments|follow[- ]?ups?)"
        r"( (for|from|arising|agreed|and|this|[-–&(]).*)?"
        r"|(会后|后续|下一步|下周|本周|会议)?(待办|行动|任务|分工|跟进|工作安排|工作计划)"
        r"(事项|项目?|清单|计划|安排|分配|分工)?"
        r"|下一步(计划|工作|安排)?|后续(工作|安排|事项)"
    ),
    _Part.DISCUSSION: (
        r"(meeting )?(notes|minutes|summary)|(quick )?recap|overview|details|discussions?( points)?|updates?|reports?"
        r"|decisions?( made)?|announcements|matters arising|(any other|new|old) business|aob|transcript"
        r"|(会议|讨论)(内容|纪要|记录|要点|总结|摘要|决议)|讨论(事项)?|决议(事项)?|报告事项|临时动议|文字记录|逐字稿"
    ),
}
_NUMBER = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2})*[.)、]|\d{1,2}\.\d{1,2} "
    r"|(?:item|topic|议题) ?\w{1,2}[:.]|\(?[一二三四五六七八九十]{1,2}[、)])\s*"
)
_LABELLED = re.compile(
    r"[\W_]{0,8}([^:|\t]{1,50}?)(?: ?\(\d+人?\))?[\]】]?(?: ?(?::|\||\t|(?<=】)| [-–—] )(.*)|[\W_]{0,3})"
)
_MEETING = re.compile(
    r"\b(?:meeting|minutes|notes|call|sync|stand-?up|check-?in|catch-?up|retro\w*|kick-?off|review|recording"
    r"|planning|workshop|session|huddle|debrief|committee|transcript)\b|会议|纪要|记录|[例周晨月]会"
)
_ACTION_MARK = re.compile(
    r"(?:(?:^|(?<=[.;。；] )|(?<=[。；])|(?<=- ))\[?"
    r"(?:(?i:action(?: item| point)?)|A[PI](?=.{0,6} [A-Z]\S{1,20}(?: [A-Z]\S{1,20})? (?:to|will) ))"
    r"(?: ?#?\d{1,3}(?:\.\d{1,2})?)?(?:\]:?|[:：]| [-–—])|\bACTION[:：]|【(?:待[办辦]|行[动動][项項]?)】) *"
)
_DEADLINE = re.compile(
    r"\b(?:by|before|due|until)\b.{0,14}(?:\d|day\b|tomorrow|week|month|\beo[dw]\b)"
    r"|[\d一二三四五六日号天底午班周]之?[前内]|截止"
)
_ASSIGNMENT = re.compile(
    r"^[A-Z][\w.]*(?: [A-Z]\w*)?(?: to | will |: ?[a-z])|^\w{2,4}(?:：|[负負][责責])|\b(?:I|[Ww]e)\b|我"
)
_TOOL_NOTICE = re.compile(
    r"[\W\d_]{0,10}(?:transcribed by (?:https?://)?otter|(?:transcription|meeting) ended after|this editable transcript"
    r"|people can also change the text|ai-generated content may|ai can make mistakes|you should review gemini"
    r"|please provide feedback about using gemini|how is the quality of these|please rate the new"
    r"|page \d+(?: of \d+)?$|第 ?\d+ ?页(?:\W{0,3}共 ?\d+ ?页)?$)|- \d+ -$|(?:\d+h )?\d+m \d+s$"
    r"|.{0,60}(?:(?:started|stopped) transcription|(?:joined|left) the meeting|已(?:开始|停止)(?:听录|转录))$"
)
_LONGEST_HEADING = 100
_ROLE = re.compile(r"[(（,，:：|\t、;；/].*| [-–—=] .*| (?:and|&) .*")


@dataclass(frozen=True, slots=True)
class Minutes:
    lines: list[str]  # those to be read, with every heading in Markdown
    attendance: str  # the lines that say who was there
    is_formal: bool  # it has attendees, an agenda, or actions given to initials
    day: date | None  # of the meeting


def read_minutes(text: str) -> Minutes:
    """Sets aside what is not work. Text that has none of the parts of minutes passes through as it is."""
    lines = [line for line in text.split("\n") if not is_tool_notice(line)]
    labels = [_label(line) for line in lines]
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    is_formal = any(part in (_Part.ATTENDANCE, _Part.AGENDA) for part, _ in labels)
    is_formal |= re.search(r"\b(?:ACTION|Action): [A-Z]{2,3} to ", text) is not None
    is_meeting = is_formal or any(_MEETING.search(normalised(line)) for line in lines[first : first + 1])
    is_meeting |= any(map(is_date_line, lines[first : first + 3]))
    kept, attendance = list[str](), list[str]()
    at, in_actions = 0, False
    while at < len(lines):
        line, (part, rest) = lines[at], labels[at]
        end = at + 1
        if part is _Part.ATTENDANCE or (part is _Part.OFFICER and not in_actions):
            end = _end_of_people(lines, end) if not rest or rest.endswith((",", "，", "、")) else end
            attendance += [rest, *lines[at + 1 : end]]
            kept += [line] if _has_deadline(rest) else [""]
        elif part is _Part.NEXT_MEETING or (part is _Part.DETAIL and not in_actions):
            end = end if rest else _end_of_value(lines, end)
            value = rest or _bare(lines[end - 1])
            kept += ["", *re.split(r"(?<=\w{3}\.) |(?<=。)", value, maxsplit=1)[1:]]  # a further sentence may be work
        elif is_meeting and not in_actions and is_date_line(line):
            kept.append("")
        elif part is _Part.AGENDA:
            end, in_actions = end if rest else _end_of_agenda(lines, end), False
            kept += ["", *_under_agenda_items(lines[at + 1 : end])]
        elif (part in (_Part.ACTIONS, _Part.DISCUSSION) and not rest) or HEADING.match(line):
            in_actions = part is _Part.ACTIONS
            kept += _actions_apart(_bare(line)) if _ACTION_MARK.match(_bare(line)) and rest else [f"# {_bare(line)}"]
        elif is_meeting and not in_actions and _is_heading(lines, at, is_first=at == first):
            kept.append(f"# {_bare(line)}")
        else:
            kept += _actions_apart(line)
        at = end
    return Minutes(kept, "\n".join(attendance), is_formal, day_in_header(text) if is_meeting else None)


def is_action_heading(line: str) -> bool:
    return _label(line) == (_Part.ACTIONS, "")


def is_tool_notice(line: str) -> bool:
    """Whether the meeting tool or the page's layout added the line."""
    return _TOOL_NOTICE.match(normalised(line.strip()[:200])) is not None


def _bare(line: str) -> str:
    return strip_markdown(HEADING.sub("", line, count=1) if HEADING.match(line) else line).strip()


def _label(line: str) -> tuple[_Part | None, str]:
    """The part of the minutes that the line opens, and what follows the label on that line."""
    bare = _bare(line)
    plain = normalised(bare)
    number = _NUMBER.match(plain)
    if labelled := _LABELLED.fullmatch(plain, number.end() if number else 0):
        rest = bare[labelled.start(2) :].strip(" |\t") if labelled[2] else ""
        # A label may be in two languages, or spaced out to line up with its neighbours: 时 间.
        label = re.sub(r"(?<=[^\0-\x7f]) +(?=[^\0-\x7f])", "", labelled[1])
        wordings = [words.strip(" /()") for words in re.findall(r"[\0-\x7f]+|[^\0-\x7f]+", label)]
        for part, pattern in _LABELS.items():
            if re.fullmatch(pattern, label) or all(re.fullmatch(pattern, words) for words in wordings if words):
                is_table = len(cells := _cells(bare)) > 1 and (len(cells) > 2 or columns_of(cells) is not None)
                return (None, "") if is_table and part is not _Part.ATTENDANCE else (part, rest)
    return None, ""


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"[|\t]", line.strip(" |\t"))]


def _has_deadline(line: str) -> bool:
    return _DEADLINE.search(normalised(line)) is not None


def _list_mark(line: str) -> str:
    """The line's indent and its kind of bullet or number."""
    plain = normalised(strip_markdown(line))
    mark = BULLET.match(plain) or _NUMBER.match(plain) or re.match(r"\s*\|?", plain)
    return re.sub("[一二三四五六七八九十]+", "一", re.sub(r"\d+", "1", mark[0])) if mark else ""


def _end_of_people(lines: Sequence[str], start: int) -> int:
    """Where a list or a table of people ends: at another kind of line, or at a gap after lines that had none."""
    end, mark, is_close_set = start, None, False
    for at in range(start, len(lines)):
        if not (line := _bare(lines[at])):
            if is_close_set:
                break
            continue
        bullet = BULLET.match(line)
        name = _ROLE.sub("", line[bullet.end() if bullet else 0 :])
        is_row = len(cells := _cells(line)) > 1 and columns_of(cells) is None
        is_person = is_row or name.startswith("@") or all(map(speaker_in, re.split(r"(?<![\0-\x7f]) +", name.strip())))
        if not is_person or mark not in (None, _list_mark(lines[at])) or _ends_a_list(lines[at]) or _has_deadline(line):
            break
        is_close_set, mark, end = mark is not None and at == end, _list_mark(lines[at]), at + 1
    return end


def _end_of_value(lines: Sequence[str], start: int) -> int:
    """Past the line that holds a label's value, where that stands under the label."""
    at = next((at for at in range(start, len(lines)) if lines[at].strip()), None)
    return start if at is None or _ends_a_list(lines[at]) or _has_deadline(lines[at]) else at + 1


def _ends_a_list(line: str) -> bool:
    return HEADING.match(line) is not None or _label(line)[0] is not None or bool(_ACTION_MARK.search(line))


def _end_of_agenda(lines: Sequence[str], start: int) -> int:
    """Where the list of topics ends: at another kind of line, or where the numbers start again."""
    end, mark = start, None
    for at in range(start, len(lines)):
        line = lines[at]
        if not line.strip():
            if mark == "":  # nothing else shows where plain lines end
                break
            continue
        if mark is not None and _indent(line) > _indent(mark):
            end = at + 1
            continue
        starts_again = mark is not None and re.match(r"\s*[1一][.)、](?!\d)", line)
        is_sentence = not _list_mark(line) and (_bare(line).endswith((".", "。")) or _has_deadline(line))
        is_next_part = _ends_a_list(line) and (not _list_mark(line).strip() or _is_followed_by_text(lines, at))
        if mark not in (None, _list_mark(line)) or starts_again or is_sentence or is_next_part:
            break
        end, mark = at + 1, _list_mark(line)
    return end


def _under_agenda_items(lines: Sequence[str]) -> list[str]:
    """Notes are often typed into the agenda, under its items, which are then their headings."""
    top = min((_indent(line) for line in lines if line.strip()), default=0)
    kept = []
    for line in filter(str.strip, lines):
        is_note = _indent(line) > top or _ACTION_MARK.search(line)
        kept += _actions_apart(line) if is_note else [f"# {_bare(line)}"]
    return [*kept, ""]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_heading(lines: Sequence[str], at: int, *, is_first: bool) -> bool:
    """Whether an unmarked line is the title, a topic in bold, or a numbered topic with text under it."""
    line = _bare(lines[at])
    number = _NUMBER.match(normalised(line))
    words = line[number.end() if number else 0 :]
    is_sentence = words.endswith((".", "!", "。", "！")) or _has_deadline(words) or _ACTION_MARK.search(words)
    if not words or len(words) > _LONGEST_HEADING or is_sentence or len(_cells(words)) > 2 or _ASSIGNMENT.search(words):
        return False
    if words.endswith(("?", "？")) and not number:
        return False
    if number:
        return not _indent(lines[at]) and _is_followed_by_text(lines, at)
    is_bold = re.fullmatch(r"\*\*[^*]+\*\*:?", lines[at].strip()) is not None
    is_underlined = any(re.fullmatch(r"={3,}|-{3,}", below.strip()) for below in lines[at + 1 : at + 2])
    return (is_first and not BULLET.match(line)) or is_bold or is_underlined


def _is_followed_by_text(lines: Sequence[str], at: int) -> bool:
    """As a heading is. An item of a list is followed by the next item, another part of the minutes, or nothing."""
    below = next((line for line in lines[at + 1 : at + 4] if line.strip()), "")
    is_next_part = HEADING.match(below) or (_label(below)[0] is not None and not _ACTION_MARK.search(below))
    return bool(below) and _list_mark(below) != _list_mark(lines[at]) and not is_next_part


def _actions_apart(line: str) -> list[str]:
    """Puts each "ACTION: Ana to…" on a line of its own. A name alone after the mark belongs to the words before it."""
    before, *actions = _ACTION_MARK.split(strip_markdown(line))
    if not actions or any(speaker_in(action.rstrip(".。")) for action in actions):
        return [line]
    marked = [f"ACTION: {action}" for action in actions]
    return [before, *marked] if any(map(str.isalpha, before)) else marked
