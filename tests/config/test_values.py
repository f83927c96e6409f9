from contextlib import suppress
from datetime import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.settings import load_settings
from config.values import read_day, read_language, read_platform_id, read_slot
from domain.errors import InputError


@pytest.mark.parametrize("text", ["", "3/4/2026", "2026-02-30", "0001-01-01", "9999-12-31"])
def test_a_day_is_never_guessed(text):
    with pytest.raises(InputError):
        read_day(text)


@pytest.mark.parametrize("read", [read_day, read_language, read_platform_id])
@given(st.text() | st.from_regex(r"\A ?(20\d\d-[01]\d-[0-3]\d|(Slack|telegram):-?\w{1,4}|zh[-_](tw|CN)) ?\Z"))
def test_a_value_is_refused_or_else_read_into_a_form_that_reads_the_same(read, text):
    with suppress(InputError):
        value = read(text)
        assert str(value).isascii()
        assert read(str(value)) == value


@given(st.integers(0, 6), st.times())
def test_every_weekday_and_minute_is_a_slot(weekday, moment):
    name = ["Mon", "tues", "WED", "thur", "friday", "sat", "Sunday"][weekday]
    assert read_slot(f"{name} {moment:%H:%M}") == ((weekday,), moment.replace(second=0, microsecond=0))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Daily 17:00", (0, 1, 2, 3, 4, 5, 6)),
        ("mon-fri 17:00", (0, 1, 2, 3, 4)),
        ("sun – thu  17:00", (0, 1, 2, 3, 6)),
        ("tue,fri 17:00", (1, 4)),
        ("Friday， Tuesday, 17:00", (1, 4)),
        ("mon-wed,fri,mon 17:00", (0, 1, 2, 4)),
    ],
)
def test_a_slot_may_have_several_days(text, days):
    assert read_slot(text) == (days, time(17))


@pytest.mark.parametrize("text", ["17:00", "daily", "tue,fry 16:00", "mon- 9:00", "tue 9:00, fri 16:00", "daily 24:00"])
def test_a_slot_is_never_guessed(text):
    with pytest.raises(InputError, match="mon-fri 17:00"):
        read_slot(text)


def test_the_environment_outranks_the_env_file_and_tokens_stay_hidden(monkeypatch):
    Path(".env").write_bytes("WEEKLOOP_DB=file.db\r\nSLACK_BOT_TOKEN=xoxb-invented\r\n".encode("utf-8-sig"))
    assert load_settings().weekloop_db == "file.db"

    monkeypatch.setenv("WEEKLOOP_DB", "other.db")
    settings = load_settings()
    assert (settings.weekloop_db, settings.secrets) == ("other.db", ["xoxb-invented"])
    assert "xoxb-invented" not in repr(settings)
