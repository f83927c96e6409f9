"""Tells the routine of a working day (meetings, reviews in general, the inbox) from work that lasts."""

import re

from agent.language.lexicon import lexicon
from agent.language.references import references_in
from agent.language.terms import terms_of, vague_terms, verb_terms
from agent.language.tokens import folded

_MEETINGS = (
    r"meetings?|mtgs?|syncs?|stand-?ups?|1[:-]1s?|1-on-1s?|one[- ]on[- ]ones?|retros?|retrospectives?|all[- ]hands"
    r"|town ?halls?|huddles?|catch[- ]?ups?|check-?ins?|workshops?|webinars?|conferences?|offsites?|interviews?"
    r"|sessions?|calls?|demos?|kick-?offs?|planning|grooming|refinement|training|appointments?|office hours"
)
_ATTENDING = re.compile(
    r"(?:attend|join|meet|sync|pair|interview|chat|talk|discuss|catch(?:ing)? up|shadow|sit(?:ting)? in"
    r"|help(?:ing)? out|travel|going to|go to|monitor|support|keep(?:ing)? an eye)(?:ing|ning|ting|ling)?\b"
    rf"|(?:{_MEETINGS}) (?:with|at|on|about|re)\b"
    r"|(?:same|more of the same|ditto|nothing|off|out|ooo|pto|wfh|sick|half day|day off|on[- ]?call|on leave)\b"
    r"|参加|参与|出席|旁听|面试|开.{0,8}会|(?:[和跟与找].{1,12})?(?:对齐|沟通|讨论|同步|碰一?下|开会)|值班|请假|休假|调休|出差|同上|同昨|日常|例行"
)
_IS_A_MEETING = re.compile(
    rf"\b(?:{_MEETINGS})(?: (?:with|at|on|in|about|re)\b.*| \d.*)?$|(?:会|会议|评审|面试|培训|对齐|沟通)$"
)
_HOLDING = re.compile(r"(?:run|host|lead|have|do|hold)(?:n?ing)?\b|主持")
_WHOSE_OR_WHEN = re.compile(r"\b[a-z]{1,20}'s\b|\w{2,3}的(?= ?(?:pr|mr|代码))|\b\d\d?(?::\d\d)? ?(?:[ap]m)?\b")
_IN_GENERAL = (
    "meetings syncs calls reviews code prs mrs pull merge requests tickets issues bugs bugfixes fixes emails email "
    "mail inbox slack messages admin paperwork support triage backlog sprint planning misc miscellaneous various "
    "usual general regular routine daily weekly open outstanding pending incoming small minor remaining comments "
    "feedback questions customer client people tasks stuff testing tests qa docs documentation cleanup maintenance "
    "chores bau focus deep heads housekeeping rotation duty queue catch bit couple learning reading peer"
)
_IN_GENERAL_IN_CHINESE = re.compile(
    "代码|评审|审查|走查|邮件|消息|工单|客户|用户|咨询|答疑|反馈|线上|需求|日常|杂事|杂项|琐事|其他|其它|各种|一些|若干|相关|遗留"
    "|会议|例会|周会|周报|日报|继续|回复|支持|学习|文档|工作|任务"
)


def is_routine(action: str) -> bool:
    """Whether the words are those of a meeting or an absence, or name no particular thing: "review PRs", 修bug."""
    plain = folded(action).strip()
    if _ATTENDING.match(plain):
        return True
    if _IS_A_MEETING.search(plain) and (_HOLDING.match(plain) or not _opens_with_verb(plain)):
        return True
    if any(references_in(action)):
        return False
    words = lexicon().words
    general = terms_of(f"{_IN_GENERAL} {' '.join(words['personal'])}") | vague_terms()
    named = terms_of(_IN_GENERAL_IN_CHINESE.sub(" ", _WHOSE_OR_WHEN.sub(" ", plain))) - general
    has_article = re.search(r"\b(?:the|an?|our|my) ", plain) is not None  # "update the report" has a verb for a noun
    return not (named - terms_of(plain.partition(" ")[0]) if has_article else named - verb_terms())


def _opens_with_verb(plain: str) -> bool:
    """ "Prepare the board meeting" is work, and "design meeting" is not."""
    verbs = lexicon().words["verb"]
    if not plain.isascii():  # 准备董事会, but not 复盘会 or 设计评审
        verb = next((opening for opening in (plain[:2], plain[:1]) if opening in verbs), "")
        return bool(verb) and len(plain) > 4 + (len(verb) == 1)
    first, _, rest = plain.partition(" ")
    has_object = " " in rest and not rest.startswith(("review", "meeting", "call"))
    return lexicon().base_forms.get(first, first) in verbs and has_object
