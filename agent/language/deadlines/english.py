"""Rules for deadlines in English."""

import re
from datetime import date

from agent.language.deadlines import english_words as words
from agent.language.deadlines.days import FRIDAY, SUNDAY, Calendar, Part, nth_weekday
from agent.language.deadlines.grammar import Grammar, PhraseKind
from agent.language.regexes import WORD_END, WORD_START, Match, one_of

_WEEKDAY = f"(?P<weekday>{one_of(words.WEEKDAYS)})"
_MONTH = f"(?P<month>{one_of(words.MONTHS)})"
_AHEAD = f"(?P<ahead>{one_of(words.PERIODS_AHEAD)})"
_PERIOD = "(?P<unit>week|wk|month|quarter|qtr|year)"
_PART = f"(?:the )?(?P<part>{one_of(words.PARTS)})(?: of | in |[- ]|-of-)"
_TENS = "(?:(?:twenty|thirty)[- ])?"
_CARDINAL = _TENS + one_of(words.CARDINALS)
_ORDINAL = rf"\d\d? ?(?:st|nd|rd|th)|{_TENS}{one_of(words.ORDINALS)}"
_DAY = rf"(?P<day>{_ORDINAL}|\d\d?|{_CARDINAL})"
_FULL_YEAR = rf"(?:19|20)\d\d|two thousand (?:and )?{_CARDINAL}"
_YEAR = rf"(?:(?:,? ?|[-/.]| of )(?P<year>{_FULL_YEAR})|,? '(?P<short_year>\d\d)|,? (?P<which>this|next|last) year)?"
_COUNT = rf"(?P<count>\d{{1,3}}(?:\.5)?|{_CARDINAL}|half an?|an?)(?P<half> and (?:a )?half)?"
DURATION = rf"{_COUNT} ?(?:more )?(?P<unit>{one_of(words.UNITS)})s?"
_DURATIONS = rf"{DURATION}(?P<more>(?:(?: and)? \d\d? (?:month|week|day)s?){{0,2}})"
_UP_TO = r"(?: ?[-–~] ?| to | through | thru | until | till | and | or )"
_FIRST_DAY = rf"(?:(?:from |between )?(?:the )?(?:{_ORDINAL}|\d\d?){_UP_TO})?(?:the )?"
_LAST_DAY = rf"(?:{_UP_TO}(?P<last>{_ORDINAL}|\d\d?))?"
_WITHIN = "(?:in|within|give me|(?:(?:in|within|over) )?(?:the )?(?:next|upcoming|coming))"
_STARTING = ",? (?:from|after|starting(?: from| on)?) "
_NTH = "(?P<nth>first|second|third|fourth|1st|2nd|3rd|4th|last)"
_ON_WEEKDAY = rf"(?:(?:this |next )?{_WEEKDAY}\.?,? )?"
_WEEK_OF = r"(?P<week_of>(?:the )?(?:week (?:of|commencing|starting|beginning)(?: on)?|w/c) )?"
_NO_AMOUNT = rf"(?![:.]\d| ?(?:%|(?:[ap]m|people|times|{one_of(words.UNITS)}s?){WORD_END}))"
NO_NOUN = rf"(?![-'’][a-z]| +(?!{one_of(words.AFTER_ORDINAL)}{WORD_END})[a-z])"
_CLOCK = r"(?P<hour>\d\d?)(?:[:.]\d\d)? ?(?P<half>[ap])m|(?P<hour24>\d\d?):\d\d|noon|midday|midnight|lunch(?:time)?"
_ZONE = r"(?: (?:utc|gmt|bst|[ecmp][sd]?t|cest|cet|ist|aest))?"

_HINTS = {
    *(phrase.split()[-1] for phrase in words.DAYS_AHEAD),
    *(unit + plural for unit in words.UNITS for plural in ("", "s")),
    *(weekday + plural for weekday in words.WEEKDAYS for plural in ("", "s")),
    *(*words.MONTHS, *words.ORDINALS, *words.END_OF, "st", "nd", "rd", "th", "pm", "q"),
    *("eod", "eob", "cob", "cop", "business", "play", "weekend", "midweek", "midmonth"),
    *("noon", "midday", "midnight", "lunch", "lunchtime", "day", "moro"),
}
_WORD = re.compile("[a-z]+")
_DIGIT_HINT = re.compile(r"\d(?::\d| ?am)|the \d")


def _may_match(text: str) -> bool:
    return not _HINTS.isdisjoint(_WORD.findall(text)) or _DIGIT_HINT.search(text) is not None


ENGLISH = Grammar(_may_match, before=WORD_START, after=WORD_END)
rule = ENGLISH.rule


