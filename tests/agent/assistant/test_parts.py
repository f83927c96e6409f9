import threading
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.assistant.grounding import findings
from agent.assistant.text_tools import tool_calls_in
from agent.execution.tool_calls import call_tool
from agent.language.pleasantries import is_pleasantry
from agent.memory.working import WorkingMemory
from agent.tools.catalogue import TOOLS, read_call
from domain.answers import Source, ToolError
from domain.models import Reply, ToolCall
from domain.plans import RUN_TRANSITIONS, AssistantRun, RunState


def test_working_memory_evicts_the_least_relevant_and_not_the_oldest():
    memory = WorkingMemory("when is the venue deposit due?")
    old, lunch, flyers = (memory.add(text, 10) for text in ("venue deposit: Friday", "lunch at noon", "flyers came"))
    assert memory.select(15) == {old}
    memory.set_search_words("flyers")
    assert memory.select(20) == {old, flyers}
    assert lunch in memory.select(30)


def test_a_tool_that_overruns_gives_a_result_all_the_same():
    released = threading.Event()
    result = call_tool(released.wait, 0.01)
    released.set()
    assert (result.ok, result.error_code) == (False, "timeout")


@given(st.lists(st.sampled_from(RunState), max_size=30))
def test_an_exchange_moves_only_by_its_table_and_never_leaves_an_end(wishes):
    exchange = AssistantRun("launch", None, "1", datetime(2026, 3, 9, tzinfo=UTC))
    for wish in wishes:
        if exchange.state not in (RunState.DONE, RunState.FAILED) and wish in RUN_TRANSITIONS[exchange.state]:
            before, exchange = exchange, exchange.with_state(wish)
            assert exchange.revision > before.revision
        else:
            with pytest.raises(ValueError, match="cannot go"):
                exchange.with_state(wish)


PIECES = ['{"tool":', '"recall"', ',"arguments":', '{"about":', "null", "1", "[", "]", "}", '"', "S1", "T-", "“", "\\"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.sampled_from(list(TOOLS)))
def test_whatever_a_model_writes_is_read_or_refused(text, name):
    for written in (*tool_calls_in(Reply(text)), ToolCall("1", name, text)):
        with suppress(ToolError):
            assert read_call(written).name == written.name
    assert all(findings(text, {}, ""))


def test_a_bucket_a_term_and_a_shortened_quotation_are_no_inventions():
    sources = {"S1": Source("S1", "Tom: We keep the old prices, for now, until the audit ends")}
    assert not list(findings('On S3 and "pricing": "we keep the old prices … until the audit" [S1]', sources, ""))


@pytest.mark.parametrize("text", ["thanks, and who owns it?", "ok move it", "yes", "no", "好的，改到周五", "?"])
def test_more_than_thanks_is_no_pleasantry(text):
    assert not is_pleasantry(text)
