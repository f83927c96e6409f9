"""Finds the linked issues that may have changed, and marks them for the merge. It alters no todo."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from domain.errors import RefusedError, TokenError
from domain.issue_links import IssueLink, LinkState
from domain.todos import IssueRef, todo_number
from domain.trackers import Issue
from pipelines.core.app import TeamTransaction
from pipelines.tracker.sync_pass import SyncPass, update_state
from storage import issue_links, todos

RECHECK_BATCH = 200  # the tracker answers for as many of these as one request can tell


def poll(run: SyncPass) -> None:
    """The marks and the cursor are saved together, so a kill loses no change."""
    state = run.state()
    updates = run.tracker.updates(state.cursor, state.since)
    with run.transaction() as tx:
        _mark_changed(tx, {issue.id: issue for issue in updates.issues} | dict.fromkeys(updates.deleted))
        update_state(tx, run.settings, cursor=updates.cursor)


def recheck(run: SyncPass) -> None:
    """Look at the next few issues, since a project's updates miss deletions, moves, and issues in other projects."""
    state, links = run.state(), run.links(LinkState.LINKED)
    here = _recheck_next(run, [link for link in links if run.settings.holds(link.key)], state.rechecked)
    elsewhere = _recheck_next(run, [link for link in links if not run.settings.holds(link.key)], state.rechecked_away)
    if (here, elsewhere) != (state.rechecked, state.rechecked_away):
        with run.transaction() as tx:
            update_state(tx, run.settings, rechecked=here, rechecked_away=elsewhere)


def _recheck_next(run: SyncPass, links: Sequence[IssueLink], last: int) -> int:
    """Go round the links from the todo after `last`, and return the number of the last one reached."""
    if not (batch := sorted(links, key=lambda link: todo_number(link.todo) <= last)[:RECHECK_BATCH]):
        return last
    try:
        found = run.tracker.recheck([link.issue_id for link in batch])
    except TokenError:
        raise
    except RefusedError:  # perhaps only for the first, as in a project that is closed to us; the merge finds out
        found = {batch[0].issue_id: None}
    with run.transaction() as tx:
        _mark_changed(tx, found)
    reached = [batch[0], *takewhile(lambda link: link.issue_id in found, batch[1:])]
    return todo_number(reached[-1].todo)


def _mark_changed(tx: TeamTransaction, seen: Mapping[str, Issue | None]) -> None:
    links = issue_links.by_issue(tx.session, tx.team.name, seen)
    ledger = todos.by_id(tx.session, tx.team.name, (link.todo for link in links.values()))
    for issue_id, link in links.items():
        if issue := seen[issue_id]:
            known = (link.issue_id, link.theirs, ledger[link.todo].issue)
            has_news = known != (issue.id, issue.fields, IssueRef(issue.key, issue.url, issue.state))
        else:
            has_news = link.state is LinkState.LINKED and not link.pending
        if has_news:
            issue_links.save(tx.session, tx.team.name, link.with_news())
