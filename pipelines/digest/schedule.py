"""Queues digests when they are due, and reminds approvers of waiting ones. Any number of processes may call it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlmodel import Session

from domain.clock import TOLERANCE, is_future, is_recent
from domain.deliveries import Purpose
from domain.extraction import Caveat
from domain.proposals import Proposal, ProposalState
from domain.teams import Team
from domain.work_calendar import WorkCalendar
from pipelines.core import alert_posts
from pipelines.core.app import App, TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.core.jobs import Job
from pipelines.delivery import alerts
from pipelines.ingest import watching
from pipelines.todos import proposing
from storage import clock_record, deliveries, events, pauses, proposals, runs, teams

LATE = timedelta(minutes=10)
NEAR_A_SLOT = timedelta(hours=2)
REMIND_AFTER = timedelta(hours=72)  # Friday's digest is brought up again on Monday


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


def remind_approvers(app: App) -> None:
    """Remind approvers once of each waiting proposal (the message's key sees to that), and repeat lost alerts."""
    with app.db.read() as session:
        waiting = proposals.across_teams(session, ProposalState.WAITING, app.clock() - REMIND_AFTER)
        unaware = deliveries.teams_with(session, Purpose.ALERT, *alert_posts.UNSETTLED)
    for team in unaware:
        with app.transaction(team) as tx:
            alerts.repeat_lost_alerts(tx)
    for team, number in waiting:
        with app.transaction(team) as tx:
            if pauses.is_paused(tx.session, team, tx.now - timedelta(days=1)):  # or about to be merged
                continue
            proposal = proposals.get(tx.session, number)
            if proposal and _is_time_to_remind(tx, proposal):
                proposing.post_show_button(tx, proposal, f"reminder:{number}", tx.say("still_waiting"))


def _is_time_to_remind(tx: TeamTransaction, proposal: Proposal) -> bool:
    """With several digests a week, the wait may end at a weekend, at the hour of a digest, or soon after its line."""
    team, now = tx.team, tx.now
    if proposal.state is not ProposalState.WAITING or not proposal.needs_approval:
        return False
    if not team.other_digest_weekdays:
        return True
    cards = deliveries.of_proposal(tx.session, proposal.id, Purpose.DIGEST)
    return (
        WorkCalendar.of_team(team).is_working_time(now.astimezone(team.zone))
        and last_slot(team, now) + NEAR_A_SLOT < now < next_slot(team, now) - NEAR_A_SLOT
        and not any(is_recent(card.attempted or now, now, REMIND_AFTER) for card in cards)
    )
