"""Links todos to the existing issues that people have named. Linking writes nothing to an issue."""

from dataclasses import replace

from domain.cards import Block, Card
from domain.issue_links import IssueLink, LinkState
from domain.issue_merge import Sides, first_base
from domain.todos import Status, Todo
from domain.trackers import Issue
from pipelines.cards.issues import issue_line
from pipelines.cards.view import notice, plain
from pipelines.core import outbox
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
        todo = todos.get_one(tx.session, run.team, link.todo)
        other = issue and issue_links.by_issue(tx.session, run.team, [issue.id]).get(issue.id)
        if issue and not other:
            _link(tx, replace(link, reply=""), todo, issue)
        else:  # with two todos on one issue, closing either would close the other
            issue_operations.unlink(tx, link.tracker, todo, link.tracker.kind)
        if reply := outbox.posted(tx, link.reply):
            outbox.redraw(tx, reply, look_up_outcome(tx, link, is_taken=bool(other)))
        if reply and reply.address.chat == tx.team.review:
            return
        if other:
            tell(tx, "tracker_already_linked", todo.id, key=link.key, other=other.todo)
        elif issue is None:
            tell(tx, "tracker_no_such_issue", todo.id, key=link.key, tracker=link.tracker.title)


def look_up_outcome(tx: TeamTransaction, asked: IssueLink, *, is_taken: bool = False) -> Card:
    """What became of a request to link. It names no other todo, since any chat may have asked."""
    todo = todos.get_one(tx.session, tx.team.name, asked.todo)
    if todo.issue:
        return Card((Block((plain(tx.say("now_linked", todo=todo.id)), issue_line(tx.view, todo))),))
    key = "issue_taken" if is_taken else "tracker_no_such_issue"
    return notice(tx.say(key, todo=todo.id, key=asked.key, tracker=asked.tracker.title))


def _link(tx: TeamTransaction, link: IssueLink, todo: Todo, issue: Issue) -> None:
    """What has happened to the todo since the link was asked for is a change like any other."""
    asked = link.ours or issue_sync.fields_of(tx, link.tracker, todo)
    merging.take_changes(tx, link.with_base(first_base(Sides(asked, issue.fields))), issue)
    if todo.is_open and asked.status is Status.OPEN and issue.fields.status is not Status.OPEN:
        tell(tx, "tracker_already_closed", todo.id, key=issue.key, tracker=link.tracker.title)
