"""The English vocabulary of dates."""

from agent.language.deadlines.days import Part, Unit


def _numbered(groups: str, first: int) -> dict[str, int]:
    return {word: number for number, group in enumerate(groups.split(), first) for word in group.split("/")}


WEEKDAYS = _numbered(
    "monday/mon tuesday/tue/tues wednesday/wed/weds thursday/thu/thur/thurs friday/fri saturday/sat sunday/sun", 0
)
ALSO_WORDS = {"sat", "sun", "wed", "mon"}

MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept october/oct "
    "november/nov december/dec",
    1,
)

CARDINALS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty",
    1,
) | {"thirty": 30, "forty": 40, "sixty": 60, "ninety": 90}

ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
) | {"thirtieth": 30}

DAYS_AHEAD = {
    **dict.fromkeys(["today", "tonight", "tonite", "2day", "tdy"], 0),
    **dict.fromkeys(["this morning", "this afternoon", "this arvo", "this evening"], 0),
    **dict.fromkeys(["tomorrow", "tomorow", "tommorow", "tommorrow", "tmrw", "tmr", "tmw", "tomoz", "2moro"], 1),
    "yesterday": -1,
}

PERIODS_AHEAD = {
    **dict.fromkeys(["this", "current", "the current"], 0),
    **dict.fromkeys(["next", "the next", "nxt", "coming", "the coming", "this coming", "upcoming"], 1),
    **dict.fromkeys(["following", "the following", "the upcoming"], 1),
    **dict.fromkeys(["last", "past", "this past", "previous", "the previous"], -1),
}

UNITS: dict[str, Unit] = {
    **dict.fromkeys(["minute", "min"], "minute"),
    **dict.fromkeys(["hour", "hr", "h"], "hour"),
    "day": "day",
    **dict.fromkeys(["working day", "business day", "work day", "workday", "weekday"], "workday"),
    **dict.fromkeys(["week", "wk"], "week"),
    "fortnight": "fortnight",
    "month": "month",
    **dict.fromkeys(["quarter", "qtr"], "quarter"),
    "year": "year",
}

PARTS: dict[str, Part] = {
    **dict.fromkeys(["start", "beginning", "first thing"], "start"),
    "early": "early",
    **dict.fromkeys(["mid", "middle"], "middle"),
    **dict.fromkeys(["end", "close", "late", "later", "rest", "last day"], "end"),
}

END_OF: dict[str, Unit] = {"eow": "week", "eom": "month", "eoq": "quarter", "eoy": "year"}

# Words that make what follows a deadline; they are part of its words.
LEADS = [
    *("by", "before", "until", "till", "til", "no later than", "not later than", "ahead of", "in time for"),
    *("due", "due by", "due on", "due before", "on or before", "on", "for"),
]
# Words after which "sat", "3/4" or "the 5th" is a date, though they stay outside its words.
CUES = ["deadline", "deadline is", "date is", "eta", "eta is", "moved to", "move to", "pushed to", "push to", "it to"]
# Words after which a date is no deadline.
NOT_AFTER = ["since", "every", "each", "as of", "earlier", "twice", "times", "dated", "happy", "black", "good", "cyber"]

# What may follow "the 5th" or "Christmas" as a date; any other word is taken for a noun ("the 2nd floor").
AFTER_ORDINAL = """
at and or but so if then please pls latest is was works work would will should could as for to in on by with because
i we you he she they it ok okay instead though too now when at from since after before no not sharp morning afternoon
evening night early late eod cob thanks then suits sounds
""".split()  # noqa: SIM905
