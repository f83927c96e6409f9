"""Runs one tool call with a time limit, and turns its failures into error results."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future

from agent.execution.timing import elapsed_ms
from domain.answers import ErrorCode, ToolData, ToolError, ToolResult
from domain.errors import StorageError

TIMEOUT_SECONDS: Mapping[str, float] = {"lookup": 10, "search": 30, "draft": 20}  # a draft may wait for the write lock


def call_tool(work: Callable[[], ToolData], seconds: float) -> ToolResult:
    """Runs `work` in a thread. Tools have no side effects, so one that overruns is left to end by itself."""
    started, outcome = time.monotonic(), Future[ToolData]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="tool", daemon=True).start()
    code = None
    try:
        data = outcome.result(seconds)
    except ToolError as error:
        code, data = error.code, ToolData(note=str(error))
    except TimeoutError:
        code, data = ErrorCode.TIMEOUT, ToolData(note=f"No result within {seconds:g} s. Ask for less.")
    except StorageError:
        code, data = ErrorCode.UNAVAILABLE, ToolData(note="The database is busy. Try once more.")
    return ToolResult(data, code, elapsed_ms(started))
