import threading
from datetime import UTC, datetime, timedelta

import time_machine

from bot.service import timers

NOW, TEN_YEARS = datetime(2026, 3, 9, 9, 0, 20, tzinfo=UTC), timedelta(weeks=522)


def test_a_jump_ahead_leaves_one_run_to_make_up():
    assert timers.Every(5).get_next_fire_time(NOW - TEN_YEARS, NOW) == NOW + timedelta(seconds=5)
    assert timers.Every(timers.ON_THE_MINUTE).get_next_fire_time(NOW - TEN_YEARS, NOW) == NOW + timedelta(seconds=40)


def test_timers_go_on_after_the_clock_is_set_back(monkeypatch):
    monkeypatch.setattr(timers, "CHECK_CLOCK_SECONDS", 0.01)
    calls = threading.Semaphore(0)
    with time_machine.travel(NOW + TEN_YEARS) as clock, timers.timers({calls.release: 3600}):
        assert calls.acquire(timeout=10)
        clock.move_to(NOW)
        assert calls.acquire(timeout=10)
