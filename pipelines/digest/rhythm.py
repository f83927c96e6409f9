"""For a team with several digests a week: which of them sums up the week, and what that week's runs have read."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import reduce

from domain.proposals import Coverage
from domain.teams import Team
from pipelines.core.app import TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.digest import schedule
from storage import runs


def is_midweek(tx: TeamTransaction, request: DigestRequest) -> bool:
    """Whether a run leaves the week to a later one. If the week's last slot was missed, the next takes its place."""
    if not (request.live and tx.team.other_digest_weekdays):
        return False
    if request.slot is None:
        return True
    end = _last_end_of_week(tx.team, request.slot)
    reached = filter(None, (tx.row.first_served, runs.last_finished(tx.session, tx.team.name, tx.now)))
    return end < request.slot and any(end <= moment for moment in reached)


def whole_week(tx: TeamTransaction, request: DigestRequest, coverage: Coverage) -> Coverage | None:
    """This run's coverage with that of the week's earlier runs. None unless it sums up such a week."""
    if request.slot is None or not tx.team.other_digest_weekdays or is_midweek(tx, request):
        return None
    start = _last_end_of_week(tx.team, _last_end_of_week(tx.team, request.slot) - timedelta(seconds=1))
    week = runs.finished_since(tx.session, tx.team.name, start, tx.now)
    return reduce(
        Coverage.after, (run.coverage for run in week if run.key != schedule.key_of(tx.team, start)), coverage
    )


def _last_end_of_week(team: Team, moment: datetime) -> datetime:
    return schedule.last_slot(replace(team, other_digest_weekdays=()), moment)
