"""Builds the parameters of a request. A server's dialect starts with every feature, and loses those it rejects."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

from agent.model.schemas import is_strict, portable
from agent.model.tokens import estimate, estimate_turns
from domain.models import JsonSchema, ToolSpec, Turn

REASONING_TOKENS = 16_000
RELEARN_AFTER = timedelta(days=30)  # servers gain features
_NO_SYSTEM_ROLE = re.compile(r"\bsystem\b.{0,200}\b(role|support)|\brole\b.{0,200}\bsystem\b|developer instr")


@dataclass(frozen=True, slots=True)
class ChatRequest:
    turns: Sequence[Turn]
    max_reply: int
    schema: JsonSchema | None = None
    tools: Sequence[ToolSpec] = ()


@dataclass(frozen=True, slots=True)
class Dialect:
    format: Literal["json_schema", "json_object", "text"] = "json_schema"
    limit: Literal["max_tokens", "max_completion_tokens", ""] = "max_tokens"  # Ollama ignores the newer name
    ceiling: int | None = None  # the highest limit that it takes
    temperature: bool = True
    system_role: bool = True
    tools: bool = True
    thinks: bool = False  # its thinking counts against the limit
    thinking_off: bool = False  # some Qwen models think only when streaming, and have to be told not to
    tools_without_reasoning: bool = False  # GPT-5.6 takes tools only with a reasoning_effort of none

    def parameters(self, request: ChatRequest, window: int) -> dict[str, Any]:
        turns = self._turns(request, window - estimate_turns(request.turns) - request.max_reply)
        room = window - estimate_turns(turns)
        # Only local servers have windows too small for the earlier thinking, and they do not insist on it.
        thinking = sum(estimate(_message_fields(turn).get("reasoning_content") or "") for turn in turns)
        if returns_thinking := thinking <= max(room - request.max_reply, 0):
            room -= thinking
        messages = [_message(turn) | (_message_fields(turn) if returns_thinking else {}) for turn in turns]
        body: dict[str, Any] = {"messages": messages}
        if self.limit:
            generous = min(room, request.max_reply + REASONING_TOKENS) if self.thinks else 0
            fitting = max(room, window // 4)  # the window may have shrunk since the request was made
            body[self.limit] = min(max(request.max_reply, generous), self.ceiling or window, fitting)
        if self.temperature and not self.thinks:  # at 0, thinking can repeat itself without end
            body["temperature"] = 0
        if self.thinking_off:
            body["extra_body"] = {"enable_thinking": False}
        if request.tools:
            body["tools"] = [_tool(tool) for tool in request.tools]
        if request.tools and self.tools_without_reasoning:
            body["reasoning_effort"] = "none"
        if request.schema and self.format == "json_schema":
            shape = {"name": "reply", "schema": portable(request.schema), "strict": is_strict(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        elif request.schema and self.format == "json_object":
            body["response_format"] = {"type": "json_object"}
        return body

    def adapted_to(self, server_message: str, request: ChatRequest) -> "Dialect | None":
        """The dialect without the feature that the error message names. None if it names nothing that we sent."""
        error = server_message.lower()
        if self.limit == "max_tokens" and "max_completion_tokens" in error:
            return replace(self, limit="max_completion_tokens", thinks=True)
        if self.limit and self.limit in error:
            # "The valid range of max_tokens is [1, 8192]"; others also name the limit that was too high.
            named = [int(number) for number in re.findall(r"\b\d{4,6}\b", error)]
            return replace(self, ceiling=min(named)) if named and not self.ceiling else replace(self, limit="")
        if self.temperature and "temperature" in error:
            return replace(self, temperature=False)
        if not self.thinking_off and "enable_thinking" in error:
            return replace(self, thinking_off=True)
        if request.tools and not self.tools_without_reasoning and "reasoning_effort" in error:
            return replace(self, tools_without_reasoning=True)
        faults_history = re.search(r"thought.signature|reasoning.(content|details)", error)  # and not tools as such
        if request.tools and not faults_history and re.search(r"\btools?\b|tool.choice|function.call", error):
            return replace(self, tools=False)
        if re.search(r"response.format|json|schema|grammar", error):
            return self.with_simpler_format(request)
        if self.system_role and _NO_SYSTEM_ROLE.search(error):
            return replace(self, system_role=False)
        return None

    def with_simpler_format(self, request: ChatRequest) -> "Dialect | None":
        if request.schema is None or self.format == "text":
            return None
        return replace(self, format="json_object" if self.format == "json_schema" else "text")

    def _turns(self, request: ChatRequest, room: int) -> list[Turn]:
        turns = list(request.turns)
        # JSON mode is refused unless the prompt says "json", and some servers ignore the format without a word.
        if request.schema and "json" not in turns[0].text.lower():
            shape = f" of this schema: {json.dumps(request.schema, separators=(',', ':'))}"
            turns[0] = replace(turns[0], text=f"{turns[0].text}\n\nReply in JSON{shape * (estimate(shape) < room)}")
        if not self.system_role and len(turns) > 1 and turns[0].role == "system":
            turns[:2] = [replace(turns[1], text=f"{turns[0].text}\n\n{turns[1].text}")]
        return turns


def _message_fields(turn: Turn) -> dict[str, Any]:
    return {name: value for call in turn.calls for name, value in json.loads(call.message_fields).items()}


def _message(turn: Turn) -> dict[str, Any]:
    message: dict[str, Any] = {"role": turn.role, "content": turn.text}
    if turn.calls:
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            | json.loads(call.call_fields)
            for call in turn.calls
        ]
    if turn.answers:
        message["tool_call_id"] = turn.answers
    return message


def _tool(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": portable(tool.parameters)}
    return {"type": "function", "function": function}
