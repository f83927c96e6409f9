from datetime import UTC, datetime

import pytest

from tests.pipelines.privacy.two_teams import NAMES, TEAMS


@pytest.fixture
def team(team):
    """The two teams, today: the terminal commands go by the real clock."""
    team.now = datetime.now(UTC).replace(microsecond=0)
    team.names |= NAMES
    team.serve(*TEAMS)
    return team
