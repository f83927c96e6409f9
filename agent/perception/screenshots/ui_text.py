"""Recognises a chat app's own text around the messages: times, day dividers and labels."""

import re

from agent.language.script import simplified

_DAY = (
    r"today|yesterday|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
    r"|(\d\d? )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,9} ?\d{0,2}(st|nd|rd|th)?(,? \d{4})?"
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|今天|昨天|前天|(星期|周)[一二三四五六日天]|(\d{4}年)?\d\d?月\d\d?日"
)
_CLOCK = r"(上午|下午|晚上|早上|中午|凌晨)?\d\d?[:：.]\d\d([:：]\d\d)? ?([ap]\.?m\.?)?"
_TIMESTAMP = rf"\[?(({_DAY}),? ?(at )?){{0,2}}{_CLOCK}\]?"
_TICKS = r"( ?[^\w\s]{1,2}| [vwy]{1,2})?"
_LABELS = (
    r"\d+ ?(members?|subscribers?|participants?|repl(y|ies))\b.*|online|last seen .*|.{0,30}typing[. …]*|\(?edited\)?"
    r"|((type|write|send) an? |text |i)?message[. …]*|message [#@].*|reply|reply in thread|send|delivered|read|seen"
    r"|(new|unread) messages?|pinned message|admin|owner|\d+ ?%|[345]g|lte"
    r"|\d+ ?[位名个]?(成员|条回复|人在线).*|在线|已读|未读|已编辑|发送"
    r"|(输入|发送?)?(消息|讯息)[. …]*|按住 ?说话|.{0,12}撤回了一条消息"
)
_MISREAD_CLOCK = r"\w[:：]\d\d"  # two tiny digits can pass for one Chinese character
_UI_TEXT = re.compile(rf"(edited |read )?{_TIMESTAMP}{_TICKS}|{_MISREAD_CLOCK}|{_LABELS}", re.IGNORECASE)
_DIVIDER = re.compile(rf"(({_DAY}),? ?){{1,2}}", re.IGNORECASE)
_TIMESTAMP_AT_END = re.compile(rf"(\b(app|bot) )?(?<![\d:]){_TIMESTAMP}{_TICKS}$", re.IGNORECASE)
_LONGEST_TIMESTAMP = 50


def is_ui_text(text: str) -> bool:
    return _UI_TEXT.fullmatch(simplified(text)) is not None


def is_day(text: str) -> bool:
    """Whether the text is only a day, like the divider between days. A message can be that too."""
    return _DIVIDER.fullmatch(simplified(text)) is not None


def without_timestamp(text: str) -> str:
    stamp = _TIMESTAMP_AT_END.search(simplified(text), max(0, len(text) - _LONGEST_TIMESTAMP))
    return text[: stamp.start()].rstrip(" ,，·-—") if stamp else text
