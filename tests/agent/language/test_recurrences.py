from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.language.recurrences import find_recurrences, read_recurrence
from config.catalogue import Catalogue
from domain.people import Roster
from domain.recurrence import LAST, WORKING_WEEK, Recurrence
from domain.teams import Team
from pipelines.cards.details import how_often
from pipelines.cards.view import View

SAID = {
    "FREQ=DAILY": ["every day", "each morning", "daily", "nightly", "once a day", "每天", "每日", "天天", "每晚"],
    "FREQ=DAILY;INTERVAL=2": ["every other day", "every 2 days", "每两天", "每隔一天"],
    "FREQ=WEEKLY": ["every week", "weekly", "on a weekly basis", "once a week", "每周", "每個禮拜", "每周一次"],
    "FREQ=WEEKLY;BYDAY=MO": [
        "Every Monday",
        "on Mondays",
        "weekly on Monday",
        "每周一",
        "每週一",
        "每个星期一",
        "每逢周一",
    ],
    "FREQ=WEEKLY;BYDAY=SU": ["each Sun", "每周日", "每礼拜天"],
    "FREQ=WEEKLY;BYDAY=MO,TH": ["every Monday and Thursday", "Mondays & Thursdays", "每周一、四", "每周一和周四"],
    "FREQ=WEEKLY;BYDAY=MO,WE,FR": ["every Mon/Wed/Fri", "every Monday, Wednesday, and Friday", "每周一三五"],
    "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR": ["every weekday", "every Mon-Fri", "on weekdays", "每个工作日", "每周一到周五"],
    "FREQ=WEEKLY;INTERVAL=2": ["every other week", "fortnightly", "every two weeks", "每两周", "隔周"],
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR": ["every other Friday", "every 2 weeks on Friday", "隔周五", "每两周的周五"],
    "FREQ=MONTHLY": ["monthly", "every month", "每月", "每个月"],
    "FREQ=MONTHLY;BYMONTHDAY=5": ["on the 5th of every month", "monthly on the fifth", "每月5号", "每個月五號"],
    "FREQ=MONTHLY;BYMONTHDAY=-1": ["at the end of each month", "every month end", "每月底", "每月最后一天", "每月31日"],
    "FREQ=MONTHLY;BYDAY=1MO": ["the first Monday of each month", "every first Monday of the month", "每月第一个周一"],
    "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1": ["the last working day of every month", "每月最后一个工作日"],
    "FREQ=MONTHLY;INTERVAL=3": ["quarterly", "every quarter", "每季度"],
    "FREQ=YEARLY": ["every year", "annually", "每年"],
}
INTERVALS = st.integers(1, 12)
WEEKDAYS = st.sets(st.integers(0, 6)).map(sorted).map(tuple)
RULES = st.one_of(
    st.builds(Recurrence, st.sampled_from(["DAILY", "MONTHLY", "YEARLY"]), INTERVALS),
    st.builds(Recurrence, st.just("WEEKLY"), INTERVALS, WEEKDAYS),
    st.builds(Recurrence, st.just("MONTHLY"), INTERVALS, st.just(()), st.sampled_from([LAST, *range(1, 31)])),
    st.builds(
        Recurrence,
        st.just("MONTHLY"),
        INTERVALS,
        st.sampled_from([WORKING_WEEK, *((day,) for day in range(7))]),
        st.sampled_from([1, 2, 3, 4, LAST]),
    ),
)


@pytest.mark.parametrize(("rule", "phrases"), SAID.items())
def test_a_phrase_gives_its_rule(rule, phrases):
    assert {words: str(read_recurrence(words)) for words in phrases} == dict.fromkeys(phrases, rule)


@pytest.mark.parametrize(
    "text",
    [
        *("send the weekly report", "join the daily", "prepare monthly numbers", "by Monday", "in 3 working days"),
        *("read every Monday's notes", "every 0 days", "the 45th of every third", "a few work days", "each of us"),
        *("准备每周例会", "更新每日站会纪要", "整理每周的数据", "今天天气不错", "周一前", "下周一", "隔天再说"),
    ],
)
def test_other_words_are_no_rule(text):
    assert find_recurrences(text) == []


def test_words_that_are_only_partly_understood_are_not_read():
    assert read_recurrence("every Monday except in August") is None
    assert read_recurrence("Friday") == read_recurrence("周五") == Recurrence("WEEKLY", weekdays=(4,))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(RULES, st.sampled_from(["en", "zh-Hans", "zh-Hant"]), st.dates(date(2024, 1, 1), date(2029, 1, 1)))
def test_a_rule_reads_back_from_its_words_and_always_has_a_next_day(rule, language, day):
    view = View(Team("launch"), Roster(), {}, Catalogue(language), datetime(2026, 3, 9, tzinfo=UTC))
    assert read_recurrence(how_often(view, rule)) == rule == Recurrence.from_rule(str(rule))
    first = rule.first_from(day)
    assert day <= first < rule.next_after(first, start=first)


def test_no_month_is_skipped_for_being_short():
    for words in ("monthly", "monthly on the 30th"):
        assert read_recurrence(words).next_after(date(2026, 1, 30), start=date(2026, 1, 30)) == date(2026, 2, 28)
