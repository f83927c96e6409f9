from contextlib import suppress
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.spreadsheet_import.dates import ImpossibleDateError, possible_dates

TODAY, ZONE = date(2026, 3, 20), ZoneInfo("Asia/Shanghai")
SPELLINGS = (
    "2026-03-13|2026/3/13|2026.03.13|20260313|46094|46094.5|13/03/2026|3/13/26|13.3.2026|13-Mar-26|13-Mar|3/13"
    "|March 13th, 2026|Friday, 13 March 2026|Fri 13th of Mar.|2026 Mar 13|13MAR2026|3/13/2026 5:00 PM"
    "|2026-03-13 00:00:00|2026-03-12T20:00:00Z|2026-03-13T00:00:00Z|13/Mar/26 9:30 AM|by 13 March at 5pm"
    "|2026年3月13日|26年3月13日|3月13号|３月１３日（週五）|3月13日前|115/03/13|民國115年3月13日|2026/3/13 下午 05:00"
)


@pytest.mark.parametrize("cell", SPELLINGS.split("|"))
def test_a_day_reads_the_same_however_it_is_spelled(cell):
    assert set(possible_dates(cell, TODAY, ZONE).values()) == {date(2026, 3, 13)}


@pytest.mark.parametrize("cell", ["Friday", "next week", "Q3 2026", "March 2026", "2026-03", "15", "下周三", "3月"])
def test_words_that_name_no_certain_day_have_no_reading(cell):
    assert possible_dates(cell, TODAY, ZONE) == {}


def test_a_day_without_a_year_is_the_nearest():
    assert set(possible_dates("28 Dec", TODAY, ZONE).values()) == {date(2025, 12, 28)}


def test_a_short_year_may_come_first_or_last():
    assert possible_dates("26/03/27", TODAY, ZONE) == {"day-first": date(2027, 3, 26), "year-first": date(2026, 3, 27)}


@given(st.dates(date(2022, 1, 1), date(2030, 12, 31)), st.sampled_from("/.-"), st.sampled_from("Yy"))
def test_the_right_order_always_gives_the_right_day(day, mark, year):
    for order, parts in {"day-first": f"dm{year}", "month-first": f"md{year}", "year-first": f"{year}md"}.items():
        assert possible_dates(day.strftime(mark.join(f"%{part}" for part in parts)), TODAY, ZONE)[order] == day


@given(st.text("0123456789/-.: TZ+年月日mar²٣", max_size=24))
def test_any_cell_gives_possible_days_or_a_refusal(cell):
    with suppress(ImpossibleDateError):
        assert all(1970 <= day.year < 3000 for day in possible_dates(cell, TODAY, ZONE).values())
