"""Links a todo to an issue, unlinks it, or sends it to the tracker. The caller checks who may do that."""

from dataclasses import replace

from domain.issue_links import IssueLink, LinkState
from domain.todos import IssueRef, Todo
from domain.trackers import Issue, IssueFields, TrackerSettings
from pipelines.core.app import TeamTransaction
from pipelines.todos import issue_sync, ledger
from storage import issue_links


def link(
    tx: TeamTransaction, tracker: TrackerSettings, todo: Todo, issue: IssueRef, actor: str, reply: str = ""
) -> None:
    """Link a todo to an existing issue, in place of any other. The next sync looks it up."""
    ledger.set_issue(tx, todo.id, issue)
    issue_sync.request_look_up(tx, tracker, todo, issue.key, reply)
    tx.audit(actor, "issue_linked", todo=todo.number, altered={"issue": (todo.issue and todo.issue.key, issue.key)})


def unlink(tx: TeamTransaction, tracker: TrackerSettings, todo: Todo, actor: str) -> None:
    """Keep a todo out of the tracker from now on. An issue that it has is left as it is."""
    ledger.set_issue(tx, todo.id, None, to_tracker=False)
    unlinked = IssueLink(todo.id, LinkState.UNLINKED, tracker)
    known = issue_links.get(tx.session, tx.team.name, todo.id)
    if known and known.attempted:  # remembered, so that sending the todo again makes no second issue
        issue_sync.withdraw_question(tx, known)
        unlinked = replace(known.settled(), state=LinkState.UNLINKED, question="")
    issue_links.save(tx.session, tx.team.name, unlinked)
    if todo.issue:
        tx.audit(actor, "issue_unlinked", todo=todo.number, altered={"issue": (todo.issue.key, None)})


def send(tx: TeamTransaction, tracker: TrackerSettings, todo: Todo) -> None:
    """Have a new issue created for a todo, on an approver's word. Nothing happens if it has one, or may have one."""
    known = issue_links.get(tx.session, tx.team.name, todo.id)
    if known is None or known.state in (LinkState.UNLINKED, LinkState.DELETED):
        ledger.set_issue(tx, todo.id, None, to_tracker=True)
        issue_sync.request_creation(tx, tracker, todo.id)


def record_created(tx: TeamTransaction, link: IssueLink, issue: Issue, sent: IssueFields, *, is_late: bool) -> None:
    """Link a todo to the issue that was created from `sent`. The sync carries over what has changed since."""
    theirs = kept = issue.fields
    if is_late:  # people may have edited it, but a value that it lacks may be one that it could not hold
        theirs = replace(sent, assignee=kept.assignee and sent.assignee, due=kept.due and sent.due)
    theirs = replace(theirs, status=sent.status)
    linked = IssueLink(link.todo, LinkState.LINKED, link.tracker, issue.key, issue.id, link.marker)
    todo = ledger.set_issue(tx, link.todo, IssueRef(issue.key, issue.url, issue.state))
    is_behind = theirs != kept or issue_sync.fields_of(tx, link.tracker, todo) != sent
    issue_links.save(tx.session, tx.team.name, replace(linked, ours=sent, theirs=theirs, pending=is_behind))
