import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.model.errors import OutageError, RequestTooLargeError
from agent.model.replies import json_in, unwrapped
from agent.model.tokens import estimate
from domain.models import Allowance, ModelError, NoNativeToolsError, ToolSpec, Turn
from domain.traces import Usage
from storage import model_cache
from tests.support.model.server import VENDORS, Fail, Say, calls, count_tokens

SHAPE = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"], "additionalProperties": False}
FIND = ToolSpec("find", "Finds todos.", {"type": "object", "properties": {"owner": {"type": "string"}}})


def ask(app, text="Count.", team="launch", allowed=6, **options):
    turns = [Turn("system", "Be brief."), Turn("user", text)]
    return app.model(team).ask(turns, Allowance(allowed), max_reply=100, **options)


@pytest.mark.parametrize("vendor", VENDORS)
def test_each_vendor_is_understood_and_its_dialect_outlives_a_restart(serve, start, vendor):
    server = serve(vendor, script={"n": 1})
    assert json_in(ask(start(server), schema=SHAPE).text) == {"n": 1}
    assert len(server.requests) <= 3
    assert ask(start(server), "Count again.", schema=SHAPE).usage.model_calls == 1


def test_the_strictest_format_that_the_server_takes_is_used(serve, start):
    formats = {}
    for vendor in ("openai", "deepseek", "bare"):
        server = serve(vendor, script={"n": 1})
        ask(start(server), schema=SHAPE)
        formats[vendor] = server.requests[-1].format
    assert formats == {"openai": "json_schema", "deepseek": "json_object", "bare": "text"}


def test_a_reply_is_paid_for_once_by_each_team_until_it_is_forgotten(serve, start):
    server = serve(script="Three.")
    app = start(server)
    assert ask(app).usage.model_calls == 1
    assert (ask(start(server)).text, ask(app).usage) == ("Three.", Usage())
    assert ask(app, team="other").usage.model_calls == 1
    with app.db.write() as session:
        model_cache.delete_replies(session, "launch")
    assert ask(app).usage.model_calls == 1


def test_tool_calls_and_their_results_make_the_round_trip(serve, start):
    server = serve()
    server.queue(calls("find", owner="me"), "You have none.")
    app = start(server)
    [call] = ask(app, tools=[FIND]).calls
    assert (call.name, json.loads(call.arguments)) == ("find", {"owner": "me"})
    turns = [Turn("user", "Mine?"), Turn("assistant", "", (call,)), Turn("tool", "[]", answers=call.id)]
    assert app.model("launch").ask(turns, Allowance(1), max_reply=50, tools=[FIND]).text == "You have none."
    assert server.requests[-1].messages[-1] == {"role": "tool", "content": "[]", "tool_call_id": call.id}


def test_a_server_without_tools_is_asked_for_them_once(serve, start):
    server = serve("ollama", tools=False)
    for _ in range(2):
        with pytest.raises(NoNativeToolsError):
            ask(start(server), tools=[FIND])
    assert len(server.requests) == 1


@pytest.mark.parametrize("fault", [Fail(429, retry_after=0.1), Fail(503), Say("   "), Say("", finish="length")])
def test_a_passing_fault_is_retried(serve, start, fault):
    server = serve()
    server.queue(fault, "Three.")
    reply = ask(start(server))
    assert (reply.text, reply.usage.model_calls) == ("Three.", 2)


def test_a_blank_json_mode_ends_in_plain_text_for_that_request_only(serve, start):
    server = serve("deepseek", script=lambda request: "  " if request.format != "text" else {"n": 1})
    app = start(server)
    assert ask(app, schema=SHAPE).text == '{"n": 1}'
    asked = len(server.requests)
    ask(app, "Again.", schema=SHAPE)
    assert server.requests[asked].format != "text"


def test_no_more_is_asked_than_allowed(serve, start):
    server = serve(script=Fail(429, retry_after=0.01))
    with pytest.raises(ModelError, match="429") as raised:
        ask(start(server), allowed=2)
    assert len(server.requests) == raised.value.usage.model_calls == 2


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (Fail(401, "Incorrect API key provided: sk-secret"), "OPENAI_API_KEY"),
        (Fail(404, "No such model"), "WEEKLOOP_MODEL"),
        (Fail(429, "insufficient_quota"), "credit"),
        (Fail(429, "Come back tomorrow, sk-secret", retry_after=86_400), "429"),
    ],
)
def test_a_hopeless_server_is_asked_once_and_the_key_is_never_shown(serve, start, fault, advice):
    server = serve(script=fault, key="sk-secret")
    app = start(server)
    for text in ("One.", "Two."):
        with pytest.raises(OutageError, match=advice) as raised:
            ask(app, text)
        assert "sk-secret" not in str(raised.value)
    assert len(server.requests) == 1


@pytest.mark.parametrize("refusal", [Say(None, refusal="No."), Say("", finish="content_filter")])
def test_a_refusal_is_an_error_and_is_not_retried(serve, start, refusal):
    server = serve(script=refusal)
    with pytest.raises(ModelError, match="refused"):
        ask(start(server))
    assert len(server.requests) == 1


def test_a_slow_reply_times_out(serve, start):
    with pytest.raises(RequestTooLargeError, match="WEEKLOOP_MODEL_TIMEOUT"):
        ask(start(serve(script=Say("Late.", delay=60)), weekloop_model_timeout=0.2))


@pytest.mark.parametrize("vendor", ["openai", "ollama"])
def test_a_window_smaller_than_configured_is_noticed_even_without_an_error(serve, start, vendor):
    with pytest.raises(RequestTooLargeError, match="WEEKLOOP_MODEL_CONTEXT"):
        ask(start(serve(vendor, script="Fine.", window=4096), weekloop_model_context=32_000), "long words " * 4000)


def test_no_more_requests_run_at_once_than_configured(serve, start):
    server = serve(script="Three.", latency=0.05)
    app = start(server, weekloop_model_parallel=2)
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda number: ask(app, f"Count to {number}."), range(6)))
    assert len(server.requests) == 6
    assert server.most_at_once <= 2


@pytest.mark.parametrize(
    "written",
    [
        '<think>Maybe {"n": 2}</think>{"n": 1}',
        'Maybe {"n": 2}\n</think>\n```json\n{"n": 1}\n```',
        'Given [1] and {}, I get:\n{"n": 1,}\nAnything else?',
    ],
)
def test_json_is_found_in_its_wrapping(written):
    assert json_in(unwrapped(written)) == {"n": 1}


@pytest.mark.parametrize("written", ['{"todos": [{"n": 1}, {"n":', '<think>So {"n": 1}', "No.", '[{"a":' * 5000])
def test_no_fragment_passes_for_the_whole(written):
    assert json_in(unwrapped(written)) is None


@given(st.dictionaries(st.text(), st.text() | st.sampled_from(["</think>", ", }", "```"])), st.text())
def test_whole_json_comes_through_unchanged_and_no_text_raises(value, noise):
    assert json_in(unwrapped(json.dumps(value))) == value
    json_in(unwrapped(noise))


@pytest.mark.parametrize("text", ["I'll send the budget by Thursday.", "我周四前把预算发给财务。", "v2.14.0 at 16:45"])
def test_the_estimate_errs_on_the_high_side(text):
    assert estimate(text) >= count_tokens(text)