@rule(one_of(words.DAYS_AHEAD))
def _relative_day(match: Match, calendar: Calendar) -> date:
    return calendar.after(words.DAYS_AHEAD[match[0]], "day")


@rule(rf"(?:the )?day after {one_of(word for word, ahead in words.DAYS_AHEAD.items() if ahead == 1)}(?!'s)")
def _day_after_tomorrow(match: Match, calendar: Calendar) -> date:
    return calendar.after(2, "day")


@rule(r"(?:the )?next (?:working|business) day")
def _next_workday(match: Match, calendar: Calendar) -> date:
    return calendar.after(1, "workday")


@rule(
    r"eod|eob|cob|(?:the )?end[- ]of[- ](?:business|play|day|the work ?day)|close of (?:business|play)", PhraseKind.TIME
)
@rule(r"cop|(?:the )?end of the day", PhraseKind.TIME, weak=True)
def _end_of_day(match: Match, calendar: Calendar) -> date:
    return calendar.today


@rule(rf"(?:at )?(?:{_CLOCK}){_ZONE}", PhraseKind.TIME, weak=True)
def _time_of_day(match: Match, calendar: Calendar) -> date:
    if match["hour"]:
        return calendar.at_hour(int(match["hour"]) % 12 + 12 * (match["half"] == "p"))
    return calendar.today


@rule(rf"(?P<weekday>{one_of(words.WEEKDAYS.keys() - words.ALSO_WORDS)})", PhraseKind.WEEKDAY)
@rule(rf"(?P<weekday>{one_of(words.ALSO_WORDS)})(?! (?:down|cream|screen))", PhraseKind.WEEKDAY, weak=True)
@rule(rf"(?P<weekday>{one_of(words.ALSO_WORDS)})(?= (?:morning|afternoon|evening|night|am|pm))", PhraseKind.WEEKDAY)
@rule(r"(?<![a-z] )(?P<weekday>mon|wed)(?= *(?:[.!?,]|$)| (?:works|is|ok|then))", PhraseKind.WEEKDAY)
@rule(rf"(?:this |the )?(?:coming|upcoming) {_WEEKDAY}", PhraseKind.WEEKDAY)
def _weekday(match: Match, calendar: Calendar) -> date:
    return calendar.coming(words.WEEKDAYS[match["weekday"]])


@rule(rf"this (?!sat (?:in|on|there|with|for)){_WEEKDAY}", PhraseKind.WEEKDAY)
def _this_weekday(match: Match, calendar: Calendar) -> date:
    weekday = words.WEEKDAYS[match["weekday"]]
    return calendar.today if weekday == calendar.today.weekday() else calendar.coming(weekday)


@rule(rf"{_AHEAD} {_WEEKDAY}", PhraseKind.WEEKDAY)
@rule(rf"{_AHEAD} (?:week|wk)(?:,? on| by|,|'s)? {_WEEKDAY}", PhraseKind.WEEKDAY)
@rule(rf"{_AHEAD} week,? (?:from|between) {one_of(words.WEEKDAYS)}{_UP_TO}{_WEEKDAY}", PhraseKind.WEEKDAY)
@rule(rf"{_WEEKDAY},?(?: of)? {_AHEAD} (?:week|wk)", PhraseKind.WEEKDAY)
def _weekday_of_week(match: Match, calendar: Calendar) -> date:
    return calendar.in_week(words.PERIODS_AHEAD[match["ahead"]], words.WEEKDAYS[match["weekday"]])


@rule(rf"{_WEEKDAY} week{NO_NOUN}", PhraseKind.WEEKDAY)
def _weekday_week(match: Match, calendar: Calendar) -> date:
    return calendar.after(1, "week", calendar.coming(words.WEEKDAYS[match["weekday"]]))


@rule(rf"(?:the )?{_WEEKDAY} after next", PhraseKind.WEEKDAY)
def _weekday_after_next(match: Match, calendar: Calendar) -> date:
    return calendar.in_week(2, words.WEEKDAYS[match["weekday"]])


@rule(rf"(?:{_AHEAD}|(?:over|at) the) weekend", PhraseKind.PERIOD)
@rule(rf"(?:{_AHEAD} |the )?weekend{NO_NOUN}", PhraseKind.PERIOD, weak=True)
@rule(r"(?:the )?weekend after (?:the )?(?P<ahead>next)", PhraseKind.PERIOD)
def _weekend(match: Match, calendar: Calendar) -> date:
    ahead = 0 if "coming" in match[0] else words.PERIODS_AHEAD.get(match["ahead"], 0)
    before = match.string.endswith(("by ", "before "), 0, match.start())
    return calendar.in_week(ahead + ("after" in match[0]), FRIDAY if before else SUNDAY)


