"""From words in chat or at the terminal to the tracker, and back."""

import pytest

from domain.todos import Status
from tests.support.sample_team import ANA, REVIEW, TOM
from tests.support.trackers.fixtures import server_class


def test_a_promise_that_names_an_issue_closes_that_issue_and_creates_none(team, tracker):
    nearby, issue = tracker.add_issue("Old bug"), tracker.add_issue("Login crashes")
    team.say(TOM, f"I'll fix the login crash by Friday: {issue.url} . BTW {nearby.key} is back")
    team.press(team.digest(), "Approve all", ANA)
    assert f"{issue.key} · {team.todo('T-1').issue.state}" in team.posts[-1].text
    team.ask(TOM, "done T-1")
    assert [each.status for each in tracker.issues()] == [Status.OPEN, Status.DONE]


def test_the_answer_to_link_comes_to_say_what_was_found(team, tracker):
    key = tracker.add_issue("Login crashes").key
    team.add_todo("Fix the login", TOM)
    assert f"I see no issue {key}9 in" in team.ask(ANA, f"link T-1 {key}9", chat=REVIEW).text
    assert sum("I see no issue" in post.text for post in team.posts) == 1
    assert team.ask(ANA, f"把 T-1 绑定到 {key}").text.startswith(f"T-1 is now linked to this issue:\n{key} · ")
    assert f"issue linked by Ana Ruiz · {key}\n" in team.ask(TOM, "why T-1").text
    team.ask(TOM, "unlink T-1")
    team.ask(TOM, "done T-1")
    assert [each.status for each in tracker.issues()] == [Status.OPEN]


@pytest.fixture
def github(tmp_path, monkeypatch):
    with server_class("github")() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        server.config = tmp_path / "teams.toml"
        server.config.write_text(
            '[[team]]\nname = "launch"\nwatch = ["slack:CLAUNCH"]\napprovers = ["slack:UANA"]\n'
            f'[team.tracker]\nkind = "github"\nproject = "{server.settings.project}"\nurl = "{server.settings.url}"\n'
        )
        yield server


def test_link_at_the_terminal_says_what_was_found(weekloop, github, first_week):
    issue, config = github.add_issue("Signup redirects"), ["--config", github.config]
    weekloop("digest", first_week, "--yes", "--team", "launch")  # before the config named a tracker
    assert "I see no issue" in weekloop("ask", "link T-2 #9", *config).out
    assert "T-2 is now linked" in weekloop("ask", f"link T-2 {issue.url}", *config).out
    listed = weekloop("todos", "--format", "json").todos("issue")
    assert listed == [(None,), ({"key": issue.key, "url": issue.url},), (None,)]
    assert "Unlinked" in weekloop("ask", "unlink T-2", *config).out
    github.token_expired = True
    assert "the next sync looks up" in weekloop("ask", "link T-2 #1", *config).out
