"""Passes each of the model's tool calls to its handler, in a transaction of its own."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from agent.tools.catalogue import FindTodos, ReadHistory, ReadThread, Recall, Recap, SearchMessages, Tool
from domain.answers import ErrorCode, Source, ToolData, ToolError
from domain.errors import DeclinedError
from domain.plans import PlanStep
from domain.requests import Request
from pipelines.assistant import plan_drafting
from pipelines.assistant.message_refs import MessageRefs
from pipelines.assistant.terminal_requests import transaction_for
from pipelines.assistant.tools import message_tools, todo_tools
from pipelines.assistant.tools.lookup import Lookup
from pipelines.core import team_memory
from pipelines.core.app import App

MEMORIES_RETURNED = 8


class Toolbox:
    def __init__(self, app: App, team: str, request: Request, refs: MessageRefs) -> None:
        self._app, self._team, self._request, self._refs = app, team, request, refs

    def __call__(self, tool: Tool, plan: Sequence[PlanStep]) -> ToolData:
        try:
            with transaction_for(self._app, self._team, self._request, write=tool.kind == "draft") as tx:
                if tool.kind == "draft":
                    return plan_drafting.draft(tx, self._request, tool, plan)
                data = LOOKUPS[type(tool)](Lookup(tx, self._request, self._refs), tool)
        except DeclinedError as refusal:  # a title, an owner or a date could not be read
            raise ToolError(ErrorCode.BAD_ARGUMENTS, str(refusal)) from None
        if not data.sources:
            raise ToolError(ErrorCode.NOT_FOUND, f"{data.note}Nothing that may be shown here matches.")
        return data


def _recall(lookup: Lookup, tool: Recall) -> ToolData:
    recalled = team_memory.recall(lookup.tx, tool.about, 4 * MEMORIES_RETURNED)
    shown = list(filter(lookup.visibility.may_show, recalled))[:MEMORIES_RETURNED]
    return ToolData(tuple(Source(memory.label, memory.text, link=memory.link) for memory in shown))


LOOKUPS: Mapping[type[Tool], Callable[[Lookup, Any], ToolData]] = {
    FindTodos: todo_tools.find_todos,
    ReadHistory: todo_tools.read_history,
    Recap: todo_tools.recap,
    SearchMessages: message_tools.search_messages,
    ReadThread: message_tools.read_thread,
    Recall: _recall,
}
