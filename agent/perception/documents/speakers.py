"""Tells a speaker's name from the other words that stand before a colon or a time in a transcript."""

import re

from agent.language.script import has_han, normalised
from agent.language.tokens import HAN

_NOTE = re.compile(r"[(（\[【|<].*| [-–—] .*")  # "Ana Ruiz (she/her)", "Ana | Sales"
_DEVICE = re.compile(
    r"(?i)(?:['’]s|的) ?(?:iphone|ipad|phone|laptop|macbook|android|presentation|手[机機]|[电電][脑腦]).*"
)
_SURNAME_FIRST = re.compile(r"([^,]+), ([^,]+)")
_NUMBERED = re.compile(r"(?:speaker|participant|guest|说话人|发言人|发言者|讲话人|讲者)[ _]?(?:\d{1,3}|[a-z])")
_NOTE_TAKER = re.compile(r"(?i)note ?taker|otter\.ai|otterpilot|fireflies|read\.ai|ai companion|meeting assistant")
_AFTER_A_COMMA = re.compile(r"(?i)ph\.?d\.?|[js]r\.?|m\.?d\.?|mba|cpa|esq\.?")
_LABEL = re.compile(
    r"action( items?| points?)?|to-?do|notes?|updates?|question|answer|decisions?|agenda|summary|topic|subject|title"
    r"|date|time|start|end|duration|location|venue|present|attendees|participants|speakers|apologies|keywords"
    r"|owner|due|deadline|status|task|from|to|cc|sent|yesterday|today|tomorrow|blockers?|next steps?|ps|fyi"
    r"|music|applause|laughter|inaudible|crosstalk|silence|error|warn(ing)?|info|debug|fatal|trace|https?"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|待办|注意|备注|结论|决议|议[题程]|关键[词字]|负责人|截止.*|主持人|记录人|(参会|出席|与会).*"
    r"|(会议|开始|结束|录制)?(主题|时间|日期|地点|时长)|[昨今明][天日]|风险|(周|星期)[一二三四五六日天]"
)
_NEVER_IN_A_NAME = re.compile(
    r"[!?;。，！？；]|,$|\b20\d\d\b|\d[/月]|\b(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w* \d"
)
TITLE = re.compile(r"\b(?:Dr|Mrs?|Ms|Mx|Prof|Cllr|Rev)\b\.? ")
_MAX_WORDS = 5
_MAX_HAN = 4  # in a row: a longer run is a phrase


def speaker_in(label: str, *, any_case: bool = False) -> str | None:
    """The name that a label gives, with the given name first. None if it is no name.

    `any_case` is for layouts in which only a name can stand there, so that "ana ruiz" is one too.
    """
    label = label.strip(" \t@")
    name = _DEVICE.sub("", _NOTE.sub("", label)).strip()
    words = name.split()
    if not words or not name[0].isalpha() or _LABEL.fullmatch(normalised(name)) or _NEVER_IN_A_NAME.search(name):
        return None
    if not _is_numbered(name):
        in_lower_case = len(words) > 1 and (words[0][0].islower() or words[-1][0].islower())
        longest = 2 * _MAX_HAN if any_case else _MAX_HAN
        is_phrase = any(len(run) > longest for run in re.findall(f"[{HAN}]+", name))
        if len(words) > _MAX_WORDS or is_phrase or (in_lower_case and not any_case):
            return None
    if (parts := _SURNAME_FIRST.fullmatch(name)) and not _AFTER_A_COMMA.fullmatch(parts[2]):
        return f"{parts[1]}{parts[2]}" if has_han(name) else f"{parts[2]} {parts[1]}"
    return _DEVICE.sub("", TITLE.sub("", label) if len(words) > 2 else label).strip()


def _is_numbered(name: str) -> bool:
    """Whether the tool knew only that the voices differ: "Speaker 2", 说话人 1."""
    return _NUMBERED.fullmatch(normalised(name)) is not None


def is_note_taker(name: str) -> bool:
    """Whether it is a recording bot, which joins a call as a guest and announces what it will do."""
    return _NOTE_TAKER.search(name) is not None
