from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.language.deadlines import find_deadlines, read_date
from domain.teams import Team
from tests.agent.language.marked_text import unmarked
from tests.benchmarks import deadlines as benchmark

LONDON = Team("launch", "Europe/London")
TAIPEI = Team("studio", "Asia/Taipei", "zh-Hant")
TUESDAY = datetime(2026, 3, 10, 9, tzinfo=UTC)

# The brackets hold the deadline's words.
ENGLISH = {
    "03-10": ["do it [today]", "[by EOD] please", "[tonight]", "[by 5pm]", "[in 2 hours]", "[by close of play]"],
    "03-11": [
        "[tmrw]",
        "[at 2pm tomorrow]",
        "[by 5pm tomorrow]",
        "[tomorrow morning at 9am]",
        "[by Wed]",
        "[by 8am]",
        "[within 24h]",
    ],
    "03-12": ["[the day after tomorrow]", "[THURS]", "[by 12/3]", "before [Thursday]'s demo", "[2026-03-12]"],
    "03-13": [
        *("[by Friday]", "[due this Friday]", "[EOD Friday]", "[by end of week]", "[EOW]", "[this week]"),
        *("[Friday 13th]", "[Fri (13/3)]", "[Thursday or Friday]", "[in 2-3 days]", "[Friday at the latest]"),
        *(
            "[by Friday EOD]",
            "[3/13]",
            "[by Friday, March 13]",
            "[no later than 13.03.2026]",
            "[by fri 5pm]",
            "[before the weekend]",
        ),
    ],
    "03-14": ["[on sat]", "[Sat morning]"],
    "03-15": ["[this weekend]", "[by the 15th] please", "[mid-March]", "[by the fifteenth]"],
    "03-16": ["[Monday]", "[next Monday]", "[start of next week]", "[in 4 working days]"],
    "03-17": ["[Tuesday]", "[in a week]", "[early next week]", "[a week today]"],
    "03-20": [
        "[next Friday]",
        "[next week]",
        "[Friday next week]",
        "[by next Friday, the 20th]",
        "[w/c 16 March]",
        "[by Friday week]",
        "[by the 20th] Dave",
    ],
    "03-24": ["[in a fortnight]", "[within two weeks]", "[2 weeks from now]"],
    "03-31": ["[by end of month] ok?", "[EOM]", "[by end of Q1]", "[end of the quarter]", "[by month-end]"],
    "04-03": ["[by 3/4]", "[by the 3rd]", "[April 3rd]", "[3 Apr 2026]", "[the first Friday of April]"],
    "05-22": ["closes [on Friday 22nd May].", "[May 22]", "[22-May-2026]", "[20-22 May]"],
    "12-25": ["[by Christmas]"],
}
CHINESE = {
    "03-10": ["[今天下班前]给你", "[今晚]", "[下班前]发", "[半小时内]"],
    "03-11": ["[明天下午3点前]", "[明早]给", "[明天]天黑前", "[周三前]", "[明天EOD前]"],
    "03-12": ["[後天]", "[两天内]", "[3/12 前]", "[３月１２日]", "那就 [12 號]", "[3.12前]"],
    "03-13": [
        "[禮拜五前]寄",
        "[周五]台账给我",
        "[周五3点前]",
        "[周五十点前]",
        "[周末前]",
        "[本周五]",
        "我[这周]弄完",
        "[星期五之前]",
        "[周五（3/13）前]",
        "[三个工作日内]",
    ],
    "03-15": ["[周末]", "[周日]", "[十五号]", "[月中]"],
    "03-17": ["[周二]", "[一周内]", "[下个礼拜二]"],
    "03-18": ["可以延到[下週三]嗎", "[下周一到周三]", "[最晚下星期三]"],
    "03-20": ["[下周]给", "[下周]一起看", "[三月二十日]", "[3月20日，周五]", "[三月第三个周五]", "[3月20前]"],
    "03-25": ["[下下周三]", "[半个月内]", "[廿五号]"],
    "03-31": ["[月底前]", "[这个月]", "[3月底]", "[本季度末]", "[Q1底]"],
    "04-05": ["[下个月5号]", "[5号前]", "[二〇二六年四月五日]"],
    "04-10": ["[下月初]", "[4 月初]", "[一个月后]"],
    "12-31": ["[年底前]"],
}
NO_DEADLINE = [
    *("soon", "ASAP", "in a few days", "someday", "next year", "尽快", "改天", "过几天", "有空再说"),
    *("last Friday", "yesterday", "since Monday", "2 weeks ago", "on 2 March", "Monday 9th", "earlier this week"),
    *("Friday last week", "上周三", "上個月15號", "昨天下午", "三天前", "3月2日", "上周末"),
    *("every Friday", "on Fridays", "每周五", "每月15号", "happy Friday", "周末愉快"),
    *("upgrade to 1.2", "by v1.2.3", "on 3.11.7", "3/4 of them", "by 3/4 of an inch", "open 24/7", "12/12 passed"),
    *("we sat down", "the sun is out", "we may", "item 2 may be late", "on the 2nd floor", "for the second time"),
    *("on second thought", "the Q3 report", "today's build", "for lunch", "up by 10-15%", "by 30 February"),
    *(
        "https://example.org/2026/03/20",
        "run `backup --friday`",
        "for Christmas cards",
        "call at 3pm",
        "reviewed by June",
        "a solid 10/10",
        "twice in a week",
        "in a day or two",
    ),
    *("3号楼", "12号线", "十分重要", "快一点", "这周的周报", "用 3 号方案"),
    *("说明日志", "然后天气", "一周三次", "三月初三", "农历八月十五", "日期不对"),
]


