"""Checks a request to link a todo or to send it to the tracker, whether it comes from chat or from a review."""

import re
from collections.abc import Collection
from dataclasses import replace

from agent.language.issue_keys import issue_cue, issue_named, read_issue
from agent.language.script import normalised
from domain.changes import ISSUE_TAKEN, Change, Finding
from domain.excerpts import shortened
from domain.issue_links import LinkState
from domain.proposals import Proposal
from domain.todos import IssueRef, Todo
from domain.trackers import TrackerSettings
from pipelines.cards.issues import example_values
from pipelines.core.app import TeamTransaction
from pipelines.todos.pending import pending_changes
from storage import issue_links


def read_free_issue(tx: TeamTransaction, tracker: TrackerSettings, text: str, todo: str) -> IssueRef:
    """The issue that a person typed for a todo, provided that it is the project's and no other todo has it."""
    if (key := read_issue(text, tracker)) is None:
        raise tx.decline("bad_issue_key", text=shortened(text, 60), project=tracker.project, **example_values(tracker))
    if key.lower() in _taken_keys(tx, but=[todo]):
        raise tx.decline("issue_taken", key=key)  # this chat may not know of that todo
    return issue_named(key, tracker, [text])


def require_no_issue(tx: TeamTransaction, todo: Todo) -> None:
    if todo.issue:
        raise tx.decline("has_issue", todo=todo.id, key=todo.issue.key)
    require_no_creation(tx, todo)


def require_no_creation(tx: TeamTransaction, todo: Todo) -> None:
    """Decline while the request for an issue may be on its way: forgetting it would leave one that nobody knows of."""
    link = issue_links.get(tx.session, tx.team.name, todo.id)
    if link and link.state is LinkState.CREATING:
        raise tx.decline("issue_under_way", todo=todo.id)


def with_new_issue(tx: TeamTransaction, change: Change) -> Change:
    """The change, with a new issue for its todo on approval."""
    require_no_issue(tx, change.before or replace(change.after, issue=None))
    link = issue_links.get(tx.session, tx.team.name, change.id)
    if link and link.state is not LinkState.UNLINKED:
        raise tx.decline("issue_under_way", todo=change.id)
    before = change.before and replace(change.before, to_tracker=None)  # or an earlier pick would hide this one
    return replace(change, before=before, after=replace(change.after, issue=None, to_tracker=True))


def with_each_issue_once(tx: TeamTransaction, proposal: Proposal) -> Proposal:
    """Two todos cannot share an issue, since either would close it. The first to do its work keeps it."""
    if not (linking := [change for change in proposal.kept if change.links_issue]):
        return proposal
    taken, kept_out = _taken_keys(tx, but=[change.id for change in proposal.changes if change.links_issue]), {}
    for change in sorted(linking, key=lambda change: _is_side_work(change.after)):
        key = change.after.issue.key if change.after.issue else ""
        if key.lower() in taken:
            after = replace(change.after, issue=None, to_tracker=False)
            kept_out[change.id] = replace(change, after=after, doubt=change.doubt or Finding(ISSUE_TAKEN, key))
        taken.add(key.lower())
    return replace(proposal, changes=tuple(kept_out.get(change.id, change) for change in proposal.changes))


def _is_side_work(todo: Todo) -> bool:
    return re.match(issue_cue("side_work"), normalised(todo.title)) is not None


def _taken_keys(tx: TeamTransaction, but: Collection[str]) -> set[str]:
    """The keys, in lower case, that other todos have or are proposed to have."""
    links = issue_links.in_state(tx.session, tx.team.name, LinkState.LINKED, LinkState.TO_LOOK_UP)
    proposed = (change.after for change in pending_changes(tx) if change.links_issue)
    held = {link.todo: link.key for link in links} | {todo.id: todo.issue.key for todo in proposed if todo.issue}
    return {key.lower() for todo, key in held.items() if todo not in but}