@rule(rf"(?:{_PART}|within |sometime )?{_AHEAD} (?:work(?:ing)? )?{_PERIOD}", PhraseKind.PERIOD)
@rule(rf"{_PART}(?:the )?(?:work(?:ing)? )?{_PERIOD}", PhraseKind.PERIOD)
@rule(rf"(?:within the {_PERIOD})", PhraseKind.PERIOD)
@rule(r"(?P<unit>month|quarter|year|week(?='s))(?:'s)?[- ](?P<part>end)", PhraseKind.PERIOD, weak=True)
@rule(r"(?P<part>mid)(?P<unit>week|month)", PhraseKind.PERIOD)
def _part_of_period(match: Match, calendar: Calendar) -> date | None:
    unit, ahead = words.UNITS[match["unit"]], words.PERIODS_AHEAD.get(match.groupdict().get("ahead") or "")
    if unit == "year" and match.groupdict().get("part") in (None, "later", "late"):
        return None  # "next year" is a hope
    return calendar.part_of(_part(match), unit, ahead)


@rule(rf"(?:{_PART})?(?:the )?{_PERIOD} after (?:the )?next", PhraseKind.PERIOD)
def _period_after_next(match: Match, calendar: Calendar) -> date:
    return calendar.part_of(_part(match), words.UNITS[match["unit"]], 2)


@rule(one_of(words.END_OF), PhraseKind.PERIOD)
def _abbreviated_end(match: Match, calendar: Calendar) -> date:
    return calendar.part_of("end", words.END_OF[match[0]], None)


@rule(rf"{_PART}{_MONTH}{_YEAR}", PhraseKind.PERIOD)
@rule(rf"(?<=by )(?!april|may|june){_MONTH}{_YEAR}{NO_NOUN}", PhraseKind.PERIOD)
def _part_of_month(match: Match, calendar: Calendar) -> date:
    """Reads "end of March" or "by March". April, May and June after "by" may be people: "reviewed by June"."""
    return calendar.part_of_month(_part(match), words.MONTHS[match["month"]], _year(match, calendar))


@rule(rf"{_PART}q(?P<quarter>[1-4]){_YEAR}", PhraseKind.PERIOD)
@rule(rf"(?<=by )q(?P<quarter>[1-4]){_YEAR}{NO_NOUN}", PhraseKind.PERIOD)
def _part_of_quarter(match: Match, calendar: Calendar) -> date:
    return calendar.part_of_quarter(_part(match), int(match["quarter"]), _year(match, calendar))


@rule(rf"{_WEEK_OF}{_ON_WEEKDAY}{_MONTH}(?:\.? ?|[-/]| the | between ){_DAY}{_LAST_DAY}{_NO_AMOUNT}{_YEAR}")
@rule(rf"{_WEEK_OF}{_ON_WEEKDAY}{_FIRST_DAY}{_DAY}(?: day)?(?: of |[-/]|\.? ?){_MONTH}{_YEAR}")
def _day_and_month(match: Match, calendar: Calendar) -> date | None:
    if match["month"] in ("may", "march", "mar") and _is_verb(match):
        return None
    number = max(_number(match["day"]), _number(match.groupdict().get("last") or "0"))
    day = calendar.on(words.MONTHS[match["month"]], number, _year(match, calendar))
    return calendar.week_of(day) if match["week_of"] else day


@rule(rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ](?P<day>\d\d?)")
def _year_first(match: Match, calendar: Calendar) -> date:
    return date(int(match["year"]), words.MONTHS[match["month"]], int(match["day"]))


@rule(rf"{_FIRST_DAY}(?P<day>{_ORDINAL})(?: day)?(?: of| in)? (?:{_AHEAD}|the) month")
@rule(rf"(?=(?:from |between )?\d\d?{_UP_TO}){_FIRST_DAY}(?P<day>\d\d?)(?: of| in)? {_AHEAD} month")
@rule(rf"{_AHEAD} month,? (?:on )?(?:the )?(?P<day>{_ORDINAL}){NO_NOUN}")
def _day_of_given_month(match: Match, calendar: Calendar) -> date:
    day = _number(match["day"])
    return calendar.in_month(words.PERIODS_AHEAD[match["ahead"]], day) if match["ahead"] else calendar.day_of_month(day)


