"""Builds the turns of the next model request within the context window, with native or text tool calls."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from agent.assistant.question import AssistantQuestion
from agent.assistant.text_tools import signatures
from agent.language.data_files import load_prompt
from agent.memory.working import Entry, WorkingMemory
from agent.model.replies import json_in
from agent.model.tokens import estimate, estimate_turns, within_budget
from agent.tools.catalogue import specs
from domain.answers import ToolData, ToolResult
from domain.models import Model, Reply, ToolCall, ToolSpec, Turn

MAX_REPLY = 700
MAX_REQUEST = 12_000  # tokens, however large the window: every round pays for all of it again
NATIVE_WINDOW = 4096  # below this, the tools' schemas would leave no room for what they return
TOP_RESULT_WEIGHT = 2.0  # the relevance of a tool's first result, counted in words shared with the question
MAX_PREFERENCES = 400  # tokens, and at most a sixteenth of the window
prompt = partial(load_prompt, __package__)


@dataclass(slots=True)
class _Round:
    text: str
    calls: Sequence[ToolCall] = ()
    results: list[tuple[ToolResult, list[Entry]]] = field(default_factory=list)
    finding: str = ""


class TurnHistory:
    def __init__(self, model: Model, question: AssistantQuestion) -> None:
        self._model, self._question = model, question
        self.native = model.context >= NATIVE_WINDOW
        self.max_reply = min(MAX_REPLY, model.context // 8)
        self._memory = WorkingMemory(question.text)
        self._rounds: list[_Round] = []
        # "Them" and "that" point at the last thing said, with which they share no word.
        self._earlier = [
            self._remember(text, 2 * TOP_RESULT_WEIGHT / (len(question.earlier) - at))
            for at, text in enumerate(question.earlier)
        ]
        self._preferences = within_budget(question.preferences, estimate, min(MAX_PREFERENCES, model.context // 16))
        self._known = [self._remember_sources(data) for data in question.known]
        self._offered = tuple(tool for tool in specs() if question.tools is None or tool.name in question.tools)

    @property
    def tools(self) -> tuple[ToolSpec, ...]:
        return self._offered if self.native else ()

    def add_results(self, reply: Reply, calls: Sequence[ToolCall], results: Sequence[ToolResult]) -> None:
        self._memory.set_search_words(" ".join(call.arguments for call in calls))
        round_ = _Round(reply.text if reply.calls else "", calls)
        round_.results += [(result, self._remember_sources(result.data)) for result in results]
        self._rounds.append(round_)

    def add_objection(self, reply: Reply, finding: str) -> None:
        self._rounds.append(_Round(reply.text, finding=finding))

    def turns(self, *, last: bool) -> list[Turn] | None:
        """The turns to send, less the oldest rounds if need be. None when even the request alone is too long."""
        schemas = json.dumps([(tool.name, tool.description, tool.parameters) for tool in self.tools])
        room = min(self._model.context - self.max_reply, MAX_REQUEST) - estimate(schemas)
        for dropped in range(len(self._rounds) + 1):
            rounds = self._rounds[dropped:]
            if (spare := room - estimate_turns(self._render(rounds, set(), last))) >= 0:
                return self._render(rounds, self._memory.select(spare), last)
        return None

    def _remember(self, text: str, weight: float) -> Entry:
        return self._memory.add(text, estimate(_json(text)) + 2, weight)

    def _remember_sources(self, data: ToolData) -> list[Entry]:
        return [self._remember(f"[{s.ref}] {s.text}", TOP_RESULT_WEIGHT / at) for at, s in enumerate(data.sources, 1)]

    def _render(self, rounds: Sequence[_Round], kept: set[Entry], last: bool) -> list[Turn]:
        opening = [Turn("system", self._system_text(last)), Turn("user", self._request_text(kept))]
        return opening + [turn for each in rounds for turn in self._render_round(each, kept)]

    def _system_text(self, last: bool) -> str:
        """What varies comes last, so that a server can cache the rest."""
        question = self._question
        parts = [prompt("system"), question.instruction]
        if self._offered and not self.native:
            parts.append(prompt("text_tools").format(tools=signatures(self._offered)))
        parts.append(f"It is {question.now}. The asker is {_json(question.asker)}.")
        if last:
            parts.append(prompt("last_round"))
        return "\n\n".join(filter(None, parts))

    def _request_text(self, kept: set[Entry]) -> str:
        question, parts = self._question, []
        if self._earlier:
            parts.append(f"Earlier in this thread: {_json([entry.text for entry in self._earlier if entry in kept])}")
        if self._preferences:
            parts.append(prompt("preferences").format(preferences=_json(self._preferences)))
        parts.append(f"Request: {question.text}")
        for data, entries in zip(question.known, self._known, strict=True):
            parts.append(f"Found so far: {_json(_shown(data, entries, kept))}")
        if question.assignment:
            parts.append(question.assignment)
        if question.broken_plan:
            parts.append(prompt("replan").format(plan=question.broken_plan))
        return "\n\n".join(parts)

    def _render_round(self, round_: _Round, kept: set[Entry]) -> list[Turn]:
        if round_.finding:
            return [Turn("assistant", round_.text), Turn("user", round_.finding)]
        results = [_render_result(result, entries, kept) for result, entries in round_.results]
        if self.native:
            answers = (Turn("tool", text, answers=call.id) for call, text in zip(round_.calls, results, strict=True))
            return [Turn("assistant", round_.text, tuple(map(_well_formed, round_.calls))), *answers]
        written = (f'{{"tool": {_json(call.name)}, "arguments": {call.arguments}}}' for call in round_.calls)
        return [Turn("assistant", "\n".join(written)), Turn("user", "\n".join(results))]


def _shown(data: ToolData, entries: Sequence[Entry], kept: set[Entry]) -> dict[str, object]:
    found = [entry.text for entry in entries if entry in kept]
    whole = {"note": data.note, "found": found, "left_out_for_room": len(entries) - len(found)}
    return {name: value for name, value in whole.items() if value or (entries and name == "found")}


def _render_result(result: ToolResult, entries: Sequence[Entry], kept: set[Entry]) -> str:
    shown = _shown(result.data, entries, kept)
    return _json({"ok": result.ok, "data": shown, "error_code": result.error_code, "elapsed_ms": result.elapsed_ms})


def _well_formed(call: ToolCall) -> ToolCall:
    """The call with valid JSON arguments. Some servers refuse a request over broken ones in its history."""
    arguments = json_in(call.arguments)
    return replace(call, arguments=json.dumps(arguments if isinstance(arguments, dict) else {}, ensure_ascii=False))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
