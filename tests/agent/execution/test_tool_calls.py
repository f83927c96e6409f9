import threading

from agent.execution.tool_calls import call_tool


def test_a_tool_that_overruns_gives_a_result_all_the_same():
    released = threading.Event()
    result = call_tool(released.wait, 0.01)
    released.set()
    assert (result.ok, result.error_code) == (False, "timeout")
