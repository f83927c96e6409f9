from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from agent.assistant.grounding import findings
from agent.assistant.text_tools import tool_calls_in
from agent.tools.catalogue import TOOLS, read_call
from domain.answers import Source, ToolError
from domain.models import Reply, ToolCall

PIECES = ['{"tool":', '"recall"', ',"arguments":', '{"about":', "null", "1", "[", "]", "}", '"', "S1", "T-", "“", "\\"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.sampled_from(list(TOOLS)))
def test_whatever_a_model_writes_is_read_or_refused(text, name):
    for written in (*tool_calls_in(Reply(text)), ToolCall("1", name, text)):
        with suppress(ToolError):
            assert read_call(written).name == written.name
    list(findings(text, {}, ""))  # raises nothing


def test_a_bucket_a_term_and_a_shortened_quotation_are_no_inventions():
    sources = {"S1": Source("S1", "Tom: We keep the old prices, for now, until the audit ends")}
    assert not list(findings('On S3 and "pricing": "we keep the old prices … until the audit" [S1]', sources, ""))
