from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.perception.absences import read_absence
from domain.absences import Absence, AbsenceReport, Presence, absences_from
from domain.teams import Team
from tests.support.sample_team import march

TUESDAY = datetime(2026, 3, 10, 9, tzinfo=UTC)


def read(text, **options):
    return read_absence(text, TUESDAY, Team("launch"), **options)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("I'm out until Monday", 10, 15),
        ("FYI I’m OOO till the 20th, ping Bo for invoices", 10, 19),
        ("Heads up: I'll be on vacation next week 🌴", 16, 22),
        ("I am away through Thursday", 10, 12),
        ("im off tomorrow", 11, 11),
        ("Out sick today", 10, 10),
        ("Sorry all, I'm off sick.", 10, 10),
        ("I'm out for the week", 10, 15),
        ("Not feeling well. I'm off sick today and tomorrow.", 10, 11),
        ("I'm out of the office Wed-Fri", 11, 13),
        ("I'll be away from March 18 to March 24 for a wedding", 18, 24),
        ("I'm on PTO March 18-20", 18, 20),
        ("I'm off from Thursday until Monday", 12, 15),
        ("I'm taking Friday off", 13, 13),
        ("Next week I'm on leave", 16, 22),
        ("I'm away for two weeks", 10, 23),
        ("I'm out for 5 days", 10, 16),
        ("I'm off from Thursday for 3 days", 12, 16),
        ("I'm out the rest of the week", 10, 15),
        ("I'm out until next week", 10, 15),
        ("I'm out until the end of the month", 10, 31),
        ("I'm on holiday, back on Monday", 10, 15),
        ("I'm off tomorrow, back Monday", 11, 15),
        ("@Ana I'm out until 2026-03-17", 10, 16),
        ("The deck is done, but I'm out until Thursday morning", 10, 11),
        ("I'll be back in the office on Monday", 10, 15),
        ("我请假到周三", 10, 11),
        ("我請假到週五，有事找小王", 10, 13),
        ("我明天请假", 11, 11),
        ("明天我请一天假", 11, 11),
        ("不好意思，今天请个病假", 10, 10),
        ("身体不舒服，今天请假一天", 10, 10),
        ("我周四开始休假三天", 12, 16),
        ("我下周一到周三休年假", 16, 18),
        ("我下周休假", 16, 22),
        ("我3月18日至20日调休", 18, 20),
        ("我从明天请假到下周二", 11, 17),
        ("我今天和明天不在", 10, 11),
        ("我请假了，下周一回来", 10, 15),
        ("我休假到月底", 10, 31),
    ],
)
def test_the_days_of_an_absence_are_read(text, first, last):
    assert absences_from([read(text)]) == (Absence(march(first), march(last) + timedelta(days=1)),)


@pytest.mark.parametrize("text", ["I'm off next Monday and Wednesday", "我下周一和周三请假"])
def test_a_list_of_days_leaves_out_those_between(text):
    assert read(text).absences == (Absence(march(16), march(17)), Absence(march(18), march(19)))


@pytest.mark.parametrize(
    "text",
    [
        "Priya is out until Monday",
        "The release is out tomorrow",
        "Out tomorrow: version 2",
        "I'm out of ideas until Monday",
        "I'm off to the dentist tomorrow",
        "I'm off Friday's rota",
        "I'm out until 3pm",
        "I'm off for today, bye",
        "I'm out for the day",
        "I'm off tomorrow afternoon",
        "I'm not out until Monday",
        "If I'm out tomorrow, ask Bo",
        "I'm out tomorrow maybe",
        "I'm off on Friday?",
        "I was out until Monday",
        'Bo wrote, "Sorry, I\'m out until Monday"',
        "> I'm out until Monday",
        "Where is Bo? On vacation until Monday",
        "I'm back to square one",
        "I'll get back to you on Monday",
        "I'll be back with the numbers on Friday",
        "小王请假到周三",
        "小王病了，明天请假",
        "@小王 明天请假",
        "我明天下午请假",
        "我明天不请假",
        "我明天请假可以吗",
        "我明天请假，可以吗？",
        "我们明天放假",
        "我同事明天请假",
        "我明天不在公司",
        "我上周请假了",
        "我明天提交请假流程的文档",
    ],
)
def test_other_talk_of_being_out_is_no_absence(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "presence"),
    [
        ("I'm back!", Presence.BACK),
        ("Hi all, I am back from vacation 👋", Presence.BACK),
        ("我回来了", Presence.BACK),
        ("我銷假了", Presence.BACK),
        ("cancel my leave", Presence.STAYING),
        ("我不请假了", Presence.STAYING),
    ],
)
def test_an_absence_is_ended_or_called_off(text, presence):
    assert read(text) == AbsenceReport(presence, march(10))


def test_an_absence_may_span_the_new_year():
    report = read_absence("I'm away Dec 28 - Jan 2", datetime(2026, 12, 18, 9, tzinfo=UTC), Team("launch"))
    assert report.absences == (Absence(date(2026, 12, 28), date(2027, 1, 3)),)


def test_the_bot_takes_fewer_words_than_a_chat():
    assert read("away until Friday") is None
    assert read("away until Friday", to_bot=True).absences == (Absence(march(10), march(13)),)
    assert read("On leave today", is_reply=True) is None


WORDS = "I'm out off back until from to and - , for 2 99 0 days next week the 31st Feb 30 Monday "
WORDS += "我 请假 到 周三 两天 下周 起 和 😀"


@settings(derandomize=True, max_examples=150)
@given(st.sampled_from(["I'm out", "我请假", "我", ""]), st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_any_words_give_days_from_today_on_or_nothing(opening, words):
    report = read(" ".join([opening, *words]))
    assert report is None or all(march(10) <= absence.first < absence.back for absence in report.absences)


def away(said, first, back):
    return AbsenceReport(Presence.AWAY, march(said), (Absence(march(first), march(back)),))


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        ([away(9, 9, 16), away(11, 11, 13)], [(9, 13)]),
        ([away(9, 9, 16), away(11, 11, 12)], [(9, 16)]),
        ([away(9, 16, 21), away(10, 18, 24)], [(18, 24)]),
        ([away(9, 16, 21), away(10, 10, 11), away(11, 11, 12)], [(10, 12), (16, 21)]),
        ([away(9, 9, 14), away(9, 23, 25), AbsenceReport(Presence.BACK, march(11))], [(9, 11), (23, 25)]),
        ([away(9, 9, 14), away(9, 23, 25), AbsenceReport(Presence.STAYING, march(11))], [(9, 11)]),
    ],
)
def test_a_later_report_corrects_or_adds_to_an_earlier(reports, expected):
    assert absences_from(reports) == tuple(Absence(march(first), march(back)) for first, back in expected)
