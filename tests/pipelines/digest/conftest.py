import pytest

from tests.support.changes import new_todo
from tests.support.sample_team import DESIGN, PRIYA, TOM, WEI, march


@pytest.fixture
def draft(team):
    """A waiting proposal of three new todos."""
    return team.draft(
        new_todo(team.say(PRIYA, "I'll send the budget by Thursday."), "Send the budget", due=march(12)),
        new_todo(team.say(TOM, "I'll fix the signup redirect."), "Fix the signup redirect"),
        new_todo(team.say(WEI, "I'll update the screenshots.", chat=DESIGN), "Update the screenshots"),
    )
