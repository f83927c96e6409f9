"""Recognises the lines that label a part of a meeting's minutes, such as "Present:", and tools' notices."""

import re
from enum import Enum, auto

from agent.language.script import normalised
from agent.perception.documents.prose import HEADING, strip_markdown
from agent.perception.documents.task_tables import columns_of


class Label(Enum):
    """The part of the minutes that a line opens."""

    ATTENDANCE = auto()
    OFFICER = auto()  # who chaired, who took notes
    DETAIL = auto()  # when and where
    NEXT_MEETING = auto()
    AGENDA = auto()
    ACTIONS = auto()
    DISCUSSION = auto()


_LABELS = {
    Label.ATTENDANCE: (
        r"((also|those|members|staff|people|others|not) )?(present|attending|in attendance|absent)|attendance|roll call"
        r"|(meeting |required |optional )?(attendees?|participants?)( list)?|attended( by)?|invited|invitees|members"
        r"|guests?|speakers|apologies( for absence| received)?|absentees|regrets|excused"
        r"|(attendees|attendance|present) (and|&) apologies"
        r"|(会议)?(出席|列席|缺席|参会|与会|参加|参与|到会)(人员?|者|成员)?(名单)?|请假(人员?)?"
    ),
    Label.OFFICER: (
        r"chair(person|man|woman|ed by)?|facilitator|host|organi[sz]er|scribe|secretary|time ?keeper|cc|distribution"
        r"|(note|minute)s?[- ]?taker|(minutes|notes)( taken)? by|(prepared|recorded|minuted|called) by"
        r"|(会议)?(主持人?|主席|召集人|[记纪]录[人员]|整理人?)|[记纪]录|抄送"
    ),
    Label.DETAIL: (
        r"(meeting )?(date|time|date (and|&) time|title|subject|purpose|objective|location|venue|place|duration)"
        r"|(summary )?keywords|attachments|meeting records"
        r"|(会议|开会)?(时间|日期|地点|主题|名称|目的|时长)|关键[词字]"
    ),
    Label.NEXT_MEETING: r"(date of )?(the )?next meeting|下次(会议|开会)(时间)?",
    Label.AGENDA: (
        r"(meeting |proposed |draft |today's |next )?agenda( items?| for .*)?|topics( (to|for) discuss(ion)?)?"
        r"|(items |topics )?for (discussion|(the )?next meeting)|(下次)?(会议)?(议程|议题)(安排)?"
    ),
    Label.ACTIONS: (
        r"((new|open|agreed|suggested|key|outstanding|summary of|decisions (and|&)) )?"
        r"(actions?( items?| points?| list| log)?|next steps?|to[- ]?dos?( list)?"
        r"|tasks|jobs|assignments|follow[- ]?ups?)"
        r"( (for|from|arising|agreed|and|this|[-–&(]).*)?"
        r"|(会后|后续|下一步|下周|本周|会议)?(待办|行动|任务|分工|跟进|工作安排|工作计划)"
        r"(事项|项目?|清单|计划|安排|分配|分工)?"
        r"|下一步(计划|工作|安排)?|后续(工作|安排|事项)"
    ),
    Label.DISCUSSION: (
        r"(meeting )?(notes|minutes|summary)|(quick )?recap|overview|details|discussions?( points)?|updates?|reports?"
        r"|decisions?( made)?|announcements|matters arising|(any other|new|old) business|aob|transcript"
        r"|(会议|讨论)(内容|纪要|记录|要点|总结|摘要|决议)|讨论(事项)?|决议(事项)?|报告事项|临时动议|文字记录|逐字稿"
    ),
}
NUMBERING = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2})*[.)、]|\d{1,2}\.\d{1,2} "
    r"|(?:item|topic|议题) ?\w{1,2}[:.]|\(?[一二三四五六七八九十]{1,2}[、)])\s*"
)
_LABELLED = re.compile(
    r"[\W_]{0,8}([^:|\t]{1,50}?)(?: ?\(\d+人?\))?[\]】]?(?: ?(?::|\||\t|(?<=】)| [-–—] )(.*)|[\W_]{0,3})"
)
_TOOL_NOTICE = re.compile(
    r"[\W\d_]{0,10}(?:transcribed by (?:https?://)?otter|(?:transcription|meeting) ended after|this editable transcript"
    r"|people can also change the text|ai-generated content may|ai can make mistakes|you should review gemini"
    r"|please provide feedback about using gemini|how is the quality of these|please rate the new"
    r"|page \d+(?: of \d+)?$|第 ?\d+ ?页(?:\W{0,3}共 ?\d+ ?页)?$)|- \d+ -$|(?:\d+h )?\d+m \d+s$"
    r"|.{0,60}(?:(?:started|stopped) transcription|(?:joined|left) the meeting|已(?:开始|停止)(?:听录|转录))$"
)


def is_action_heading(line: str) -> bool:
    return label_of(line) == (Label.ACTIONS, "")


def is_tool_notice(line: str) -> bool:
    """Whether the meeting tool or the page's layout added the line."""
    return _TOOL_NOTICE.match(normalised(line.strip()[:200])) is not None


def unmarked(line: str) -> str:
    """The line without its Markdown."""
    return strip_markdown(HEADING.sub("", line, count=1) if HEADING.match(line) else line).strip()


def label_of(line: str) -> tuple[Label | None, str]:
    """The line's label, and what follows it on that line."""
    bare = unmarked(line)
    plain = normalised(bare)
    number = NUMBERING.match(plain)
    if labelled := _LABELLED.fullmatch(plain, number.end() if number else 0):
        rest = bare[labelled.start(2) :].strip(" |\t") if labelled[2] else ""
        # A label may be in two languages, or spaced out to line up with its neighbours: 时 间.
        label = re.sub(r"(?<=[^\0-\x7f]) +(?=[^\0-\x7f])", "", labelled[1])
        wordings = [words.strip(" /()") for words in re.findall(r"[\0-\x7f]+|[^\0-\x7f]+", label)]
        for part, pattern in _LABELS.items():
            if re.fullmatch(pattern, label) or all(re.fullmatch(pattern, words) for words in wordings if words):
                is_table = len(cells := cells_of(bare)) > 1 and (len(cells) > 2 or columns_of(cells) is not None)
                return (None, "") if is_table and part is not Label.ATTENDANCE else (part, rest)
    return None, ""


def cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"[|\t]", line.strip(" |\t"))]
