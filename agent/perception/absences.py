"""Finds where people say that they are away or back: "I'm out until Monday", "我请假到周三", "I'm back"."""

import re
from datetime import datetime

from agent.language.periods import PeriodReader
from agent.language.script import normalised
from domain.absences import Absence, AbsenceReport, Presence
from domain.teams import Team

MAX_LENGTH = 1000  # of a message; a longer one is a document, and may speak for anybody

_CUE = re.compile(
    r"\b(?:out|off|away|ooo|pto|vacation|holidays?|leave|sick|back|absence)\b|假|调休|不在|回来|返岗|上班"
)
_CLAUSE = re.compile(r"(?:[^,.;!?。\n—]|(?<=\d)\.(?=\d)|(?<=day),(?= \w+ \d))+\??")
_QUOTED = re.compile(r'```.*?```|"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」', re.DOTALL)
_NOT_A_STATEMENT = re.compile(r"\?|[吗么]\W*$|\b(?:maybe|might|unless|if approved)\b|可能|也许|如果")
_OPENING = re.compile(
    r"(?:[ :*_•()-]|(?:@\S+|hi|hey|hello|morning|all|team|folks|everyone|guys|fyi|btw|ps|psa|sorry|ok|okay|also|so|but"
    r"|and|actually|update|note|remember|(?:just )?(?:a )?(?:quick )?(?:heads[ -]up|reminder)|that)(?![a-z])"
    r"|各位|大家好?|老板|领导|不好意思|抱歉|对了|另外|顺便|所以|(?:跟|和)大家|(?:说|同步|提醒)一?[下声]"
    r"|(?:家里|临时)有[点些]?急?事|(?:身体|有点)不舒服|(?:感冒|发烧|生病)了)*+"
)

_I_AM = r"(?:i'?m|i am|i(?:'ll| will) be)(?: (?:going to be|gonna be|going|still|also|now|actually|officially))*"
_ON_LEAVE = r"(?:on )?(?:vacation|pto|(?:(?:sick|annual|parental|maternity|paternity) )leave)|on (?:holidays?|leave)"
_ABSENT = rf"ooo|out of (?:the )?office|(?:(?:out|off|away) )?(?:{_ON_LEAVE})|(?:out|off) sick|off work"
_SOME_DAYS = r"(?P<when>.{1,50}?)"
_WILL = r"(?:要|得|会|将|需要|已经?|还在|还要|正?在|先|也|都|开始|全天|继续|临时){0,4}"
_LEAVE = r"(?:[请休](?P<count>[^假]{1,3}(?:天|周|星期|礼拜))?个?[病事年婚产丧]?假|调休)了?"

# Each has to match from the start of a clause. `when` and `after` are the words for the days.
_SAID_OF_ONESELF = tuple(
    map(
        re.compile,
        (
            rf"(?:{_SOME_DAYS} )??{_I_AM} (?:{_ABSENT}|(?:out|off|away)(?! for today))\b(?P<after>.*)",
            rf"(?:{_I_AM} taking|i(?:'ll| will) take|i have|i've got) {_SOME_DAYS} off\b(?P<after>.*)",
            rf"{_I_AM} (?P<returning>back)(?: (?:at work|in the office))?(?P<after> .*)",
            rf"{_SOME_DAYS}??我{_WILL}(?:{_LEAVE}|不在(?!\w))(?P<after>.*)",
            rf"我{_WILL}{_SOME_DAYS}{_WILL}(?:{_LEAVE}|不在(?!\w))(?P<after>.*)",
            rf"我{_SOME_DAYS}才?(?P<returning>回来上班|返岗|销假)(?P<after>)",
        ),
    )
)
_WITHOUT_SUBJECT = tuple(
    map(
        re.compile,
        (
            rf"(?:{_ABSENT})\b(?P<after>.*)",
            rf"taking {_SOME_DAYS} off\b(?P<after>.*)",
            rf"{_SOME_DAYS}??{_WILL}{_LEAVE}(?P<after>.*)",
        ),
    )
)
_TOLD_TO_THE_BOT = (re.compile(r"(?:out|off|away)\b(?P<after>.*)"),)  # among colleagues, a release is "out tomorrow"
_RETURN = re.compile(rf"(?:and )?(?:{_I_AM} )?back (?P<en>.+)|我?(?P<zh>.+?)才?(?:回来上班|回来|返岗|上班)\W*")
_BACK = re.compile(
    r"(?:(?:i'?m|i am) back(?: (?:now|today|early|again|at work|in the office|from (?:my )?(?:vacation|holidays?|leave"
    r"|pto)))*|back from (?:my )?(?:vacation|holidays?|leave|pto)"
    r"|我(?:今天|已经?|提前|休假|休完假)*(?:回来上班|回来(?=[了啦])|销假|返岗)[了啦]?|销假[了啦]?)\W*"
)
_STAYING = re.compile(
    r"(?:cancel my (?:absence|leave|vacation|holidays?|pto|time off|ooo)"
    r"|my (?:leave|vacation|holiday|pto) (?:is|was|got) cancell?ed"
    r"|取消我的?[请休]假|取消[请休]假|我不[请休]假了|我的[请休]?假期?取消了)\W*"
)


def read_absence(
    text: str, said: datetime, team: Team, *, to_bot: bool = False, is_reply: bool = False
) -> AbsenceReport | None:
    """What a message says of its own speaker's absence. `team` gives the zone in which the days are counted."""
    if len(text) > MAX_LENGTH or not _CUE.search(plain := normalised(text)):
        return None
    clauses = [clause.strip() for clause in _CLAUSE.findall(_QUOTED.sub("…", plain))]
    periods, today = PeriodReader(said, team), team.day_of(said)
    # Whether a clause without a subject is about the speaker. "On leave today" may answer "Where is Bo?".
    is_own = to_bot or not is_reply
    found = None
    for whole, following in zip(clauses, [*clauses[1:], ""], strict=False):
        clause = _OPENING.sub("", whole, count=1)
        is_own = is_own and (to_bot or "@" not in whole)
        if not _NOT_A_STATEMENT.search(clause) and not re.fullmatch(r".{0,4}吗\W*", following):
            if _STAYING.fullmatch(clause):
                found = AbsenceReport(Presence.STAYING, today)
            elif _BACK.fullmatch(clause) or (to_bot and len(clauses) == 1 and clause == "back"):
                found = AbsenceReport(Presence.BACK, today)
            patterns = _SAID_OF_ONESELF + (_WITHOUT_SUBJECT if is_own else ()) + (_TOLD_TO_THE_BOT if to_bot else ())
            for pattern in patterns:
                if (match := pattern.match(clause)) and (absences := _days(match, following, periods)):
                    return AbsenceReport(Presence.AWAY, today, absences)
        is_own = clause.startswith(("我", "i ", "i'")) and not clause.startswith("我们") if clause else is_own
    return found


def _days(match: re.Match[str], following: str, periods: PeriodReader) -> tuple[Absence, ...]:
    """The days in a clause. The next clause may give the day of return: "I'm off tomorrow, back on Monday"."""
    parts = {name: words.strip() for name, words in match.groupdict("").items()}
    when, after = parts.get("when", ""), parts["after"]
    if parts.get("returning"):
        return tuple(filter(None, [periods.before(when or after)]))
    is_sick_day = not (when or after) and match[0].endswith("sick")
    absences = periods.read(when, "today" if is_sick_day else parts.get("count") or after)
    if (returning := _RETURN.fullmatch(following)) and (absences or not (when or after)):
        until = periods.before(returning["en"] or returning["zh"], absences[0].first if absences else None)
        return (until,) if until else absences
    return absences
