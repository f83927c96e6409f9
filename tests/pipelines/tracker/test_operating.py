"""What an operator, and a person who asks to be forgotten, learn about the tracker."""

from types import SimpleNamespace

from structlog.testing import capture_logs

from bot.cli.setup.tracker_checks import tracker_checks
from bot.service.health import _metrics
from pipelines.privacy.person_export import export_person
from pipelines.runtime.status import status
from storage import issue_links
from tests.support.sample_team import ANA, DESIGN, PEOPLE, TOM
from tests.support.trackers.fixtures import only_on, sync


def warnings(team):
    return {check.subject: check.fix for check in tracker_checks(team.app, team.config) if check.fix}


@only_on("github")
def test_an_expired_token_shows_in_status_metrics_and_doctor_until_it_is_replaced(team, tracker, weekloop):
    team.dispatch(("Book the venue", TOM, None))
    tracker.token_expired = True
    sync(team)
    shown = weekloop("status", "--json").json["teams"][0]["tracker"]
    assert (shown["trouble"]["needs_person"], shown["links"]["linked"]) == (True, 1)
    assert shown["trouble"]["cause"] in weekloop("status").out
    assert b'weekloop_tracker_trouble{team="launch"} 1' in _metrics(status(team.app, SimpleNamespace(backlog=dict)))
    assert list(warnings(team)) == [f"launch: {tracker.settings.title} {tracker.settings.project}", "launch: last sync"]

    tracker.token_expired = False
    sync(team, minutes=60)
    assert "Not synced" not in weekloop("status").out


@only_on("github")
def test_a_missing_variable_and_a_creation_in_doubt_are_named(team, tracker, weekloop):
    tracker.fail_next("create", "dropped_request")
    team.dispatch(("Book the venue", TOM, None))
    sync(team, minutes=15)
    assert "An issue may have been created for T-1" in weekloop("status").out
    assert "T-1" in warnings(team)["launch: last sync"]

    team.variables = {}
    team.restart()
    sync(team)
    assert "needs GITHUB_TOKEN" in weekloop("status").out


@only_on("github")
def test_a_refused_issue_is_named_with_its_cause(team, tracker, weekloop):
    team.dispatch(("Book the venue", TOM, None))
    tracker.repository.archived = True
    team.ask(TOM, "done T-1")
    [refused] = weekloop("status", "--json").json["teams"][0]["tracker"]["refused"]
    assert f"T-1 was refused. {refused['error']}" in weekloop("status").out
    assert "archived" in refused["error"]


@only_on("github")
def test_todos_held_back_from_a_project_that_has_become_public_are_named(team, tracker, weekloop):
    tracker.repository.private = False
    team.dispatch(("Book the venue", TOM, None))
    assert "a yes is needed for T-1" in weekloop("status").out


def test_the_bot_starts_without_the_trackers_token_and_says_so(telegram_stage, monkeypatch):
    monkeypatch.delenv("LINEAR_API_KEY", raising=False)
    tracker = {"kind": "linear", "project": "ENG", "url": telegram_stage.env["WEEKLOOP_TELEGRAM_API_URL"]}
    telegram_stage.team |= {f"tracker.{key}": value for key, value in tracker.items()}
    with capture_logs() as log:
        telegram_stage.start()
    [warning] = (line for line in log if line["event"] == "not_syncing")
    assert "LINEAR_API_KEY" in warning["reason"]


@only_on("github")
def test_doctor_sends_nothing_during_a_pause(team, tracker):
    tracker.fail_next("read", "throttled")
    sync(team)
    before = len(tracker.requests)
    assert "pause" in warnings(team)["launch: GitHub acme/launch"]
    assert len(tracker.requests) == before


@only_on("github")
def test_an_erasure_names_the_issues_that_the_chat_may_see_and_leaves_the_sync_working(team, tracker):
    team.dispatch(("Book the venue", TOM, None))
    team.dispatch(("Draw the logo", TOM, None), chat=DESIGN)
    team.dispatch(("Order the cake", TOM, None))
    here, elsewhere, deleted = (issue.key for issue in tracker.issues())
    tracker.delete(deleted)
    sync(team, minutes=60)
    held = export_person(team.app, PEOPLE[2])["teams"]["launch"]
    assert [issue["key"] for issue in held["issues"]] == [here, elsewhere]
    assert [profile["account"] for profile in held["tracker_profiles"]] == [tracker.accounts[TOM]]

    card = team.ask(TOM, "forget me")
    asked = card.text
    team.press(card, "Erase my messages", TOM)
    for text in (asked, card.text):
        assert ("2 issues" in text, here in text, elsewhere in text) == (True, True, False)
    assert "I have erased" in card.text

    sync(team, minutes=7 * 60)  # the members have been read again
    assert export_person(team.app, PEOPLE[2])["teams"]["launch"]["tracker_profiles"] == []
    assert team.read(issue_links.get, "launch", "T-3").theirs.assignee is None
    assert [issue.assignee for issue in tracker.issues()] == [tracker.accounts[TOM]] * 2
    assert [team.todo(todo).owner for todo in ("T-1", "T-2")] == [TOM] * 2


@only_on("github")
def test_an_erasure_counts_an_issue_that_an_approver_has_seen_and_no_search_has_found(team, tracker):
    tracker.search_lags = True
    tracker.fail_next("create", "lost_reply")
    team.dispatch(("Book the venue", TOM, None))
    [question] = sync(team, minutes=11)
    team.press(question, "It is there", ANA)

    assert "1 issue" in team.ask(TOM, "forget me").text


@only_on("github")
def test_the_terminal_lists_the_issues_before_it_erases(team, tracker, weekloop):
    team.dispatch(("Book the venue", TOM, None))
    [issue], preview = tracker.issues(), weekloop("erase", "Tom Becker")
    assert (preview.status, issue.url in preview.out) == (2, True)
