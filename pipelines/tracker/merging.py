"""Brings one linked todo and its issue in step: reads the issue, takes what changed there, and writes the rest."""

from dataclasses import replace

from domain.errors import RefusedError
from domain.issue_links import IssueLink, LinkState
from domain.issue_merge import FIELDS, Outcome, Sides, after_unconfirmed_write, copied, merge
from domain.todos import IssueRef, Status, Todo
from domain.trackers import Issue, IssueFields, SyncedField
from pipelines.core.app import TeamTransaction
from pipelines.todos import ledger
from pipelines.todos.issue_sync import fields_of
from pipelines.tracker import incoming
from pipelines.tracker.sync_pass import SyncPass, is_current, tell
from storage import issue_links, todos


def merge_pending(run: SyncPass) -> None:
    with run.transaction(write=False) as tx:
        links = issue_links.pending(tx.session, run.team)
    run.for_each(links, _merge_issue)


def read_issue(run: SyncPass, link: IssueLink) -> tuple[Issue | None, list[SyncedField]]:
    """Take an issue's changes into the ledger. Return it, with the fields that are still to be written to it.

    The issue is read by its id, since a list or a search may show it as it was before our last write.
    """
    issue = run.tracker.get(link.issue_id)
    with run.transaction() as tx:
        if not is_current(tx, link):
            return None, []
        if issue is None:
            _note_deletion(tx, link)
            return None, []
        return issue, take_changes(tx, link, issue)


def take_changes(tx: TeamTransaction, link: IssueLink, issue: Issue) -> list[SyncedField]:
    """Merge a todo with its issue as just read, and return the fields to write."""
    todo = ledger.set_issue(tx, link.todo, IssueRef(issue.key, issue.url, issue.state))
    if link.issue_id and link.key != issue.key:
        tx.audit(link.tracker.kind, "issue_moved", todo=todo.number, altered={"issue": (link.key, issue.key)})
    now, base = Sides(fields_of(tx, link.tracker, todo), issue.fields), link.base
    if link.sending:
        base = after_unconfirmed_write(base, link.sending, issue.fields)
    outcomes = merge(base, now, tx.roster.tracker_accounts)
    to_write = [field for field, outcome in outcomes.items() if outcome is Outcome.PUSH]
    changed = incoming.changed_todo(tx, todo, now, outcomes)
    agreed = Sides(fields_of(tx, link.tracker, changed), issue.fields)
    base = base.updated(agreed, [field for field in FIELDS if field not in to_write])
    link = replace(link.with_base(base), state=LinkState.LINKED, key=issue.key, issue_id=issue.id, sending=None)
    _save(tx, link, changed)  # first, so that the ledger sees nothing to send back
    incoming.commit(tx, link.tracker, todo, changed, issue, outcomes)
    return to_write


def _merge_issue(run: SyncPass, link: IssueLink) -> None:
    """Fields are written one by one, so that a refused date does not keep the issue open."""
    issue, to_write = read_issue(run, link)
    if issue is None:
        return
    if "title" in to_write and run.state().awaits_consent:  # public_projects asks the approvers
        to_write.remove("title")
    if issue.fields.status is not Status.OPEN:  # a closed issue may be locked, so it is reopened first and closed last
        to_write.sort(key=lambda field: field != "status")
    refusals = []
    for field in to_write:
        try:
            issue = _write_field(run, link.todo, issue, field)
        except RefusedError as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[-1]


def _write_field(run: SyncPass, todo_id: str, issue: Issue, field: SyncedField) -> Issue:
    project = run.state().project
    with run.transaction() as tx:
        if not (link := _link_to(tx, todo_id, issue)):
            return issue
        sent = fields_of(tx, link.tracker, todos.get_one(tx.session, tx.team.name, link.todo))
        sending = copied(link.sending or link.base.ours, sent, [field])
        issue_links.save(tx.session, run.team, replace(link, sending=sending))
    can_hold = field != "due" or project is None or project.has_due_dates
    kept = run.tracker.update(issue, copied(issue.fields, sent, [field]), [field]) if can_hold else issue
    with run.transaction() as tx:
        if link := _link_to(tx, todo_id, issue):
            _note_write(tx, link, field, sent, kept)
    return kept


def _note_write(tx: TeamTransaction, link: IssueLink, field: SyncedField, sent: IssueFields, kept: Issue) -> None:
    """Only the written field counts as agreed. Any other that the reply shows changed is left for the next poll."""
    todo = ledger.set_issue(tx, link.todo, IssueRef(link.key, kept.url, kept.state))
    _save(tx, replace(link.with_base(link.base.updated(Sides(sent, kept.fields), [field])), sending=None), todo)
    if field == "assignee" and sent.assignee and kept.fields.assignee != sent.assignee:
        person = tx.roster.with_tracker_account(sent.assignee)
        name = tx.view.owner(person.id if person else sent.assignee)
        tell(tx, "tracker_not_assigned", todo.id, tracker=link.tracker.title, key=link.key, name=name)


def _note_deletion(tx: TeamTransaction, link: IssueLink) -> None:
    issue_links.save(tx.session, tx.team.name, replace(link.settled(), state=LinkState.DELETED))
    if link.state is LinkState.LINKED:
        todo = todos.get_one(tx.session, tx.team.name, link.todo)
        ledger.set_issue(tx, todo.id, replace(todo.issue or IssueRef(link.key), state="", deleted=True))
        tx.audit(link.tracker.kind, "issue_deleted", todo=todo.number)
        tell(tx, "tracker_deleted", todo.id, tracker=link.tracker.title, key=link.key)


def _save(tx: TeamTransaction, link: IssueLink, todo: Todo) -> None:
    """The link stays pending for as long as the todo holds something that the issue has not been sent."""
    is_behind = fields_of(tx, link.tracker, todo) != link.ours
    issue_links.save(tx.session, tx.team.name, replace(link, pending=True) if is_behind else link.settled())


def _link_to(tx: TeamTransaction, todo_id: str, issue: Issue) -> IssueLink | None:
    """None if somebody has unlinked the todo meanwhile."""
    link = issue_links.get(tx.session, tx.team.name, todo_id)
    return link if link and link.state is LinkState.LINKED and link.issue_id == issue.id else None
