"""`weekloop sync`, for a team that is known only from exports and beside a served one."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.cli.terminal.screen import Screen
from domain.todos import Status
from pipelines.runtime.engine import Engine
from pipelines.tracker import unconfirmed
from storage import workers
from tests.support.sample_team import TOM
from tests.support.trackers.fixtures import KINDS, server_class


def only_on(kind):
    return pytest.mark.parametrize("server", [kind], indirect=True)


def write_config(folder, settings, more=""):
    (path := folder / "team.toml").write_text(
        '[[team]]\nname = "launch"\nreview = "slack:CREVIEW"\n'
        f'[team.tracker]\nkind = "{settings.kind}"\nproject = "{settings.project}"\nurl = "{settings.url}"\n{more}'
    )
    return path


@pytest.fixture(params=KINDS)
def server(request, monkeypatch):
    with server_class(request.param)() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def run(weekloop, server, tmp_path, first_week):
    """Runs a command with the config, after an export with three todos has been approved."""
    account = server.add_member("Tom Becker", "tom-b")
    tom = f'[[person]]\nid = "tom"\naccounts = ["slack:UTOM", "{account}"]\n'
    config = write_config(tmp_path, server.settings, tom)
    assert weekloop("digest", first_week, "--yes", "--config", config).status == 0
    assert server.requests == []
    return lambda *arguments: weekloop(*arguments, "--config", config)


@pytest.fixture
def typing(monkeypatch):
    answers = []
    monkeypatch.setattr(Screen, "interactive", property(lambda _: True, lambda *_: None), raising=False)
    monkeypatch.setattr(Screen, "ask", lambda *_: answers.pop(0))
    return answers


def test_it_previews_then_creates_with_yes_and_then_syncs_both_ways(run, server):
    previewed = run("sync")
    assert (previewed.status, server.issues()) == (0, [])
    assert "3 issues are to be created" in previewed.out
    assert "add --yes" in previewed.out

    created = run("sync", "--yes")
    budget, redirect, screenshots = server.issues()
    assert (created.status, budget.assignee, bool(redirect.assignee)) == (0, None, True)
    assert f"T-2: created {redirect.key} {redirect.url}" in created.out

    server.edit(budget.key, status=Status.DONE)
    server.delete(screenshots.key)
    assert run("ask", "drop T-2").status == 0
    synced = run("sync")
    assert f"T-1: taken from {budget.key}: done" in synced.out
    assert f"T-2: written to {redirect.key}: cancelled" in synced.out
    assert [issue.status for issue in server.issues()] == ["done", "cancelled"]

    assert run("sync", "--yes").status == 0
    assert len(server.issues()) == 2


@only_on("github")
def test_a_public_repository_is_named_before_the_question(run, server, typing):
    server.repository.private = False
    typing += ["n", "y"]

    assert "acme/launch is public" in run("sync").out
    assert server.issues() == []
    assert (run("sync").status, len(server.issues())) == (0, 3)


@only_on("jira")
def test_yes_does_not_answer_for_an_issue_in_doubt_but_a_person_can(run, server, monkeypatch, request):
    monkeypatch.setattr(unconfirmed, "SEARCH_LAG", timedelta())
    server.fail_next("create", "dropped_request")
    for _ in range(2):
        ran = run("sync", "--yes")
        assert (ran.status, len(server.issues())) == (1, 2)
        assert "T-1: it is uncertain" in ran.err

    request.getfixturevalue("typing").extend(["2", "y"])
    assert (run("sync").status, len(server.issues())) == (0, 3)


@only_on("linear")
def test_a_failure_is_named_and_sets_the_exit_status(run, server, monkeypatch):
    server.token_expired = True
    expired = run("sync", "--yes")
    assert (expired.status, "LINEAR_API_KEY" in expired.err) == (1, True)

    server.token_expired = False
    server.fail_next("read", "throttled")
    assert [(ran.status, "pause" in ran.err) for ran in (run("sync"), run("sync"))] == [(1, True)] * 2

    monkeypatch.delenv("LINEAR_API_KEY")
    assert (run("sync").status, run("sync", "--team", "other").status) == (2, 2)


def test_it_needs_a_config_with_a_tracker(weekloop, tmp_path):
    (config := tmp_path / "plain.toml").write_text('[[team]]\nname = "launch"\n')

    assert (weekloop("sync").status, "config" in weekloop("sync").err) == (2, True)
    assert "[team.tracker]" in weekloop("sync", "--config", config).err


@pytest.mark.parametrize("tracker", ["jira"], indirect=True)
def test_beside_the_bot_it_sends_older_todos_but_none_kept_out(weekloop, team, tracker, tmp_path, monkeypatch):
    for name, value in tracker.variables.items():
        monkeypatch.setenv(name, value)
    team.add_todo("From before the tracker", TOM)
    team.add_todo("Kept out", TOM, to_tracker=False)
    team.add_todo("Finished", TOM, status=Status.DONE)
    team.dispatch(("Sent by the bot", TOM, None))
    Engine(team.db).prepare()
    with team.db.write() as session:
        workers.record_heartbeat(session, "serve-1", workers.Role.SERVE, datetime.now(UTC))

    other = weekloop("sync", "--yes", "--config", write_config(tmp_path, tracker.settings, "quotations = true\n"))
    assert (other.status, "Restart it" in other.err) == (2, True)
    assert weekloop("sync", "--yes", "--config", write_config(tmp_path, tracker.settings)).status == 0

    assert [issue.title for issue in tracker.issues()] == ["Sent by the bot", "From before the tracker"]
    assert tracker.issues()[1].assignee == tracker.accounts[TOM]
