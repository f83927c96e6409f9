"""Rules for deadlines in Chinese."""

import re
from datetime import date

from agent.language.deadlines import chinese_words as words
from agent.language.deadlines.days import FRIDAY, SUNDAY, Calendar, nth_weekday
from agent.language.deadlines.grammar import Grammar, PhraseKind
from agent.language.regexes import Match, one_of

_NUMERALS = "零〇一二两三四五六七八九十廿卅"
_NUMBER = rf"(?:(?<![\d.])\d{{1,3}}|(?<![{_NUMERALS}])[{_NUMERALS}]{{1,3}})"
_WEEK = "(?:周|星期|礼拜)"
# 以下, 一下 and 马上 end in the characters for "next" and "last"; 版本 and 脚本 in the one for "this".
_NEXT, _LAST, _THIS = "(?<![一以线楼底私])下", "(?<![马以线早晚加补赶])上", "(?<![版脚样成基文副])本"
_AHEAD = rf"(?P<ahead>下下|上上|{_NEXT}|{_LAST}|{_THIS}|这|今)(?:一?个|一)? ?"
_WEEKDAY = r"(?P<weekday>[一二三四五六日天]|[1-7](?![\d.]))"
_UNCOUNTED = r"(?<![\d一两二三四五六七八九十几半每])"  # 三周, "three weeks", holds no weekday
_NO_COUNT = "(?![件次份]|个(?!人)|小时|天(?![气黑]))"  # 这周三件事, "three things this week"
_NO_WORD_BEGUN = "(?!(?<=一)[起直定共样般些]|(?<=天)气)"  # 下周一起, "together next week"
_YEAR = rf"(?<!年)(?:(?P<year>\d{{4}}|\d\d|[{_NUMERALS}]{{4}}) ?年 ?|(?P<which>{one_of(words.YEARS_AHEAD)}))?的?"
_MONTH = rf"(?P<month>{_NUMBER}|元) ?月份? ?"
_UP_TO = r" ?[-~到至] ?"
_DAY = rf"(?:{_NUMBER} ?[号日]?{_UP_TO})?(?P<day>{_NUMBER})(?![\d{_NUMERALS}]| ?月)"
_PART = rf"(?P<part>{one_of(words.PARTS)})(?![步稿版层部容午心文]|(?<=初)[一二三四五六七八九十](?![起定]))"
DURATION = rf"(?:\d\d?{_UP_TO})?(?P<count>{_NUMBER}|半) ?个?(?P<half>半)?(?P<unit>{one_of(words.UNITS)})"
_NOT_NUMBERED = rf"(?!{one_of(words.NUMBERED_THINGS)})"
_TIME = one_of(words.TIMES_OF_DAY)
_CLOCK = r"(?:(?:\d\d?|十[一二]?|[一两二三四五六七八九]) ?点(?:半|钟|\d\d分?)?|\d\d?:\d\d)"

CHINESE = Grammar(re.compile("[天日号周月年季点午晚早班儿夜钟]|星期|礼拜|小时|q[1-4]").search)
rule = CHINESE.rule


@rule(
    rf"(?!(?<=[如至])今|(?<=[说证声表注标聪文透])明[日早晚]|(?<=[然之以最前背])后){one_of(words.DAYS_AHEAD)}(?!志|(?<=后天)天)"
)
def _relative_day(match: Match, calendar: Calendar) -> date:
    return calendar.after(words.DAYS_AHEAD[match[0]], "day")


@rule(rf"{_TIME} ?{_CLOCK}|{_TIME}|(?!一点){_CLOCK}", PhraseKind.TIME, weak=True)
def _time_of_day(match: Match, calendar: Calendar) -> date:
    return calendar.today


@rule(rf"(?:{_AHEAD}|{_UNCOUNTED}){_WEEK}(?:的?{_WEEK})? ?{_WEEKDAY}{_NO_COUNT}{_NO_WORD_BEGUN}", PhraseKind.WEEKDAY)
def _weekday(match: Match, calendar: Calendar) -> date:
    weekday = words.WEEKDAYS[match["weekday"]]
    return calendar.in_week(_ahead(match), weekday) if match["ahead"] else calendar.coming(weekday)


@rule(rf"(?:{_AHEAD}(?:周的?)?)?周末(?!愉快|快乐)", PhraseKind.PERIOD)
def _weekend(match: Match, calendar: Calendar) -> date:
    before = match.string.startswith(("前", "之前", "以前"), match.end())
    return calendar.in_week(_ahead(match), FRIDAY if before else SUNDAY)


@rule(rf"{_AHEAD}(?P<unit>{_WEEK}|月|季度?)(?:(?P=unit)?{_PART}|(?![报会度期边]|{_NUMBER}[件个项]))", PhraseKind.PERIOD)
@rule(rf"(?<![\d个半{_NUMERALS}])(?P<unit>月|季度?|年)(?=[底末尾初中内]){_PART}", PhraseKind.PERIOD)
@rule(rf"(?<![\d个半{_NUMERALS}])(?P<unit>周)(?P<part>内|中)(?![午心文])", PhraseKind.PERIOD)
def _part_of_period(match: Match, calendar: Calendar) -> date:
    ahead = _ahead(match) if match.groupdict().get("ahead") else None
    return calendar.part_of(words.PARTS[match["part"] or "底"], words.UNITS[match["unit"]], ahead)


