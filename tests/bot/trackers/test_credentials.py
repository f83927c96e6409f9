"""Where a tracker's token must not turn up. No request here leaves the process."""

import re
from base64 import b64encode

import httpx
import pytest

from agent.perception.masking import masked
from bot.service.logs import SECRET_PATTERN
from bot.trackers.http import TrackerHttp
from bot.trackers.registry import TRACKERS
from config.settings import Settings
from config.values import read_tracker_url
from domain.errors import InputError, TokenError

PAIR = b64encode(b"a@example.com:plain-token").decode()


@pytest.fixture
def sent(monkeypatch):
    """The requests that reach the transport, which is replaced by one that repeats the token."""
    requests = []

    def answer(_, request):
        requests.append(request)
        return httpx.Response(400, json={"message": f"Bad {request.headers['Authorization']}, or plain-token"})

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
    return requests


def test_plain_http_is_only_for_this_machine_or_a_private_network(sent):
    assert read_tracker_url("http://127.0.0.1:8080/") == "http://127.0.0.1:8080"
    with pytest.raises(InputError, match="https://"):
        read_tracker_url("http://tracker.invalid")
    with pytest.raises(TokenError, match="plain http"):
        TrackerHttp("Jira", "https://tracker.invalid", {}).send("GET", "http://tracker.invalid/next", writes=False)
    assert not sent


def test_a_reply_that_repeats_the_token_loses_it(sent):
    reply = TrackerHttp("Jira", "http://127.0.0.1", {"Authorization": f"Basic {PAIR}"}).send("GET", "/", writes=False)
    assert (reply.status_code, reply.json()) == (400, {"message": "Bad Basic …, or …"})


def test_the_log_and_stored_chat_lose_jiras_pair_and_any_token_of_a_known_shape():
    assert PAIR in Settings(jira_email="a@example.com", jira_api_token="plain-token").secrets
    for token in ("lin_api_" + "a1" * 20, "github_pat_" + "b1" * 20, "ATATT" + "c" * 40):
        assert re.sub(SECRET_PATTERN, "", f"({token})") == "()"
        assert token not in masked(f"try {token} there")


def test_a_token_that_no_header_can_carry_is_named_but_not_shown():
    problem = TRACKERS["github"].token_problem(Settings(github_token="secret\u200bword"))
    assert "GITHUB_TOKEN" in problem
    assert "secret" not in problem
