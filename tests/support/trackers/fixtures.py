"""The `tracker` fixture: each local tracker in turn, with the `team` harness connected to it by the real adapter.

    def test_an_approved_todo_gets_an_issue(team, tracker):
        team.dispatch(("Book the venue", TOM, None))
        assert [issue.assignee for issue in tracker.issues()] == [tracker.accounts[TOM]]

Ana and Tom have accounts there, in `tracker.accounts`, and the team's other people have none. One pass has run, so the
project is known. A change to the ledger is synced at once, and one in the tracker by `sync(team)`.
"""

from dataclasses import replace
from importlib import import_module

import pytest

from domain.trackers import TRACKER_TITLES
from pipelines.tracker import syncing
from tests.support.sample_team import ANA, TOM
from tests.support.settings import as_settings
from tests.support.trackers.server import TrackerServer

KINDS = ["linear", "github", "jira"]


def server_class(kind):
    return getattr(import_module(f"tests.support.trackers.{kind}"), f"{TRACKER_TITLES[kind]}Server")


def only_on(kind):
    """Run a test on one tracker: it is about that one, or about rules that no adapter touches."""
    return pytest.mark.parametrize("tracker", [kind], indirect=True)


@pytest.fixture(params=KINDS)
def tracker(request, team):
    with server_class(request.param)(lambda: team.now) as server:
        connect(team, server)
        yield server


def connect(team, server: TrackerServer):
    server.accounts = {
        ANA: server.add_member("Ana Ruiz", "ana-r", "ana@example.com"),
        TOM: server.add_member("Tom Becker", "tom-b", "tom@example.com"),
    }
    team.variables = as_settings(server.variables)
    team.restart()
    theirs = {person: (account,) for person, account in server.accounts.items()}
    people = (replace(person, tracker_accounts=theirs.get(person.id, ())) for person in team.config.people)
    team.configure(tracker=server.settings, people=tuple(people))
    sync(team, minutes=0)


def sync(team, minutes=1):
    """Let time pass, and run the timer that polls the tracker. Return the new posts."""
    before = len(team.posts)
    team.wait(minutes=minutes)
    syncing.tick(team.app)
    team.run_jobs()
    return team.posts[before:]
