from datetime import date
from zoneinfo import ZoneInfo

import pytest

from agent.language.times_of_day import find_times, read_time

SAID = {
    "15:00": ["by 3pm", "3 P.M.", "Friday 15:00", "tomorrow at 3", "by three o'clock", "周五下午3点前", "明天三点"],
    "15:30": ["3:30pm", "3.30 pm", "by 3:30", "下午三點半", "今天15:30之前", "下午3：30", "周五3点30分"],
    "09:00": ["9am", "Monday by 9", "at 9 tomorrow", "上午九点", "明早9点", "9点前"],
    "07:00": ["07:00", "tomorrow morning at 7", "早上七点"],
    "20:00": ["tonight at 8", "今晚8点", "晚上八点钟"],
    "12:00": ["by noon", "12pm", "中午前", "中午12点"],
    "13:00": ["中午一点", "周五一点前"],
    "23:59": ["by midnight", "晚上12点前", "24:00"],
}


@pytest.mark.parametrize(("expected", "texts"), SAID.items())
def test_a_phrase_gives_its_time(expected, texts):
    found = {text: [f"{phrase.time:%H:%M}" for phrase in find_times(text)] for text in texts}
    assert found == {text: [expected] for text in texts}


@pytest.mark.parametrize(
    "text",
    [
        *("by EOD", "Friday afternoon", "look at 3 options", "grow by 5", "took 00:12:31", "25:00", "14pm", "I am"),
        *("明天下午", "明天早一点", "明天给你三点建议", "今天三点建议", "快一点", "第三点前面", "周三点名"),
    ],
)
def test_other_words_are_no_time(text):
    assert find_times(text) == []


def test_a_named_zone_is_converted_even_to_another_day():
    [phrase] = find_times("Friday 5pm PST")
    assert f"{phrase.on(date(2026, 7, 3), ZoneInfo('Europe/Berlin')):%d %H:%M}" == "04 02:00"


def test_a_typed_time_may_be_bare_but_must_be_whole():
    typed = {"3": "15:00", "7:30": "07:30", "1530": "15:30", "at 9am": "09:00", "三点": "15:00", "下午3点前": "15:00"}
    assert {text: f"{read_time(text).time:%H:%M}" for text in typed} == typed
    assert [read_time(text) for text in ("3pm or so", "soon", "")] == [None, None, None]
