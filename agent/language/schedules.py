"""Joins a rule to the time and the start that go with it: "every other Friday by 3pm, starting in April"."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from agent.language.deadlines import find_deadlines, read_date
from agent.language.lexicon import lexicon
from agent.language.recurrences import find_recurrences
from agent.language.script import normalised
from agent.language.terms import terms_of
from agent.language.times_of_day import TimePhrase, find_times
from agent.language.word_classes import WordClass, words_of
from domain.recurrence import Recurrence
from domain.teams import Team

# What may stand between a day and its time.
_BESIDE = re.compile(r",? ?(?:(?:morning|afternoon|evening|night) )?(?:(?:at|by|before|on|@) ?)?|的| ?[之以]?前")
_LEAD = re.compile(r"(?:\b(?:by|at|before|on|from now on,?|going forward,?) |以后|今后)\Z")
_TAIL = re.compile(
    r"(?: (?:morning|afternoon|evening|night|from now on|going forward)\b"
    r"|[早晚]上|[上中下]午|[上下]班| ?[之以]?前(?![端台面])|一次|都)*"
)
_STARTING = re.compile(
    r"\b(?:starting|beginning|effective)(?: from| on| in)? (?P<en>(?:[a-z0-9/-]+ ?){1,3})"
    r"|从?(?P<zh>[今明下这本\d][^,。每]{1,8}?)(?:开始|起)"
)
_BREAK = re.compile(r"[,;.!?:](?= |$)|[，；。！？\n()（）]|[：:](?!\d|//)| [-–—] ")
# Before a rule, these show that it says when something else happens: "fix the job that fails every night".
_OTHER_EVENT = re.compile(
    r"\b(?:that|which|who|because|since|when|while|why|so|so that|until|if)\b(?! (?:one|i|we|you)\b)"
    r"|\b(?:to|for|from|of|as|than|not|instead of) \Z|\b(?:schedule|automate|configure|switch|change|move|stop)\b"
    r"|[改换设调][成为到]|设置|配置|定时|因为|不用|不必|不要|如果"
)
_LEADING_VERBS = frozenset({"make", "try", "plan", "start", "remember", "need", "want", "go", "help", "get", "ask"})
MAX_SCHEDULES = 20  # in one message
_REACH = 24
_LONGEST_CLAUSE = 300


@dataclass(frozen=True, slots=True)
class Schedule:
    start: int  # with its time, and words such as "by" and 前
    end: int
    recurrence: Recurrence
    time: TimePhrase | None


def find_schedules(text: str) -> list[Schedule]:
    if not (phrases := find_recurrences(text)[:MAX_SCHEDULES]):
        return []
    plain, times, schedules = normalised(text), find_times(text), []
    for phrase in phrases:
        start, end = phrase.start, phrase.end
        if time := time_beside(plain, start, end, times):
            start, end = min(start, time.start), max(end, time.end)
        lead, tail = _LEAD.search(plain, max(0, start - _REACH), start), _TAIL.match(plain, end)
        schedules.append(
            Schedule(lead.start() if lead else start, tail.end() if tail else end, phrase.recurrence, time)
        )
    return schedules


def time_beside(plain: str, start: int, end: int, times: list[TimePhrase]) -> TimePhrase | None:
    """The last of `times` that stands in this stretch of normalised text, or right beside it."""
    for time in reversed(times):
        gap = (end, time.start) if time.start >= end else (time.end, start)
        if gap[0] > gap[1] or _BESIDE.fullmatch(plain, *gap):
            return time
    return None


def clause_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of a phrase's clause, before it and after it."""
    before, after = text[max(0, start - _LONGEST_CLAUSE) : start], text[end : end + _LONGEST_CLAUSE]
    return _BREAK.split(before)[-1], _BREAK.split(after)[0]


def may_date_work(schedule: Schedule, text: str) -> bool:
    """Whether a rule can say when work is to be done, and not when the thing that it is about happens."""
    before, after = map(normalised, clause_around(text, schedule.start, schedule.end))
    words = re.findall(r"[a-z']+", before)
    verbs = [at for at, word in enumerate(words) if word in lexicon().words["verb"] and word not in _LEADING_VERBS]
    has_second_verb = any(words[at - 1] == "to" for at in verbs[1:])  # "set up a job to run every night"
    describes_object = "的" in after and any(word.kind is WordClass.VERB for word in words_of(before)[-1:])
    return not (_OTHER_EVENT.search(before) or has_second_verb or (describes_object and terms_of(before)))


def first_day(text: str, rule: Recurrence, said: datetime, team: Team) -> date | None:
    """When a series that the text sets up is first due. As with a plain weekday, today does not count.

    None if neither the rule nor the text names a day, as in "weekly".
    """
    start = start_day(text, said, team)
    if rule.names_days:
        return rule.first_from(start or team.day_of(said) + timedelta(days=1))
    return start


def start_day(text: str, said: datetime, team: Team) -> date | None:
    """The day in words such as "starting next week" and 从4月开始."""
    for found in _STARTING.finditer(normalised(text)):
        words = found["en"] or found["zh"]
        stated = [deadline.day for deadline in find_deadlines(f"by {words}", said, team)]
        if day := next(iter(stated), None) or read_date(words, said, team):
            # As a deadline, a week or a month means its end. As a start, it means its beginning.
            if re.search(r"\bweek\b|(?:周|星期|礼拜)$", words):
                day -= timedelta(days=day.weekday())
            elif day.day >= 28 and not re.search(r"\d(?!月)|day|tomorrow|end|[天日号底末周]", words):
                day = day.replace(day=1)
            return max(day, team.day_of(said))
    return None
