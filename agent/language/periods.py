"""Reads the days of an absence: "until Monday", "Tue to Thu", "next week", "for 3 days", 到周三, 下周一到周三, 两天.

"Until Monday" ends before Monday. "Through Monday", "to Monday" and 到周一 include it.
"""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta

from agent.language.deadlines import find_deadlines
from domain.absences import Absence
from domain.teams import Team
from domain.work_calendar import WorkCalendar

_DAY = timedelta(days=1)
COUNTS = {
    word: count
    for words in ("one two three four five six seven eight nine ten", "一 二 三 四 五 六 七 八 九 十")
    for count, word in enumerate(words.split(), 1)
} | {"a": 1, "两": 2, "a couple of": 2}

_LEAD = re.compile(r"(?:(?:on|from|starting|as of|for|all of|all day|all|the whole of)\b ?|[从在: ])*")
_RANGE = re.compile(
    r"(?P<before>\b(?:until|untill|till|til)\b)|\b(?:through|thru|to)\b|一?直到|[到至~–]|(?<!\d{4})-(?!\d\d-)"
)
_AND = re.compile(r" and |[&和跟、]")
_LENGTH = re.compile(
    rf"(?:for )?(?:the next )?(?P<count>[1-9]\d?|{'|'.join(COUNTS)}) ?个?"
    r"(?:(?P<days>days?\b|天)|weeks?\b|周|星期|礼拜)"
)
_WEEK_OR_MONTH = re.compile(
    r"(?:(?:the )?rest of )?(?:(?P<next>next |下个?)|this |the |这个?|本)?"
    r"(?:(?P<month>month\b|月(?![底初中末]))|week\b|(?:周|星期|礼拜)(?![一二三四五六日天末1-7]))(?:一?整周)?"
)
_PART_OF_DAY = re.compile(r"morning|afternoon|evening|night|lunch|noon|\d ?[ap]m|\d:\d|[午晚点]|早上|半天")
# What may follow the days. After anything else, they belong to other words: "off Friday's list", 请假三天的同事.
_AFTERWARDS = re.compile(
    r"\W*$| ?[(:–-]| (?:so|but|and|for|with|because|as|due|to|at|in|on|inclusive|too|as well|though|fyi|btw)\b"
    r"| ?(?:[了哈哦啦啊呀]|为止|全天|一天|两天|[起去回有]|开始)"
)


class PeriodReader:
    """Reads normalised words, said at one moment."""

    def __init__(self, said: datetime, team: Team) -> None:
        self._said, self._team, self._today = said, team, team.day_of(said)

    def read(self, before: str, after: str) -> tuple[Absence, ...]:
        """The days in the words before and after "away". Those before may say when it begins: 明天请假两天."""
        if not before:
            return self._list(after)
        listed = self._list(before)
        if len(listed) == 1 and (period := self._period(after, listed[0].first)):
            return (period,)
        return listed if _AFTERWARDS.match(f" {after}") else ()

    def before(self, words: str, first: date | None = None) -> Absence | None:
        """The days before the one that the words name, from `first` or today."""
        first = first or self._today
        end = self._end(words, first)
        return Absence(first, end.first) if end and first < end.first else None

    def _list(self, words: str) -> tuple[Absence, ...]:
        """One period, and any days that are listed after it: "Monday and Thursday"."""
        head, *others = _AND.split(words)
        if (period := self._period(head, self._today)) is None:
            return ()
        further = (None if _PART_OF_DAY.search(other) else self._end(other, period.first) for other in others)
        return (period, *filter(None, further))

    def _period(self, words: str, first: date) -> Absence | None:
        words = _LEAD.sub("", words, count=1)
        if (length := _LENGTH.match(words)) and _AFTERWARDS.match(words, length.end()):
            return self._lasting(length, first)
        for joint in _RANGE.finditer(words):
            start, rest = words[: joint.start()].strip(), words[joint.end() :]
            begun = self._named(start, self._said, whole=True) if start else Absence(first, first)
            if begun and (period := self._range(begun, joint, rest)):
                return period
        if (length := _LENGTH.search(words, 1)) and (begun := self._named(words[: length.start()], self._said)):
            return self._lasting(length, begun.first)
        return None if _PART_OF_DAY.search(words[:25]) else self._named(words, self._said)

    def _range(self, begun: Absence, joint: re.Match[str], rest: str) -> Absence | None:
        if joint["before"] and not re.match(r" (?:the )?end of", rest):
            return self.before(rest, begun.first)
        end = self._end(rest, begun.first)
        return Absence(begun.first, end.back) if end and begun.first < end.back else None

    def _lasting(self, length: re.Match[str], first: date) -> Absence:
        count = COUNTS.get(length["count"]) or int(length["count"])
        if not length["days"]:
            return Absence(first, first + timedelta(weeks=count))
        return Absence(first, WorkCalendar.of_team(self._team).add_working_days(first - _DAY, count) + _DAY)

    def _end(self, words: str, first: date) -> Absence | None:
        """The days that end a period. In "next Monday to Wednesday", Wednesday counts from that Monday."""
        end = self._named(words, self._said)
        return self._named(words, self._team.midnight(first)) if end and end.last < first else end

    def _named(self, words: str, said: datetime, *, whole: bool = False) -> Absence | None:
        """The day, week or month that the words begin with, or with `whole` consist of."""
        words = re.sub(r"^(\d\d?)(?=$| (?![a-z]{3}))", r"\1th", _LEAD.sub("", words.strip(), count=1))
        if found := _WEEK_OR_MONTH.match(words):
            period, end = self._week_or_month(found), found.end()
        elif (days := find_deadlines(f"by {words}", said, self._team)) and days[0].start == 0:
            period, end = Absence(days[0].day, days[0].day + _DAY), days[0].end - len("by ")
        else:
            return None
        is_complete = re.fullmatch("起|开始|", words[end:]) if whole else _AFTERWARDS.match(words, end)
        return period if is_complete else None

    def _week_or_month(self, found: re.Match[str]) -> Absence:
        def next_after(day: date) -> date:
            left = monthrange(day.year, day.month)[1] - day.day if found["month"] else 6 - day.weekday()
            return day + timedelta(days=left + 1)

        first = next_after(self._today) if found["next"] else self._today
        return Absence(first, next_after(first))