@rule(rf"(?P<which>{one_of(words.YEARS_AHEAD)})年?{_PART}", PhraseKind.PERIOD)
def _part_of_year(match: Match, calendar: Calendar) -> date:
    return calendar.part_of(words.PARTS[match["part"]], "year", words.YEARS_AHEAD[match["which"]])


@rule(rf"{_YEAR}{_MONTH}月?{_PART}", PhraseKind.PERIOD)
def _part_of_month(match: Match, calendar: Calendar) -> date:
    return calendar.part_of_month(words.PARTS[match["part"]], read_number(match["month"]), _year(match, calendar))


@rule(rf"{_YEAR}(?:第?(?P<quarter>[一二三四1-4])季度?|q(?P<q>[1-4]) ?){_PART}", PhraseKind.PERIOD)
def _part_of_quarter(match: Match, calendar: Calendar) -> date:
    quarter = read_number(match["quarter"] or match["q"])
    return calendar.part_of_quarter(words.PARTS[match["part"]], quarter, _year(match, calendar))


@rule(rf"{_YEAR}{_NUMBER}月{_NUMBER}[号日]{_UP_TO}{_MONTH}{_DAY}[号日]")
@rule(rf"{_YEAR}{_MONTH}的?{_DAY}(?: ?[号日]|(?![\d.%{_NUMERALS}])(?=之?前|\W|$)(?! ?[个件台万元人次]))")
def _day_and_month(match: Match, calendar: Calendar) -> date:
    return calendar.on(read_number(match["month"]), read_number(match["day"]), _year(match, calendar))


@rule(rf"(?:{_YEAR}{_MONTH}|{_AHEAD}月)的?(?:第(?P<nth>[一二三四1-4])|最后一)个?{_WEEK}(?:{_WEEKDAY})?")
def _nth_weekday(match: Match, calendar: Calendar) -> date:
    if match["month"]:
        first = calendar.part_of_month("start", read_number(match["month"]), _year(match, calendar))
    else:
        first = calendar.in_month(_ahead(match), 1)
    nth = read_number(match["nth"]) if match["nth"] else -1
    return nth_weekday(nth, words.WEEKDAYS.get(match["weekday"], FRIDAY), first)


@rule(rf"(?:[农阴]历 ?{_MONTH}|[正腊]月)初?{_DAY}[号日]?")
def _lunar(match: Match, calendar: Calendar) -> None:
    return None


@rule(rf"{_AHEAD}月的? ?{_DAY} ?[号日]")
def _day_of_given_month(match: Match, calendar: Calendar) -> date:
    return calendar.in_month(_ahead(match), read_number(match["day"]))


@rule(rf"(?<![第路街巷弄a-z#-])(?=\d\d|[十廿卅]|[二三]十){_DAY} ?[号日]{_NOT_NUMBERED}")
@rule(rf"(?<![第路街巷弄a-z#-]){_DAY} ?[号日]{_NOT_NUMBERED}", weak=True)
@rule(rf"(?<![第路街巷弄a-z#-]){_DAY} ?号(?=[给交发出上做弄完能可再去来到]|{_TIME})")
def _day_of_month(match: Match, calendar: Calendar) -> date:
    return calendar.day_of_month(read_number(match["day"]))


@rule(rf"(?<![第前])(?!0|{_NUMBER} ?(?:月|日[之以]?后)){DURATION}[之以]?(?:内(?!容)|后(?![台端面]))")
@rule(rf"(?:给我|再过|未来|接下来){DURATION}(?:[之以]?内)?")
def _duration(match: Match, calendar: Calendar) -> date:
    return calendar.after(count_of(match), words.UNITS[match["unit"]])


def count_of(match: Match) -> float:
    return 0.5 if match["count"] == "半" else read_number(match["count"]) + 0.5 * bool(match["half"])


def _ahead(match: Match) -> int:
    return words.PERIODS_AHEAD[match["ahead"] or "这"]


def _year(match: Match, calendar: Calendar) -> int | None:
    if match["which"]:
        return calendar.today.year + words.YEARS_AHEAD[match["which"]]
    if not match["year"]:
        return None
    return int("".join(str(words.DIGITS.get(digit, digit)) for digit in match["year"]))


def read_number(text: str) -> int:
    """The value of a numeral. Of two digits in a row (两三天, "two or three days") the second counts."""
    if text.isdecimal():
        return int(text)
    tens, ten, ones = text.replace("廿", "二十").replace("卅", "三十").replace("元", "一").rpartition("十")
    return (words.DIGITS.get(tens[-1:], 1) * 10 if ten else 0) + words.DIGITS.get(ones[-1:], 0)
