from datetime import date

from domain.public_holidays import PublicHolidays
from domain.teams import Team

CHINA = PublicHolidays("CN")


def test_a_holiday_is_a_day_off_and_a_make_up_saturday_is_worked():
    assert [CHINA.is_working_day(date(2026, 10, day)) for day in (7, 8, 10, 11)] == [False, True, True, False]


def test_a_team_has_the_holidays_of_its_time_zone_or_else_of_its_language():
    assert PublicHolidays.of(Team("a", "Asia/Shanghai")) == CHINA
    assert PublicHolidays.of(Team("a", language="zh-Hans")) == CHINA


def test_an_unknown_country_has_no_holidays():
    assert PublicHolidays("ZZ").working_day_after(date(2026, 12, 24)) == date(2026, 12, 25)
