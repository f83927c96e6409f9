"""Links todos to the existing issues that people have named. Linking writes nothing to an issue."""

from domain.issue_links import IssueLink, LinkState
from domain.issue_merge import Sides, first_base
from domain.todos import Status, Todo
from domain.trackers import Issue
from pipelines.core.app import TeamTransaction
from pipelines.todos import issue_operations, issue_sync
from pipelines.tracker import merging
from pipelines.tracker.sync_pass import SyncPass, is_current, tell
from storage import issue_links, todos


def look_up_issues(run: SyncPass) -> None:
    run.for_each(run.links(LinkState.TO_LOOK_UP), _look_up)


def _look_up(run: SyncPass, link: IssueLink) -> None:
    issue = run.tracker.look_up(link.key)
    with run.transaction() as tx:
        if not is_current(tx, link):
            return
        todo = todos.by_id(tx.session, run.team, [link.todo])[link.todo]
        other = issue and issue_links.by_issue(tx.session, run.team, [issue.id]).get(issue.id)
        if issue and not other:
            _link(tx, link, todo, issue)
            return
        issue_operations.unlink(tx, link.tracker, todo, link.tracker.kind)
        if other:  # closing either todo would close the other
            tell(tx, "tracker_already_linked", todo.id, key=link.key, other=other.todo)
        else:
            tell(tx, "tracker_no_such_issue", todo.id, key=link.key, tracker=link.tracker.title)


def _link(tx: TeamTransaction, link: IssueLink, todo: Todo, issue: Issue) -> None:
    """What has happened to the todo since the link was asked for is a change like any other."""
    asked = link.ours or issue_sync.fields_of(tx, link.tracker, todo)
    merging.take_changes(tx, link.with_base(first_base(Sides(asked, issue.fields))), issue)
    if todo.is_open and asked.status is Status.OPEN and issue.fields.status is not Status.OPEN:
        tell(tx, "tracker_already_closed", todo.id, key=issue.key, tracker=link.tracker.title)
