"""Reminds approvers of waiting proposals, and repeats lost alerts. Any number of processes may call it."""

from datetime import timedelta

from domain.clock import is_recent
from domain.deliveries import Purpose
from domain.proposals import Proposal, ProposalState
from domain.work_calendar import WorkCalendar
from pipelines.core import alert_posts
from pipelines.core.app import App, TeamTransaction
from pipelines.delivery import alerts
from pipelines.digest.schedule import last_slot, next_slot
from pipelines.todos import proposing
from storage import deliveries, pauses, proposals

NEAR_A_SLOT = timedelta(hours=2)
REMIND_AFTER = timedelta(hours=72)  # Friday's digest is brought up again on Monday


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
