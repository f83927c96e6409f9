from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.bot.trackers.jira.samples import a_minute_ago, new_issue


def titles(updates):
    return sorted(issue.fields.title for issue in updates.issues)


def test_the_accounts_time_zone_does_not_shift_a_poll(server, jira):
    now = datetime.now(UTC)
    server.clock = lambda: now - timedelta(hours=3)
    server.add_issue("Old")
    server.clock = lambda: now
    server.add_issue("New")
    updates = jira.updates(None, a_minute_ago())
    assert titles(updates) == ["New"]
    assert int(updates.cursor) == pytest.approx(now.timestamp() * 1000, abs=5)


@pytest.mark.parametrize("repeats_page_token", [False, True])
def test_short_pages_are_followed_and_a_repeated_token_ends_them(server, jira, repeats_page_token):
    server.search_page_size, server.repeats_page_token = 2, repeats_page_token
    for title in "abcde":
        server.add_issue(title)
    assert titles(jira.updates(None, a_minute_ago())) == list("abcde")


def test_a_lagging_search_does_not_bring_back_what_we_overwrote(server, jira):
    issue = jira.create(new_issue("Before"))
    server.search_lags = True
    jira.update(issue, replace(issue.fields, title="After"), ["title"])
    assert titles(jira.updates(None, a_minute_ago())) == ["After"]


def test_an_issue_that_is_indexed_after_a_newer_one_is_not_missed(server, jira):
    late = server.find(server.add_issue("Late").key)
    server.add_issue("Newer")
    del server.stored[late.id]
    cursor = jira.updates(None, a_minute_ago()).cursor
    server.stored[late.id] = late
    assert "Late" in titles(jira.updates(cursor, a_minute_ago()))


def test_a_moved_issue_keeps_its_id_and_answers_to_its_old_key(server, jira):
    issue = jira.create(new_issue())
    moved = replace(issue, key=server.move(issue.key), url=f"{server.address}/browse/OPS-1")
    assert jira.get(issue.id) == jira.look_up("eng-1") == jira.recheck([issue.id])[issue.id] == moved


def test_an_issue_that_a_bulk_fetch_omits_is_deleted_unless_it_is_listed_as_an_error(server, jira):
    kept, deleted, unloadable = (jira.create(new_issue()) for _ in range(3))
    server.delete(deleted.key)
    server.unloadable.add(unloadable.key)
    assert jira.recheck([kept.id, deleted.id, unloadable.id]) == {kept.id: kept, deleted.id: None}


@pytest.mark.parametrize("key", ["acme/launch#26", "10000", "ENG-1/../../myself", ""])
def test_what_is_no_key_is_not_looked_up(server, jira, key):
    assert jira.look_up(key) is None
    assert server.requests == []


def test_an_idle_poll_takes_four_requests_even_just_after_2000_edits_and_a_restart(server, connect):
    ids = [server.new_issue("ENG", summary="Paint").id for _ in range(2000)]
    first = connect().updates(None, a_minute_ago())
    assert len(first.issues) == 2000
    server.requests.clear()
    jira = connect()
    assert jira.updates(first.cursor, a_minute_ago()).cursor == first.cursor
    assert list(jira.recheck(ids)) == ids[:100]
    assert len(server.requests) == 4
