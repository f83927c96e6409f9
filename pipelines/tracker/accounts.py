"""Gives a tracker account to each person who has no [[person]] table and is surely one of the project's members."""

from dataclasses import replace

from domain.account_matching import propose_matches
from domain.issue_links import TrackerState
from pipelines.core.app import TeamTransaction
from pipelines.tracker.sync_pass import SyncPass, state_of
from storage import issue_links, opt_outs


def match_people(run: SyncPass) -> None:
    """A match is kept once made, so that a later namesake or a changed name does not unassign anybody's issues."""
    with run.transaction(write=False) as tx:
        state = state_of(tx, run.settings)
        if _matched(tx, state) == state:
            return
    with run.transaction() as tx:
        issue_links.save_tracker_state(tx.session, run.team, _matched(tx, state_of(tx, run.settings)))


def _matched(tx: TeamTransaction, state: TrackerState) -> TrackerState:
    """The state with the new matches, and without the members who have asked to be forgotten."""
    configured = {account for person in tx.team.people for account in person.accounts}
    sure = [match for match in propose_matches(list(tx.roster), state.members) if match.is_sure]
    new = {match.person.id: match.member.account for match in sure if configured.isdisjoint(match.person.accounts)}
    opted_out = {account for account, row in opt_outs.every(tx.session).items() if row.resumed is None}
    forgotten = {
        account for person in filter(None, map(tx.roster.get, opted_out)) for account in person.tracker_accounts
    }
    forgotten |= {account for person, account in new.items() if person in opted_out}
    members = tuple(member for member in state.members if member.account not in forgotten)
    return replace(state, members=members, matches=tuple((dict(state.matches) | new).items()))
