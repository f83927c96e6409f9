"""People type 9999-12-31 for "never", and no day follows it."""

from datetime import date, time

import pytest

from domain.recurrence import Recurrence
from tests.support.sample_team import ANA, TOM


@pytest.fixture(params=[{}, {"due_time": time(23, 59), "repeats": Recurrence("WEEKLY")}], ids=["plain", "recurring"])
def due_never(team, request):
    team.add_todo("Book the venue", TOM, due=date.max, **request.param)


def test_every_format_lists_it(due_never, weekloop):
    for kind in ("table", "json", "csv", "md", "ics"):
        ran = weekloop("todos", "--format", kind)
        assert (ran.status, "Book the venue" in ran.out) == (0, True), kind


def test_it_can_be_listed_postponed_and_closed(team, due_never):
    for words in ("list", "team", "what is due after Friday?", "push T-1 back a week", "why T-1"):
        assert "went wrong" not in team.ask(ANA, words).text, words
    team.ask(ANA, "done T-1")
    assert not team.ledger()["T-1"].is_open
