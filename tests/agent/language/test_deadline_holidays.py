import subprocess
import sys
from datetime import datetime

import pytest

from agent.language.deadlines import find_deadlines
from domain.teams import Team
from tests.agent.language.marked_text import unmarked

LONDON = Team("a", "Europe/London")
CHICAGO = Team("a", "America/Chicago")
SHANGHAI = Team("a", "Asia/Shanghai", "zh-Hans")
TAIPEI = Team("a", "Asia/Taipei", "zh-Hant")
NO_COUNTRY = Team("a")


def found(team, said, text):
    deadlines = find_deadlines(text, datetime.fromisoformat(f"2026-{said}T09:00Z"), team)
    return [(each.words, f"{each.day:%m-%d}") for each in deadlines]


@pytest.mark.parametrize(
    ("team", "said", "marked", "day"),
    [
        (LONDON, "12-01", "send it [before Christmas].", "12-24"),
        (LONDON, "12-01", "[by Christmas] please", "12-25"),
        (LONDON, "12-01", "[after the Christmas break]", "12-29"),
        (LONDON, "12-01", "[before the holidays]", "12-24"),
        (LONDON, "12-01", "[a week before Christmas]", "12-18"),
        (LONDON, "12-27", "[after New Year]", "01-04"),
        (LONDON, "03-10", "[before Easter]", "04-02"),
        (LONDON, "03-10", "[after Easter]", "04-07"),
        (LONDON, "03-10", "[by Good Friday]", "04-03"),
        (LONDON, "03-10", "[the Tuesday after Easter]", "04-07"),
        (LONDON, "05-12", "[before the bank holiday]", "05-22"),
        (LONDON, "01-20", "[after Chinese New Year]", "02-24"),
        (Team("a", "Europe/Athens"), "03-10", "[by Easter]", "04-12"),
        (CHICAGO, "11-02", "[before Thanksgiving]", "11-25"),
        (Team("a", "America/Toronto"), "09-15", "[by Thanksgiving]", "10-12"),
        (CHICAGO, "08-20", "[after Labor Day]", "09-08"),
        (NO_COUNTRY, "12-01", "[before Christmas]", "12-24"),
        (NO_COUNTRY, "03-10", "[before Easter]", "04-02"),
        (NO_COUNTRY, "09-28", "我[节前]交", "09-30"),
        (SHANGHAI, "02-03", "我[节前]交", "02-14"),  # a Saturday that is worked
        (SHANGHAI, "02-03", "[春节后]给你", "02-24"),
        (SHANGHAI, "01-12", "[年前]搞定", "02-14"),
        (SHANGHAI, "01-12", "[过完年]再发", "02-24"),
        (SHANGHAI, "02-19", "[节后第一个工作日]交", "02-24"),
        (SHANGHAI, "02-03", "[节后三天内]交", "02-26"),
        (SHANGHAI, "02-03", "[春节前一周]发", "02-10"),
        (SHANGHAI, "03-10", "[清明节前]", "04-03"),
        (SHANGHAI, "04-20", "[五一假期后]", "05-06"),
        (SHANGHAI, "06-01", "[端午之前]", "06-18"),
        (SHANGHAI, "09-10", "[中秋前]", "09-24"),
        (SHANGHAI, "09-28", "[放假前]发", "09-30"),
        (SHANGHAI, "09-10", "[十一后]上线", "10-08"),
        (SHANGHAI, "09-10", "[国庆节后]", "10-08"),
        (SHANGHAI, "10-20", "[双十一前]", "11-10"),
        (TAIPEI, "09-10", "[國慶連假前]", "10-08"),
        (TAIPEI, "02-03", "[過年後]", "02-23"),
    ],
)
def test_a_holiday_gives_the_teams_own_day(team, said, marked, day):
    text, words = unmarked(marked)
    assert found(team, said, text) == [(words, day)]


@pytest.mark.parametrize(
    ("said", "text"),
    [
        *(("02-03", text) for text in ("三年前", "几年前", "2020年前", "这个环节前", "第三节后", "细节后面再说")),
        *(("02-03", text) for text in ("春节快乐", "春节海报", "教师节前", "暑假前", "before the Easter egg hunt")),
        ("07-10", "节前"),
        ("07-10", "年前"),
        ("07-10", "before the holiday"),
        ("03-10", "春节前"),
        ("01-08", "before Christmas"),
    ],
)
def test_lookalikes_and_holidays_that_are_far_or_just_over_give_nothing(said, text):
    assert found(SHANGHAI, said, text) == []


def test_the_library_is_imported_only_when_a_holiday_is_named():
    script = """
import sys, datetime
from agent.language.deadlines import find_deadlines
from domain.teams import Team
for text in ("two days before the launch on 3/20, 周五前", "before Easter"):
    find_deadlines(text, datetime.datetime.now(datetime.UTC), Team("a"))
    print("holidays" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True"]