def found(text, said=TUESDAY, team=LONDON):
    return [(deadline.words, f"{deadline.day:%m-%d}") for deadline in find_deadlines(text, said, team)]


@pytest.mark.parametrize(
    ("marked", "day", "team"),
    [
        (marked, day, team)
        for table, team in ((ENGLISH, LONDON), (CHINESE, TAIPEI))
        for day, texts in table.items()
        for marked in texts
    ],
)
def test_a_deadline_is_found_with_its_words(marked, day, team):
    text, words = unmarked(marked)
    assert found(text, team=team) == [(words, day)]


@pytest.mark.parametrize("text", NO_DEADLINE)
def test_vague_past_repeating_and_lookalike_words_give_nothing(text):
    assert found(text) == found(text, team=TAIPEI) == []


def test_several_deadlines_come_in_text_order():
    assert found("deck by Monday, 报价明天前, budget 20 March") == [
        ("by Monday", "03-16"),
        ("明天前", "03-11"),
        ("20 March", "03-20"),
    ]


def test_a_correction_is_not_joined_to_what_it_corrects():
    assert found("not today, Friday") == [("today", "03-10"), ("Friday", "03-13")]


def test_the_day_is_the_teams_not_the_servers():
    late = datetime(2026, 3, 10, 20, tzinfo=UTC)
    assert found("tomorrow", late) == [("tomorrow", "03-11")]
    assert found("tomorrow", late, TAIPEI) == [("tomorrow", "03-12")]


@pytest.mark.parametrize(
    ("team", "day"),
    [
        *((Team("a", zone), "04-05") for zone in ("America/Chicago", "US/Pacific", "Asia/Shanghai", "Asia/Hong_Kong")),
        *((Team("a", zone), "05-04") for zone in ("UTC", "Europe/Berlin", "America/Sao_Paulo", "Asia/Kolkata")),
        (Team("a", "UTC", "zh-Hans"), "04-05"),
        (Team("a", "America/Chicago", date_order="day-first"), "05-04"),
    ],
)
def test_numeric_dates_follow_the_teams_order(team, day):
    assert found("by 4/5", team=team) == [("by 4/5", day)]


@pytest.mark.parametrize(
    ("said", "text", "day"),
    [
        ("2026-03-13", "Friday", "2026-03-20"),
        ("2026-03-13", "this Friday", "2026-03-13"),
        ("2026-03-13", "周五", "2026-03-20"),
        ("2026-03-13", "moved from Thursday to Monday", "2026-03-16"),
        ("2026-03-13", "end of week", "2026-03-13"),
        ("2026-03-14", "end of week", "2026-03-15"),
        ("2026-03-15", "this week", "2026-03-20"),
        ("2026-03-15", "下周一", "2026-03-16"),
        ("2026-01-31", "in a month", "2026-02-28"),
        ("2026-02-10", "the 30th", "2026-03-30"),
        ("2026-12-28", "Jan 5", "2027-01-05"),
        ("2028-02-01", "月底", "2028-02-29"),
    ],
)
def test_the_edges_of_weeks_months_and_years(said, text, day):
    assert read_date(text, datetime.fromisoformat(f"{said}T10:00Z"), LONDON) == date.fromisoformat(day)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        *(("friday", 13), (" Sat. ", 14), ("2026-03-12", 12), ("下周三", 18), ("15", 15), ("１５", 15), ("15号", 15)),
        *(("by EOD", 10), ("12.3", 12), ("12.3.", 12), ("十五", 15), ("not Friday, Monday", 16), ("2026-03-02", 2)),
    ],
)
def test_a_date_on_its_own_needs_no_preposition(text, day):
    assert read_date(text, TUESDAY, LONDON) == date(2026, 3, day)


@pytest.mark.parametrize("text", ["", "soon", "尽快", "last Friday", "上周三", "0", "45", "2026-02-30", "none"])
def test_words_that_name_no_coming_day_are_not_read(text):
    assert read_date(text, TUESDAY, LONDON) is None


WORDS = [word.strip("[]") for table in (ENGLISH, CHINESE) for texts in table.values() for word in texts]
PIECES = st.sampled_from([*WORDS, *" ".join(WORDS).split(), *"".join(WORDS), "999", "0000", "İ", "\ud83d", "٣"])
TEXTS = st.builds(str.join, st.sampled_from(["", " ", "-"]), st.lists(PIECES | st.text(max_size=3), max_size=12))
MOMENTS = st.datetimes(datetime(1970, 1, 2), datetime(2100, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001


@settings(max_examples=500)
@given(TEXTS, MOMENTS, st.sampled_from([LONDON, TAIPEI]))
def test_any_text_gives_ordered_quotations_that_are_not_past(text, said, team):
    deadlines = find_deadlines(text, said, team)
    edges = [edge for deadline in deadlines for edge in (deadline.start, deadline.end)]
    assert edges == sorted(edges)
    assert all(each.words == text[each.start : each.end] != "" for each in deadlines)
    assert all(each.day >= team.day_of(said) for each in deadlines)
    assert isinstance(read_date(text, said, team), date | None)


@given(st.dates(date(2026, 3, 10), date(2099, 1, 1)), st.sampled_from(["%F", "%d %B %Y", "%b %d, %Y", "%d/%m/%Y"]))
def test_a_date_written_in_full_reads_back(day, style):
    assert read_date(day.strftime(style), TUESDAY, LONDON) == day


def test_outside_examples_are_read_where_the_convention_is_the_same(outside_data):
    scores = benchmark.score(outside_data / "data/dates")
    for language, at_least in (("English", 120), ("Chinese", 25)):
        right, total = scores[benchmark.SAME, language]
        assert total >= at_least
        assert right / total >= 0.95
