"""Linear's keys, errors and rate limits."""

import re

import httpx
import pytest

from bot.trackers.linear.spec import LINEAR
from domain.errors import RefusedError, ThrottledError, TokenError, UnconfirmedError, UnreachableError
from domain.trackers import IssueFields
from tests.support.trackers.adapters import START, connect, new_issue
from tests.support.trackers.linear import API_KEY
from tests.support.trackers.linear_graphql import LinearError
from tests.support.trackers.server import Reply


def failure(code, kind, message="It went wrong", **body):
    return {"errors": [LinearError(message, code, kind).formatted], **body}


def limit(name, remaining, seconds):
    reset = int((START.timestamp() + seconds) * 1000)
    return {f"X-RateLimit-{name}-Remaining": remaining, f"X-RateLimit-{name}-Reset": reset}


@pytest.mark.parametrize(("key", "header"), [(f"{API_KEY}\n", API_KEY), ("lin_oauth_abc", "Bearer lin_oauth_abc")])
def test_only_an_oauth_token_is_sent_with_bearer(server, key, header):
    server.authorization = header
    with connect(server, {"LINEAR_API_KEY": key}) as linear:
        assert linear.project().name == "Engineering"
    assert re.fullmatch(LINEAR.secret_pattern, key.strip())


@pytest.mark.parametrize("key", ["lin_api_wrong", f"Bearer {API_KEY}", "lin_api_密钥"])
def test_a_bad_key_names_its_variable(server, key):
    with pytest.raises(TokenError, match="LINEAR_API_KEY"), connect(server, {"LINEAR_API_KEY": key}) as linear:
        linear.project()


def test_the_address_may_leave_out_its_path_but_not_have_another(server):
    with connect(server, url=f"{server.address}/") as linear:
        assert linear.project().key == "ENG"
    with connect(server, url=f"{server.address}/acme") as linear, pytest.raises(UnreachableError, match="`url`"):
        linear.project()


def test_a_key_that_may_only_read_is_told_what_it_needs(server, linear):
    server.read_only = True
    with pytest.raises(RefusedError, match="Read and Write"):
        linear.create(new_issue())
    assert server.issues() == []


@pytest.mark.parametrize(
    ("reply", "on_reading", "on_writing"),
    [
        (Reply(400, failure("AUTHENTICATION_ERROR", "authentication error")), TokenError, TokenError),
        (Reply(200, failure("USAGE_LIMIT_EXCEEDED", "usage limit exceeded")), RefusedError, RefusedError),
        (Reply(200, failure("INVALID_INPUT", "invalid input")), RefusedError, RefusedError),
        (Reply(200, failure("INTERNAL", "internal error", data={"issue": None})), UnreachableError, UnconfirmedError),
        (Reply(200, {"errors": [{"message": "No details"}]}), UnreachableError, UnconfirmedError),
        (Reply(200, []), UnreachableError, UnconfirmedError),
        (Reply(302, headers={"Location": "/login"}), UnreachableError, UnreachableError),
    ],
)
def test_an_error_is_known_by_its_body_whatever_the_status(server, linear, reply, on_reading, on_writing):
    issue = linear.create(new_issue())
    server.answer = lambda request: reply
    with pytest.raises(on_reading):
        linear.get(issue.id)
    with pytest.raises(on_writing):
        linear.update(issue, IssueFields("Send the plan"), ["title"])


def test_an_error_repeats_linears_reason_without_the_key(server, linear):
    server.answer = lambda request: Reply(200, failure("FORBIDDEN", "forbidden", f"No access\nfor {API_KEY}"))
    with pytest.raises(RefusedError, match="Linear said: No access for …"):
        linear.project()


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (400, limit("Requests", 0, 90.5) | limit("Complexity", 5000, 3000), 90.5),
        (400, limit("Requests", 0, 90) | limit("Complexity", 0, 600), 600),
        (400, limit("Requests", 9, 90) | limit("Complexity", 12, 600), 600),
        (400, limit("Requests", 0, -5), 1),
        (400, limit("Requests", 0, 86_400), 3600),
        (400, {}, 60),
        (429, {"Retry-After": 7}, 7),
    ],
)
def test_a_pause_lasts_until_the_spent_limit_is_renewed_by_linears_clock(server, linear, status, headers, seconds):
    server.answer = lambda request: Reply(status, failure("RATELIMITED", "ratelimited"), headers)
    with pytest.raises(ThrottledError) as raised:
        linear.project()
    assert raised.value.seconds == seconds


def test_a_list_that_repeats_its_page_is_given_up(server, linear):
    page = {"nodes": [], "pageInfo": {"hasNextPage": True, "endCursor": "same"}}
    server.answer = lambda request: Reply(200, {"data": {"page": page}})
    with pytest.raises(UnreachableError, match="same page"):
        linear.projects()


def test_the_server_refuses_what_linear_refuses(server):
    with httpx.Client(headers={"Authorization": API_KEY}) as client:
        too_many, unknown = (
            client.post(server.settings.url, json={"query": query})
            for query in ("{ teams(first: 251) { nodes { id } } }", "{ teams { nodes { colour } } }")
        )
    assert (too_many.status_code, too_many.json()["errors"][0]["extensions"]["code"]) == (200, "INVALID_INPUT")
    assert unknown.status_code == 400
    assert "colour" in server.violations.pop()
