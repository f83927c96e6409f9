from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from agent.model.errors import RequestTooLargeError
from agent.model.window import CAUTIOUS_WINDOW, HOSTED_WINDOW
from bot.cli.setup.doctor import CHECKS
from config.settings import Settings
from domain.models import Allowance, Turn
from tests.support.model.server import Fail


@pytest.fixture
def model(start):
    """Starts Weekloop without WEEKLOOP_MODEL_CONTEXT, unless it is given."""
    return lambda server, window=None: start(server, weekloop_model_context=window).model("launch")


@pytest.fixture
def hosted(monkeypatch):
    """The loopback server counts as a hosted one."""
    monkeypatch.setattr(Settings, "has_local_model", False)


def ask(model, words, max_reply=100):
    return model.ask([Turn("user", "word " * words)], Allowance(6), max_reply=max_reply)


def later(**time):
    return time_machine.travel(datetime.now(UTC) + timedelta(**time))


@pytest.mark.parametrize("vendor", ["vllm", "groq", "mistral", "openrouter", "ollama", "lm-studio", "llama.cpp"])
def test_the_window_that_the_server_really_has_is_asked_for_once(serve, model, vendor):
    server = serve(vendor, window=40_000, script="Hi")
    assert model(server).context == 40_000
    server.asked.clear()
    assert (model(server).context, server.asked) == (40_000, [])


def test_the_setting_wins_and_nothing_is_asked_until_the_window_is_needed(serve, model):
    server = serve("vllm", window=40_000)
    model(server)
    assert (model(server, 8000).context, server.asked) == (8000, [])


def test_a_local_server_is_soon_asked_again_and_a_hosted_one_after_a_month(serve, model, request):
    server = serve("vllm", window=40_000)
    running = model(server)
    assert running.context == 40_000
    server.window = 50_000
    request.getfixturevalue("hosted")
    with later(minutes=11):
        assert running.context == 50_000
    server.window = 60_000
    with later(days=29):
        assert running.context == 50_000
    with later(days=31):
        assert running.context == 60_000


@pytest.mark.parametrize("page", [[1, None], {"data": [{"id": "scripted", "context_length": True}]}, Fail(500)])
def test_a_local_server_that_does_not_tell_gets_a_cautious_window(serve, model, page):
    server = serve()
    server.pages = dict.fromkeys(["/v1/models", "/api/ps", "/api/v0/models", "/props"], page)
    assert model(server).context == CAUTIOUS_WINDOW


def test_a_redirect_is_not_followed(serve, model):
    server, elsewhere = serve(), serve("vllm")
    server.pages["/v1/models"] = Fail(307, location=f"{elsewhere.url}/models")
    assert (model(server).context, elsewhere.asked) == (CAUTIOUS_WINDOW, [])


def test_a_server_that_is_still_starting_is_asked_again(serve, model):
    server = serve("llama.cpp", window=40_000)
    server.pages["/v1/models"] = Fail(503, "Loading model")
    assert model(server).context == CAUTIOUS_WINDOW
    server.pages.clear()
    assert model(server).context == 40_000


@pytest.mark.parametrize(
    ("status", "message", "window"),
    [
        (400, "This model's maximum context length is 8192 tokens. You requested 9000 (3000 in the messages)", 8192),
        (400, "prompt is too long: 41000 tokens > 32000 maximum", 32_000),
        (400, "Range of input length should be [1, 30720]", 30_720),
        (400, "The input token count (41000) exceeds the maximum number of tokens allowed (32768).", 32_768),
        (400, "request (9000 tokens) exceeds the available context size (8,192 tokens)", 8192),
        (413, "Request too large on tokens per minute (TPM): Limit 6000, Requested 9000", 6000),
        (400, "Your input exceeds the context window of this model.", CAUTIOUS_WINDOW),
    ],
)
def test_a_hosted_server_is_taken_to_be_large_until_it_names_its_limit(serve, model, hosted, status, message, window):
    server = serve(script=Fail(status, message))
    assert model(server).context == HOSTED_WINDOW
    with pytest.raises(RequestTooLargeError):
        ask(model(server), 30_000)
    assert model(server).context == window


def test_a_prompt_that_fits_the_smaller_window_is_sent_again_with_a_shorter_reply(serve, model, hosted):
    server = serve(window=8192, script="Fine.")
    assert ask(model(server), 10, max_reply=16_000).text == "Fine."


@pytest.mark.parametrize("setting", [None, 32_000])
def test_ollama_restarted_with_a_smaller_window_cannot_truncate_unnoticed(serve, model, setting):
    server = serve("ollama", window=32_000, script="Fine.")
    running = model(server, setting)
    assert ask(running, 5400).text == "Fine."
    server.window = 5000
    with pytest.raises(RequestTooLargeError, match="OLLAMA_CONTEXT_LENGTH"):
        ask(running, 5500)
    assert running.context == (setting or 5000)


def test_a_window_shrinks_only_when_prompts_of_two_lengths_were_counted_alike(serve, model):
    server = serve("ollama", window=4096, script="Fine.")
    server.pages["/api/ps"] = Fail(404)
    running = model(server)
    for words, window in ((7000, CAUTIOUS_WINDOW), (7100, CAUTIOUS_WINDOW), (10_000, 4096)):
        with pytest.raises(RequestTooLargeError):
            ask(running, words)
        assert running.context == window


@pytest.mark.parametrize(
    ("address", "scheme"),
    [
        *((host, "https") for host in ("api.example.com", "example.com:8443", "local.example.com")),
        *((host, "http") for host in ("localhost:11434", "127.0.0.1", "[::1]:80", "192.168.1.5", "ollama", "a.local")),
    ],
)
def test_a_bare_address_is_encrypted_unless_it_is_local(address, scheme):
    assert Settings(openai_base_url=f"{address}/v1/").model_server == f"{scheme}://{address}/v1"


def test_doctor_says_when_the_setting_exceeds_what_the_server_has_loaded(serve, weekloop, monkeypatch):
    monkeypatch.delitem(CHECKS, "Media")  # slow, and offline
    server = serve("ollama", window=4096, script={"ready": True})
    for name, value in (server.env | {"WEEKLOOP_MODEL_CONTEXT": "32768"}).items():
        monkeypatch.setenv(name, value)
    assert "only 4,096 tokens. Unset WEEKLOOP_MODEL_CONTEXT" in weekloop("doctor").out