@rule(rf"(?:this |next )?{_WEEKDAY}\.?,? (?:the )?(?P<day>\d\d?(?:st|nd|rd|th))(?! (?:floor|shift|time))")
@rule(rf"(?:this |next )?{_WEEKDAY},? the (?P<day>{_ORDINAL}|\d\d?){NO_NOUN}")
@rule(rf"{_WEEK_OF}the (?P<day>(?:[4-9]|[123]\d)(?:st|nd|rd|th)){NO_NOUN}")
@rule(r"(?<=by )the (?P<day>[123]\d(?:st|nd|rd|th))(?! (?:floor|time|try|attempt|percentile|century))")
@rule(r"(?P<day>[123]\d(?:st|nd|rd|th))(?= (?:works|is fine|it is))")
@rule(rf"{_WEEK_OF}(?:the )?(?P<day>\d\d?(?:st|nd|rd|th)){NO_NOUN}", weak=True)
@rule(rf"(?<!for )(?<!on )the (?P<day>{_ORDINAL}){NO_NOUN}", weak=True)
@rule(rf"the (?!(?:first|second|third)\b)(?P<day>{_ORDINAL}|[123]\d){_NO_AMOUNT}{NO_NOUN}", weak=True)
def _day_of_month(match: Match, calendar: Calendar) -> date:
    found = match.groupdict()
    day = calendar.day_of_month(_number(match["day"]), words.WEEKDAYS.get(found.get("weekday", "")))
    return calendar.week_of(day) if found.get("week_of") else day


@rule(rf"(?:the )?{_NTH} (?:{_WEEKDAY}|week) (?:of|in) (?:{_MONTH}{_YEAR}|(?:{_AHEAD}|the) month)")
def _nth_weekday(match: Match, calendar: Calendar) -> date:
    weekday = words.WEEKDAYS.get(match["weekday"], FRIDAY)
    if match["month"]:
        first = calendar.part_of_month("start", words.MONTHS[match["month"]], _year(match, calendar))
    else:
        first = calendar.in_month(words.PERIODS_AHEAD.get(match["ahead"], 0), 1)
    return nth_weekday(-1 if match["nth"] == "last" else _number(match["nth"]), weekday, first)


@rule(rf"{_WITHIN} (?:about |another )?(?:\d\d?{_UP_TO})?{_DURATIONS}(?:'? time)?(?! (?:ago|of|before|after|or two)\b)")
@rule(rf"(?:in )?{_DURATIONS} (?:from now|hence|in the future|later(?! than))")
def _duration(match: Match, calendar: Calendar) -> date:
    day = calendar.after(count_of(match), words.UNITS[match["unit"]])
    for count, unit in re.findall(r"(\d\d?) (month|week|day)", match["more"]):
        day = calendar.after(int(count), words.UNITS[unit], day)
    return day


@rule(rf"(?:in )?{DURATION}{_STARTING}(?:(?P<day>today|tomorrow|yesterday)|(?P<next>next )?{_WEEKDAY})(?!'s)")
@rule(rf"(?P<count>a) (?P<unit>week|fortnight) (?:(?P<day>today|tomorrow)|on {_WEEKDAY})")
def _duration_from_day(match: Match, calendar: Calendar) -> date:
    if match["day"]:
        start = calendar.after(words.DAYS_AHEAD[match["day"]], "day")
    elif match.groupdict().get("next"):
        start = calendar.in_week(1, words.WEEKDAYS[match["weekday"]])
    else:
        start = calendar.coming(words.WEEKDAYS[match["weekday"]])
    return calendar.after(count_of(match), words.UNITS[match["unit"]], start)


@rule(rf"{_COUNT} {_WEEKDAY}s? (?:from now|later)")
def _counted_weekdays(match: Match, calendar: Calendar) -> date:
    return calendar.after(count_of(match) - 1, "week", calendar.coming(words.WEEKDAYS[match["weekday"]]))


def _is_verb(match: Match) -> bool:
    """Tells "2 may fail" and "may one ask" from the month."""
    if match["year"] or re.search(r"\d(?:st|nd|rd|th)| of ", match[0]):
        return False
    verb = re.compile(r" (?:be|not|have|need|also|still|well|want|take|get|fail|work|go|come|break|or may)\b")
    return match["day"] in words.CARDINALS or verb.match(match.string, match.end()) is not None


def _part(match: Match) -> Part:
    return words.PARTS[match.groupdict().get("part") or "end"]


def _year(match: Match, calendar: Calendar) -> int | None:
    if match["which"]:
        return calendar.today.year + words.PERIODS_AHEAD[match["which"]]
    digits = match["year"] or match["short_year"]
    return _number(digits.removeprefix("two thousand ").removeprefix("and ")) if digits else None


def count_of(match: Match) -> float:
    count = match["count"]
    if count[0].isdigit():
        return float(count)
    if count.startswith("half"):
        return 0.5
    return (1 if count in ("a", "an") else _number(count)) + 0.5 * bool(match.groupdict().get("half"))


def _number(text: str) -> int:
    if text[0].isdigit():
        return int(text.rstrip("stndrh "))
    return sum(words.CARDINALS.get(word) or words.ORDINALS[word] for word in re.split("[- ]", text))
