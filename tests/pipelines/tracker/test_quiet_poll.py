from dataclasses import replace
from datetime import timedelta

import sqlalchemy as sa

from domain.issue_links import IssueLink, LinkState
from domain.todos import IssueRef, Todo, todo_id
from storage import todos
from storage.issue_links import IssueLinkRow
from tests.support.sample_team import LAUNCH
from tests.support.trackers.fixtures import sync
from tests.support.trackers.linked import state

LINKS = 2000


def link_many(team, tracker):
    """Link as many old issues as a pass of look-ups would, without its two thousand requests."""
    today, team.now = team.now, team.now - timedelta(days=30)
    for number in range(LINKS):
        tracker.add_issue(f"Task {number}")
    found = team.app.tracker(team.config).updates(None, team.now).issues
    team.now = today
    numbered = list(enumerate(sorted(found, key=lambda issue: int(issue.fields.title.split()[1])), 1))
    with team.transaction() as tx:
        for number, issue in numbered:
            link = IssueLink(todo_id(number), LinkState.LINKED, tracker.settings, issue.key, issue.id)
            link = replace(link, ours=issue.fields, theirs=issue.fields)
            copies = {"state": link.state, "issue_id": issue.id, "pending": False}
            tx.session.add(IssueLinkRow(team="launch", todo=number, link=link, **copies))
        shown = ((n, issue.fields.title, IssueRef(issue.key, issue.url, issue.state)) for n, issue in numbered)
        todos.save(tx.session, "launch", (Todo(title, LAUNCH, today, todo_id(n), issue=ref) for n, title, ref in shown))
    return len(numbered)


def test_a_poll_of_2000_unchanged_issues_takes_five_requests_at_most_and_writes_no_todo(team, tracker):
    assert link_many(team, tracker) == LINKS
    statements, reached = [], [0]
    sa.event.listen(team.db.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    for _ in range(2):
        before = len(tracker.requests)
        assert sync(team) == []
        assert 1 <= len(tracker.requests) - before <= 5
        reached.append(state(team).rechecked)
    assert (state(team).synced, reached[2] - reached[1] >= 50) == (team.now, True)
    written = {
        words[1] for text in statements if (words := text.replace("INTO ", "").split())[0] in ("UPDATE", "INSERT")
    }
    assert written == {"trackers"}
