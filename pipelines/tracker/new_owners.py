"""Asks the approvers before an owner whom the tracker has named hears of the todo."""

from dataclasses import replace
from datetime import timedelta

from domain.changes import ASSIGNED_IN_TRACKER, Change, Finding
from domain.clock import is_recent
from domain.proposals import Proposal, ProposalState
from domain.todos import Todo
from domain.trackers import TrackerSettings
from pipelines.core.app import TeamTransaction
from pipelines.todos import proposing
from pipelines.todos.routing import routes_of
from storage import proposals

ONE_CARD_WITHIN = timedelta(minutes=2)  # so that handing out ten issues does not bring ten cards


def ask_to_tell(tx: TeamTransaction, tracker: TrackerSettings, before: Todo, after: Todo) -> None:
    """Propose to send a todo to its new owner. The proposal alters nothing, so a late press cannot undo the tracker."""
    if tx.row.first_served is None:  # nothing is ever sent to a team that is known only from exports
        return
    has_new_owner = any(not tx.roster.among(owner, before.owners) for owner in routes_of(tx, after))
    question = Change(after, after, doubt=Finding(ASSIGNED_IN_TRACKER, tracker.title), reminds=True)
    waiting = proposals.waiting(tx.session, tx.team.name)
    outdated = next((proposal for proposal in waiting if _asks_about(proposal, after)), None)
    recent = (
        each for each in waiting if each.asked_by == tracker.kind and is_recent(each.made, tx.now, ONE_CARD_WITHIN)
    )
    if outdated and not routes_of(tx, after):
        _withdraw(tx, outdated, after, tracker)
    elif card := outdated or (next(recent, None) if has_new_owner else None):
        proposing.revise(tx, card, card.with_change(question), tracker.kind)
    elif has_new_owner:
        proposing.propose_changes(tx, [question], tracker.kind)


def _asks_about(proposal: Proposal, todo: Todo) -> bool:
    change = proposal.change(todo.id)
    return change is not None and change.tells_new_owner and not change.altered


def _withdraw(tx: TeamTransaction, proposal: Proposal, todo: Todo, tracker: TrackerSettings) -> None:
    rest = proposal.without_change(todo.id)
    if rest.needs_approval or rest.coverage:
        proposing.revise(tx, proposal, rest, tracker.kind)
    else:
        proposing.update(tx, proposal, replace(proposal, state=ProposalState.REJECTED, last_actor=tracker.kind))
