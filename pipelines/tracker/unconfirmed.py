"""Looks for an issue whose creation was not confirmed, and asks the approvers when it does not turn up."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from domain.clock import TOLERANCE
from domain.issue_links import UNCONFIRMED, IssueLink, LinkState
from domain.trackers import Issue
from pipelines.cards.issue_questions import uncertain_issue_card
from pipelines.core import alert_posts
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from pipelines.todos import issue_operations, issue_sync
from pipelines.tracker.sync_pass import SyncPass, is_current, tell
from storage import issue_links, todos

SEARCH_LAG = timedelta(minutes=10)  # until then, an issue that cannot be found may well appear
SHORTEST_WAIT, LONGEST_WAIT = timedelta(seconds=5), timedelta(hours=1)  # between two looks
FORGET_AFTER = timedelta(days=7)  # if the todo is closed


def find(run: SyncPass, link: IssueLink) -> bool:
    """Link a todo to the issue that an earlier attempt has made, if the tracker shows one."""
    if link.first_attempted is None:
        return False
    issue = run.tracker.find_created(link.marker, _earliest_creation(run, link.todo, link.first_attempted))
    if issue:
        record(run, link, issue)
    return issue is not None


def _earliest_creation(run: SyncPass, todo_id: str, attempted: datetime) -> datetime:
    """Our clock may have been ahead, so a later search reaches back to the todo's messages, which the chat dated."""
    with run.transaction(write=False) as tx:
        todo = todos.get(tx.session, run.team, todo_id) if abs(tx.now - attempted) >= SEARCH_LAG else None
        said = [todo.raised, *(cited.time for cited in todo.evidence)] if todo else []
        return min(attempted, tx.now, *said) - TOLERANCE


def look_for_all(run: SyncPass) -> None:
    run.for_each(run.links(*UNCONFIRMED), look_for)


def look_for(run: SyncPass, link: IssueLink) -> None:
    """Look once, and if that is in vain, decide when to look again and whether it is time to ask."""
    if find(run, link):
        return
    with run.transaction() as tx:
        if not is_current(tx, link):
            return
        age = abs(tx.now - (link.attempted or tx.now))  # an attempt dated in the future is asked about too
        wait = max(SHORTEST_WAIT, min(age / 4, LONGEST_WAIT))
        missed = replace(link.settled(), retry_at=tx.now + wait)
        if age >= SEARCH_LAG and link.state is LinkState.CREATING:
            missed = replace(missed, state=LinkState.UNCERTAIN)
        if age >= FORGET_AFTER and not _is_open(tx, link):
            missed = replace(link.settled(), state=LinkState.CLOSED_FIRST, question="")
            issue_sync.withdraw_question(tx, link)
        issue_links.save(tx.session, run.team, missed)
        if age < SHORTEST_WAIT and tx.row.first_served:  # sooner than the timer would
            tx.enqueue(Job.SYNC, delay=wait.total_seconds())


def record(run: SyncPass, attempt: IssueLink, issue: Issue, *, is_late: bool = True) -> None:
    """Link a todo to the issue that an attempt has made, unless somebody has decided otherwise meanwhile."""
    with run.transaction() as tx:
        link = issue_links.get(tx.session, run.team, attempt.todo)
        names = {"todo": attempt.todo, "key": issue.key, "tracker": run.settings.title}
        is_awaited = link and link.state in (*UNCONFIRMED, LinkState.TO_CREATE) and link.marker == attempt.marker
        if link and is_awaited and attempt.sending:
            alert_posts.settle(tx, link.question, tx.say("issue_turned_up", **names))
            issue_operations.record_created(tx, link, issue, attempt.sending, is_late=is_late)
        elif link is None or link.key != issue.key:
            tell(tx, "issue_left_over", attempt.todo, key=issue.key, tracker=run.settings.title)


def ask_approvers(run: SyncPass) -> None:
    """Keep a question open for each issue that is in doubt, as long as its todo is open."""
    if run.links(LinkState.UNCERTAIN):
        with run.transaction() as tx:
            for link in issue_links.in_state(tx.session, run.team, LinkState.UNCERTAIN):
                _ask(tx, link)


def _ask(tx: TeamTransaction, link: IssueLink) -> None:
    todo = todos.get(tx.session, tx.team.name, link.todo)
    if todo and todo.is_open:
        question = link.question or f"issue:{link.todo}:{tx.now.isoformat()}"
        alert_posts.keep_asking(tx, question, partial(uncertain_issue_card, tx.view, link.tracker, todo))
    else:
        question = ""
        issue_sync.withdraw_question(tx, link)
    issue_links.save(tx.session, tx.team.name, replace(link, question=question))


def _is_open(tx: TeamTransaction, link: IssueLink) -> bool:
    todo = todos.get(tx.session, tx.team.name, link.todo)
    return todo is not None and todo.is_open
