"""Finding changes, deletions and moves."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from domain.todos import Status
from tests.support.trackers import github_lists
from tests.support.trackers.adapters import connect


def titles(updates):
    return sorted(issue.fields.title for issue in updates.issues)


def add_issues(server, clock, count):
    keys = [server.add_issue(f"Task {number}").key for number in range(count)]
    clock.advance(timedelta(hours=1))
    return keys


def test_pull_requests_are_no_issues_in_a_list_or_by_number(server, github, clock):
    pull_request = server.add_issue("Fix the typo", is_pull_request=True).key
    server.add_issue("Book the venue", status=Status.DONE)
    assert titles(github.updates(None, clock())) == ["Book the venue"]
    assert github.look_up(pull_request) is None
    assert github.look_up("#2") == github.look_up("GH-2") == github.look_up("Acme/Launch#2") is not None


def test_a_change_within_the_second_of_the_last_poll_is_found(server, github, clock):
    key = server.add_issue("Book the venue").key
    cursor = github.updates(None, clock()).cursor
    server.edit(key, title="Book a hall")
    assert titles(github.updates(cursor, clock())) == ["Book a hall"]


def test_an_issue_that_the_list_shows_late_is_found(server, github, clock):
    key = add_issues(server, clock, 1)[0]
    server.search_lags = True
    server.add_issue("Late")
    clock.advance(timedelta(minutes=5))
    server.edit(key, title="Prompt")
    first = github.updates(None, clock())
    server.search_lags = False
    assert (titles(first), titles(github.updates(first.cursor, clock()))) == (["Prompt"], ["Late", "Prompt"])


def test_a_lagging_list_does_not_undo_a_write(server, github, clock):
    start, keys = clock(), add_issues(server, clock, 2)
    server.edits_lag = True
    issue = github.get(keys[0])
    github.update(issue, replace(issue.fields, status=Status.DONE), ["status"])
    assert titles(github.updates(None, start)) == ["Task 1"]
    assert github.recheck(keys)[keys[0]].fields.status is Status.DONE


def test_an_edit_between_two_pages_hides_no_issue(server, github, clock, monkeypatch):
    start, keys, answer = clock(), add_issues(server, clock, 105), server.answer

    def answer_after_an_edit(request):
        if "after" in request.query:
            server.edit(keys[0], title="Edited")
        return answer(request)

    monkeypatch.setattr(server, "answer", answer_after_an_edit)
    first = github.updates(None, start)
    assert sorted(issue.key for issue in first.issues) == sorted(keys[1:])
    assert "Edited" in titles(github.updates(first.cursor, start))


def test_a_quiet_repository_takes_one_request_however_much_changed_before(server, clock):
    start = clock()
    add_issues(server, clock, 101)
    with connect(server) as github:
        cursor = github.updates(None, start).cursor
    server.requests.clear()
    with connect(server) as github:
        quiet = github.updates(cursor, start)
    assert (quiet.issues, quiet.cursor, len(server.requests)) == ([], cursor, 1)


def test_a_recheck_tells_deleted_and_moved_issues_from_those_not_listed_yet(server, github, clock):
    kept, deleted, moved = add_issues(server, clock, 3)
    server.delete(deleted)
    new_key = server.move(moved)
    server.search_lags = True
    late = server.add_issue("Late").key
    found = {id_: issue and issue.key for id_, issue in github.recheck([kept, deleted, moved, late]).items()}
    assert found == {kept: kept, deleted: None, moved: new_key, late: late}


def test_an_issue_that_was_moved_out_of_sight_counts_as_deleted(server, github):
    key = server.add_issue("Book the venue").key
    server.move(key)
    server.other_repository.is_visible = False
    assert github.get(key) is None


def test_an_issue_beyond_the_pages_that_github_numbers_is_rechecked_alone(server, github, clock, monkeypatch):
    monkeypatch.setattr(github_lists, "MAX_OFFSET", 100)
    keys = add_issues(server, clock, 250)[125:]
    server.delete(keys[0])
    assert github.recheck(keys)[keys[0]] is None


@pytest.mark.parametrize("remembers", [True, False], ids=["serve", "sync"])
def test_rechecks_cover_a_page_each_although_the_numbers_have_gaps(server, github, clock, remembers):
    keys = add_issues(server, clock, 500)
    waiting, rounds, gone = sorted(random.Random(1).sample(keys, 350), key=keys.index), 0, []
    for key in ({*keys} - {*waiting}) | {deleted := waiting[120]}:
        server.delete(key)
    while waiting:
        with connect(server) as new:
            found = (github if remembers else new).recheck(waiting)
        assert waiting[0] in found
        waiting, rounds = [key for key in waiting if key not in found], rounds + 1
        gone += [key for key, issue in found.items() if issue is None]
    assert gone == [deleted]
    assert rounds <= 5
    assert len(server.requests) <= (2 if remembers else 3) * rounds
