"""The times of the digest, at any rhythm and across changes of the clocks."""

from datetime import UTC, date, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config.teams_file import load_teams
from domain.teams import Team
from pipelines.digest.schedule import last_slot, next_slot

CLOCK_CHANGES = [
    ("America/New_York", date(2026, 3, 8)),
    ("America/New_York", date(2026, 11, 1)),
    ("Europe/Berlin", date(2026, 3, 29)),
    ("Europe/Berlin", date(2026, 10, 25)),
    ("Australia/Lord_Howe", date(2026, 4, 5)),  # by half an hour
    ("Australia/Lord_Howe", date(2026, 10, 4)),
    ("America/Santiago", date(2026, 4, 5)),  # at midnight
    ("America/Santiago", date(2026, 9, 6)),
    ("Africa/Cairo", date(2026, 4, 24)),  # on a Friday
    ("Asia/Shanghai", date(2026, 12, 31)),  # none
]


@settings(derandomize=True, max_examples=150)
@given(
    st.sampled_from(CLOCK_CHANGES),
    st.lists(st.integers(0, 6), min_size=1, unique=True),
    st.builds(time, st.sampled_from([0, 1, 2, 3, 17, 23]), st.sampled_from([0, 15, 30, 59])),
    st.floats(0, 0.999),
)
def test_each_digest_day_has_one_slot_and_every_moment_lies_between_two(change, weekdays, hour, fraction):
    zone, changed = change
    team = Team("launch", zone, digest_weekday=weekdays[0], other_digest_weekdays=tuple(weekdays[1:]), digest_time=hour)
    days = [day for n in range(-10, 11) if (day := changed + timedelta(n)).weekday() in weekdays]
    slot = last_slot(team, team.midnight(days[0]).astimezone(UTC) - timedelta(seconds=1))
    for day in days:
        previous, slot = slot, next_slot(team, slot)
        wanted = datetime.combine(day, hour)
        exists = wanted.replace(tzinfo=team.zone).astimezone(UTC).astimezone(team.zone).time() == hour
        late_by = slot.astimezone(team.zone).replace(tzinfo=None) - wanted
        assert late_by == timedelta() if exists else timedelta() < late_by <= timedelta(hours=1)
        between = previous + (slot - previous) * fraction
        assert (last_slot(team, between), next_slot(team, between)) == (previous, slot)
        assert last_slot(team, slot) == slot


@pytest.mark.parametrize(
    ("digest", "working_hours", "last", "count"),
    [
        ("sat 10:00", "mon-fri 09:00-18:00", 5, 1),
        ("fri,tue 16:00", "mon-fri 09:00-18:00", 4, 2),
        ("daily 17:00", "mon-fri 09:00-18:00", 4, 7),
        ("daily 17:00", "sun-thu 09:00-18:00", 3, 7),
        ("sun,wed 17:00", "sun-thu 09:00-18:00", 2, 2),
        ("daily 17:00", "off", 4, 7),
    ],
)
def test_the_last_digest_of_the_working_week_ends_it(tmp_path, digest, working_hours, last, count):
    config = tmp_path / "teams.toml"
    config.write_text(f'[[team]]\nname = "launch"\ndigest = "{digest}"\nworking_hours = "{working_hours}"')
    (team,) = load_teams(config)
    assert (team.digest_weekday, len(team.digest_weekdays)) == (last, count)
