"""What real model servers are reported to do, played by the loopback server."""

import json
from types import SimpleNamespace

import pytest

from agent.assistant.history import TurnHistory
from agent.assistant.question import AssistantQuestion
from agent.extractors.llm.reply_format import WHOLE_WEEK
from agent.model import rate_limiter
from agent.model.errors import OutageError, RequestTooLargeError
from agent.model.service import ModelService
from agent.weekly_run import extract_and_check
from domain.answers import ToolData, ToolResult
from domain.models import Allowance, ModelError, NoNativeToolsError, ToolCall, Turn
from tests.agent.model.test_client import FIND, SHAPE, ask
from tests.support.model.server import Fail, Say, calls
from tests.support.model.weeks import answer, entry, week_of

DRAFT = 'At first sight {"todos": []}, but let me read it again. ' + "Hmm. " * 3000


@pytest.fixture
def clock(monkeypatch):
    """The rate limiter's time, which passes at once."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(rate_limiter, "time", clock)
    return clock


def qwen(message):
    return Fail(429, body={"error": {"code": "insufficient_quota", "message": message}})


@pytest.mark.parametrize("thinking", [{"thinking": DRAFT}, {"hidden_tokens": 2030}])
def test_a_reply_cut_off_by_thinking_is_asked_for_again_with_room_and_no_temperature(serve, start, thinking):
    server = serve(script=Say(json.dumps(answer(entry(owner="Priya"))), **thinking))
    for week in ("Priya: I'll send the budget to finance.", "Priya: I will send the budget to finance."):
        found = extract_and_check(week_of(week), start(server).extractor("launch"))
        assert ([change.after.owner for change in found.changes], found.caveats) == (["slack:Priya"], ())
    assert ["temperature" in request.body for request in server.requests] == [True, False, False]


@pytest.mark.parametrize("options", [{"schema": SHAPE}, {"tools": [FIND]}, {}])
def test_json_inside_thinking_that_never_ends_is_no_answer_and_no_tool_call(serve, start, options):
    with pytest.raises(RequestTooLargeError, match="cut off"):
        ask(start(serve(window=2048, script=Say("{}", thinking=DRAFT))), **options)


def test_a_model_that_is_seen_to_think_gets_no_temperature_and_a_wordy_one_keeps_it(serve, start):
    for first, keeps in ((Say("Three.", thinking="One, two."), False), ("Well, " * 200, True)):
        server = serve(script="Three.")
        server.queue(first)
        app = start(server)
        assert ask(app).text == ask(app, "Again.").text == "Three."
        assert ("temperature" in server.requests[-1].body) is keeps


@pytest.mark.parametrize(
    ("limit", "seconds"),
    [
        (qwen("You exceeded your current quota. See https://example.com/error-code#token-limit"), 60),
        (qwen("Allocated quota exceeded, please increase your quota limit."), 60),
        (Fail(429, "Too many tokens, please wait before trying again."), 60),
        (Fail(429, body=[{"error": {"message": "You exceeded your current quota. Please retry in 41.5s."}}]), 41.5),
    ],
)
def test_a_limit_on_tokens_in_a_minute_is_waited_out(serve, start, clock, limit, seconds):
    server = serve(script=lambda _: limit if clock.now < 40 else "Three.")
    assert (ask(start(server)).text, clock.now) == ("Three.", seconds)


def test_a_server_that_still_throttles_after_a_minute_is_given_up(serve, start, clock):
    with pytest.raises(OutageError, match="429: Slow down"):
        ask(start(serve(script=Fail(429, "Slow down"))))
    assert clock.now == 60


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (qwen("Free allocated quota exceeded."), "no credit left, or is over a limit"),
        (Fail(403, "Country not supported for sk-abc***xyz or sk-secret"), "403: Country not supported for … or …"),
        (Fail(400, body=[{"error": {"message": "API key not valid."}}]), "refused the key"),
        (Fail(200, body={"error": {"code": 402, "message": "Add credits"}}), "no credit"),
    ],
)
def test_what_only_a_person_can_mend_is_named_after_one_call(serve, start, fault, cause):
    server = serve(script=fault, key="sk-secret")
    with pytest.raises(OutageError, match=cause):
        ask(start(server), schema=SHAPE)
    assert len(server.requests) == 1


def test_moderation_fails_one_request_and_quotes_no_chat(serve, start):
    flagged = {"message": "This model requires moderation.", "metadata": {"flagged_input": "our credit balance"}}
    server = serve(script="Three.")
    server.queue(Fail(403, body={"error": flagged}))
    app = start(server)
    with pytest.raises(ModelError, match=r"^The model's content filter refused the text\.$"):
        ask(app)
    assert ask(app, "Again.").text == "Three."


@pytest.mark.parametrize("vendor", ["gemini", "deepseek", "gpt-5.6"])
def test_a_second_round_of_tools_is_taken(serve, start, vendor):
    server = serve(vendor)
    server.queue(calls("find_todos"), "You have none.")
    for _ in ("from the server", "from the cache"):
        model = start(server).model("launch")
        history = TurnHistory(model, AssistantQuestion("Mine?", "Ana", "Monday"))
        reply = model.ask(history.turns(last=False), Allowance(2), max_reply=100, tools=history.tools)
        history.add_results(reply, reply.calls, [ToolResult(ToolData())])
    assert model.ask(history.turns(last=False), Allowance(2), max_reply=100, tools=history.tools).text


def test_a_call_without_a_signature_does_not_turn_tools_off_for_good(serve, start):
    app = start(serve("gemini", script="Three."))
    turns = [Turn("assistant", "", (ToolCall("1", "find", "{}"),)), Turn("tool", "[]", answers="1")]
    with pytest.raises(NoNativeToolsError):
        app.model("launch").ask(turns, Allowance(6), max_reply=50, tools=[FIND])
    assert ask(app, tools=[FIND]).text == "Three."


def test_anthropic_keeps_its_schemas_after_a_check_and_after_a_loose_one(serve, start):
    server = serve("anthropic", script=answer())
    app = start(server)
    service = ModelService(app.settings, app.db)
    assert (service.problem(), len(server.requests)) == (None, 1)
    service.close()
    ask(app, schema={"type": "object"})
    assert ask(app, "Again.", schema=WHOLE_WEEK).usage.model_calls == 1
    assert server.requests[-1].format == "json_schema"


@pytest.mark.parametrize(
    "wrong", [{"openai_api_key": "sk-“a”"}, {"openai_base_url": "127.0.0.1:port"}, {"openai_base_url": "http://[::1"}]
)
def test_a_malformed_key_or_address_is_named(serve, start, wrong):
    with pytest.raises(OutageError, match=next(iter(wrong)).upper()):
        ask(start(serve(), weekloop_model_context=None, **wrong))
