"""Tool use in plain text, for a small window or a server without native tools: lists the tools, and reads calls."""

import json
from collections.abc import Sequence

from agent.model.replies import json_in
from domain.models import Reply, ToolCall, ToolSpec


def tool_calls_in(reply: Reply) -> tuple[ToolCall, ...]:
    """The reply's tool calls. Small models write a call as text even where the server has native ones."""
    if reply.calls:
        return reply.calls
    written = json_in(reply.text)
    objects = [each for each in (written if isinstance(written, list) else [written]) if isinstance(each, dict)]
    calls = []
    for at, call in enumerate(objects):
        name, given = call.get("tool") or call.get("name"), call.get("arguments") or call.get("parameters") or {}
        if isinstance(name, str):
            arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
            calls.append(ToolCall(f"written{at:02}", name, arguments))
    return tuple(calls)


def signatures(tools: Sequence[ToolSpec]) -> str:
    """The tools in a line each, which takes far fewer tokens than their schemas."""
    return "\n".join(map(_signature, tools))


def _signature(tool: ToolSpec) -> str:
    arguments = []
    for name, shape in tool.parameters["properties"].items():
        mark = "[]" * (shape["type"] == "array") + "?" * (name not in tool.parameters["required"])
        about = "|".join(shape.get("enum", ())) or shape.get("description")
        arguments.append(f"{name}{mark}: {about}" if about else f"{name}{mark}")
    return f"{tool.name}({'; '.join(arguments)}) {tool.description}"
