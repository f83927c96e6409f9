"""Access, refusals, throttling and redirects."""

from datetime import timedelta

import httpx
import pytest

from bot.trackers.github import api
from domain.errors import RefusedError, ThrottledError, TokenError, UnconfirmedError, UnreachableError
from domain.trackers import IssueFields, Member, NewIssue, Project
from tests.support.trackers.adapters import connect
from tests.support.trackers.github import GitHubServer
from tests.support.trackers.server import Reply

NEW = NewIssue("7d1f0c52-0b5e-4c53-9d0e-3f6a1b2c4d5e", IssueFields("Book the venue"))


def test_projects_say_whether_they_are_public_and_leave_out_those_without_issues(server, github):
    server.repository.private, server.other_repository.has_issues = False, False
    assert github.projects() == [github.project()] == [Project("acme/launch", "acme/launch", is_public=True)]


def test_members_have_their_profiles_names_which_are_read_once(server, github):
    assert github.members()[::2] == [Member("github:ana-r", "Ana Ruiz", "Ana-R"), Member("github:cy", "cy", "cy")]
    server.requests.clear()
    github.members()
    assert len(server.requests) == 1


def test_enterprise_server_is_reached_under_its_path(server):
    server.prefix = "/api/v3"
    server.rename("acme/liftoff")
    with connect(server) as github:
        assert github.create(NEW).key == "acme/liftoff#1"


def test_an_expired_token_is_named_and_not_shown(server, github):
    server.token_expired = True
    with pytest.raises(TokenError, match="GITHUB_TOKEN") as error:
        github.project()
    assert server.variables["GITHUB_TOKEN"] not in str(error.value)


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [
        ("has_issues", False, "Issues are turned off in acme/launch"),
        ("archived", True, "archived"),
        ("can_write_issues", False, "Read and write"),
        ("is_visible", False, "has access to it"),
    ],
)
def test_a_refused_creation_names_its_cause(server, github, setting, value, advice):
    setattr(server.repository, setting, value)
    with pytest.raises(RefusedError, match=advice):
        github.create(NEW)


@pytest.mark.parametrize("setting", ["is_visible", "has_issues"])
def test_losing_the_repository_or_its_issues_is_not_taken_for_a_deletion(server, github, setting):
    key = server.add_issue("Book the venue").key
    setattr(server.repository, setting, False)
    with pytest.raises(RefusedError):
        github.recheck([key])


@pytest.mark.parametrize("kind", ["retry-after", "quota", "message"])
def test_each_kind_of_throttling_gives_its_pause(server, github, clock, kind):
    server.throttles_by = kind
    server.paused_until = clock() + timedelta(seconds=(seconds := 60 if kind == "message" else 900))
    with pytest.raises(ThrottledError) as throttled:
        github.create(NEW)
    server.violations.remove("POST /repos/acme/launch/issues came during a pause")
    assert (throttled.value.seconds, server.issues()) == (seconds, [])


def test_writes_are_a_second_apart_and_reads_do_not_wait(server, github, clock, monkeypatch):
    monkeypatch.setattr(api, "monotonic", lambda: clock().timestamp())
    monkeypatch.setattr(api, "sleep", lambda seconds: clock.advance(timedelta(seconds=seconds)))
    server.checks_pace, start = True, clock()
    for _ in range(3):
        github.get(github.create(NEW).id)
    assert clock() - start == timedelta(seconds=2)


def test_after_a_rename_writes_keep_their_method_and_issues_get_their_new_keys(server, github):
    old = [github.create(NEW).id for _ in range(2)]
    server.rename("Acme/Liftoff")
    assert github.create(NEW).key == "Acme/Liftoff#3"
    assert [github.recheck(old)[id_].id for id_ in old] == ["acme/liftoff#1", "acme/liftoff#2"]
    assert len(server.issues()) == 3


def test_the_token_never_follows_a_link_or_a_redirect_to_another_server(server, github, clock):
    keys = [server.add_issue("Book the venue").key for _ in range(102)]
    server.move(keys[0])
    with GitHubServer() as other:
        server.links_to = other.address
        with pytest.raises(RefusedError, match="another server"):
            github.updates(None, clock())
        with pytest.raises(RefusedError, match="another server"):
            github.get(keys[0])
        server.rename("acme/liftoff")
        with pytest.raises(RefusedError, match="another server"):
            github.create(NEW)
        assert other.requests == []


@pytest.mark.parametrize("key", ["acme/..#1", "../../user#1", "acme/launch#1?state=all", "acme/launch#", "ENG-1"])
def test_a_malformed_key_sends_no_request(server, github, key):
    assert (github.look_up(key), server.requests) == (None, [])


@pytest.mark.parametrize(
    "reply", [Reply(201, {"ok": True}), Reply(302, None, {"Location": "/done"})], ids=["201", "302"]
)
def test_a_creation_whose_reply_is_not_githubs_is_unconfirmed_and_not_repeated(server, github, monkeypatch, reply):
    monkeypatch.setattr(server, "answer", lambda request: reply)
    with pytest.raises(UnconfirmedError):
        github.create(NEW)
    assert len(server.requests) == 1


@pytest.mark.parametrize("reply", [Reply(200, [], {"Link": '</a>; rel="next"'}), Reply(301, None, {"Location": "/a"})])
def test_pages_or_redirects_that_go_in_a_circle_end(server, github, monkeypatch, reply):
    monkeypatch.setattr(server, "answer", lambda request: reply)
    with pytest.raises(UnreachableError):
        github.projects()


def test_an_invalid_field_is_named(github):
    with pytest.raises(RefusedError, match=r"Validation Failed \(title\)"):
        github.create(NewIssue(NEW.marker, IssueFields(" ")))


def test_the_server_objects_to_a_missing_header_and_to_what_the_schema_forbids(server, outside_data):
    headers = {"Authorization": f"Bearer {server.variables['GITHUB_TOKEN']}", "X-GitHub-Api-Version": api.API_VERSION}
    with httpx.Client(base_url=f"{server.address}/repos/acme/launch", headers=headers) as client:
        assert client.get("issues", headers={"User-Agent": ""}).status_code == 403
        assert client.get("issues", headers={"X-GitHub-Api-Version": "2001-01-01"}).status_code == 400
        client.get("issues", params={"state": "any"})
        client.post("issues", json={"title": "Book the venue", "labels": "urgent", "due": "2026-03-12"})
    expected = ("User-Agent", "API version", "'any' is not one of", "unknown field due", "not of type 'array'")
    assert all(words in violation for words, violation in zip(expected, server.violations, strict=True))
    server.violations.clear()
