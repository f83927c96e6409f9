"""Creates the issues that an approver has agreed to, each once.

The attempt is committed before the request is sent. So a link found in `creating` is one whose request was cut short,
by a crash, a lost reply or a server error. It is sent again only to a tracker that ignores a repeat.
"""

from dataclasses import replace

from domain.clock import is_recent
from domain.errors import PlatformError, UnconfirmedError
from domain.issue_links import UNCONFIRMED, IssueLink, LinkState
from domain.trackers import NewIssue
from pipelines.core.app import TeamTransaction
from pipelines.todos import issue_sync
from pipelines.tracker import public_projects, unconfirmed
from pipelines.tracker.issue_content import new_issue
from pipelines.tracker.sync_pass import SyncPass, is_current
from storage import issue_links, todos

MOST_IN_DOUBT = 3  # at a time, so that a failing tracker does not bring a question about every todo


def create_issues(run: SyncPass) -> None:
    """The stage that settles earlier attempts, and then makes the new ones."""
    unsure = list(filter(run.is_due, run.links(*UNCONFIRMED)))
    waiting = list(filter(run.is_due, run.links(LinkState.TO_CREATE)))
    repeatable = unsure if run.tracker.creates_once else []
    may_send = run.may_create and public_projects.may_send(run, has_new_issues=bool(waiting or repeatable))
    run.for_each(unsure, _repeat if may_send and repeatable else unconfirmed.look_for)
    run.for_each(waiting if may_send else (), _create)
    unconfirmed.ask_approvers(run)


def _create(run: SyncPass, link: IssueLink) -> None:
    if unconfirmed.find(run, link):  # whoever has asked for another try may be mistaken
        return
    if (claimed := _claim(run, link)) is None:
        return
    attempt, issue = claimed
    try:
        created = run.tracker.create(issue)
    except UnconfirmedError:
        if run.tracker.creates_once:
            _repeat(run, attempt)
        else:
            unconfirmed.look_for(run, attempt)
    except PlatformError:
        _unclaim(run, attempt, link)
        raise
    else:
        unconfirmed.record(run, attempt, created, is_late=False)


def _claim(run: SyncPass, link: IssueLink) -> tuple[IssueLink, NewIssue] | None:
    """Commit the attempt, with the todo as it is now. None if the issue is not to be created now."""
    with run.transaction() as tx:
        todo = todos.get_one(tx.session, run.team, link.todo)
        if not is_current(tx, link) or _count_in_doubt(tx) >= MOST_IN_DOUBT:
            return None
        if not todo.is_open:
            issue_links.save(tx.session, run.team, replace(link.settled(), state=LinkState.CLOSED_FIRST))
            return None
        # Whichever attempt turns out to have made the issue, these are the fields that it was made from.
        fields = link.sending or issue_sync.fields_of(tx, run.settings, todo)
        attempt = replace(link.settled(), state=LinkState.CREATING, sending=fields, attempted=tx.now)
        attempt = replace(attempt, first_attempted=link.first_attempted or tx.now)
        issue_links.save(tx.session, run.team, attempt)
        return attempt, new_issue(tx, link, todo, fields)


def _count_in_doubt(tx: TeamTransaction) -> int:
    attempts = (link.attempted for link in issue_links.in_state(tx.session, tx.team.name, LinkState.CREATING))
    return sum(is_recent(attempted, tx.now, unconfirmed.SEARCH_LAG) for attempted in attempts if attempted)


def _unclaim(run: SyncPass, attempt: IssueLink, before: IssueLink) -> None:
    """Take back an attempt that certainly had no effect."""
    with run.transaction() as tx:
        if is_current(tx, attempt):
            issue_links.save(tx.session, run.team, before)


def _repeat(run: SyncPass, link: IssueLink) -> None:
    """Send a request again, to a tracker that then creates the issue only if it has not done so yet."""
    with run.transaction(write=False) as tx:
        todo = todos.get_one(tx.session, run.team, link.todo)
        is_wanted = is_current(tx, link) and todo.is_open and link.state is not LinkState.UNSEEN
        issue = new_issue(tx, link, todo, link.sending) if is_wanted and link.sending else None
    try:
        created = issue and run.tracker.create(issue)
    except UnconfirmedError:
        created = None
    if created:
        unconfirmed.record(run, link, created)
    else:
        unconfirmed.look_for(run, link)
