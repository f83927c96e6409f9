"""Queues digests when they are due. Any number of processes may call it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlmodel import Session

from domain.clock import TOLERANCE, is_future
from domain.extraction import Caveat
from domain.teams import Team
from pipelines.core.app import App, TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.core.jobs import Job
from pipelines.ingest import watching
from storage import clock_record, events, pauses, runs, teams

LATE = timedelta(minutes=10)


def register_teams(app: App, configured: Sequence[Team]) -> None:
    """Serve these teams from now on, and no others. Slots before a team's first start do not count as missed."""
    with app.db.write() as session:
        clock_record.believe(session, app.clock())  # before anything is stored by this clock
        for row in teams.every(session):
            if row.first_served:
                row.settings = replace(row.settings, watch=(), review=None)
        for team in configured:
            teams.add(session, team)
            row = teams.get(session, team.name, lock=True)
            _correct_future_times(session, row, app.clock())
            was_up_to_date = row.last_slot and not _due_slot(row, app.clock())
            row.settings = team
            if was_up_to_date:  # a new day, hour or zone may put a slot in the past, which was not missed either
                row.last_slot = _due_slot(row, app.clock()) or row.last_slot
            row.first_served = row.first_served or app.clock()
    for team in configured:
        with app.transaction(team.name) as tx:
            watching.follow_watch_list(tx)
    app.directory.refresh()


def last_slot(team: Team, now: datetime) -> datetime:
    """The latest digest time, which may be `now`."""
    return max(slot for slot in _slots_around(team, now) if slot <= now)


def next_slot(team: Team, now: datetime) -> datetime:
    """The first digest time after `now`. It takes no account of a pause."""
    return min(slot for slot in _slots_around(team, now) if slot > now)


def _slots_around(team: Team, now: datetime) -> list[datetime]:
    """An hour that the clocks repeat counts the first time; a skipped one is an hour later."""
    today, weekdays = team.day_of(now), team.digest_weekdays
    days = (day for ahead in range(-8, 9) if (day := today + timedelta(days=ahead)).weekday() in weekdays)
    return [datetime.combine(day, team.digest_time, team.zone).astimezone(UTC) for day in days]


def tick(app: App) -> None:
    """Queue each team's latest slot, unless it has been queued. After a long stop that is one digest, not many."""
    with app.db.read() as session:
        rows = [row for row in teams.every(session) if row.name in app.directory.teams]
    for row in rows:
        now = app.clock()
        if _due_slot(row, now) or is_future(row.last_slot, now) or is_future(row.first_served, now):
            with app.transaction(row.name) as tx:
                _correct_future_times(tx.session, tx.row, tx.now)
                queue_due_slot(tx)


def queue_due_slot(tx: TeamTransaction) -> bool:
    """Queue the digest if one is due. During a pause it stays due, so the end of the pause brings one digest."""
    slot = _due_slot(tx.row, tx.now)
    if slot is None or pauses.is_paused(tx.session, tx.team.name, tx.now):
        return False
    tx.row.last_slot = slot
    queue_slot(tx, slot)
    return True


def queue_slot(tx: TeamTransaction, slot: datetime) -> None:
    late = (Caveat("late", f"{slot.astimezone(tx.team.zone):%H:%M}"),) * (tx.now - slot > LATE)
    pause_ended = pauses.end_of(tx.session, tx.team.name, tx.now)
    caveats = (Caveat("paused"),) if pause_ended and slot < pause_ended else late
    request = DigestRequest(key_of(tx.team, slot), live=True, slot=slot, caveats=caveats)
    tx.enqueue(Job.DIGEST, request.encode(), key=request.key)


def key_of(team: Team, slot: datetime) -> str:
    return f"digest:{team.name}:{slot.isoformat()}"


def _correct_future_times(session: Session, row: teams.TeamRow, now: datetime) -> None:
    """Take back a first start and a slot that a clock running ahead has stored, since no digest would follow them.

    It may be this reading that is behind. A slot that comes up again then is not run twice, as its key is taken.
    """
    # Messages are dated by their platform, so any from the future show that the first start was right.
    if is_future(row.first_served, now) and not events.latest(session, row.name, now + TOLERANCE, None, 1):
        row.first_served = now
    if is_future(row.last_slot, now):
        last_run = runs.last_finished(session, row.name, now)
        row.last_slot = last_slot(row.settings, last_run) if last_run else None


def _due_slot(row: teams.TeamRow, now: datetime) -> datetime | None:
    slot = last_slot(row.settings, now)
    return slot if slot > max(filter(None, (row.last_slot, row.first_served)), default=now) else None


def queue_now(tx: TeamTransaction, request_key: str) -> None:
    request = DigestRequest(f"digest:{tx.team.name}:{request_key}", live=True)
    tx.enqueue(Job.DIGEST, request.encode(), key=request.key)
