"""Think, act, observe: until the model answers, or its rounds, calls or time run out."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from agent.assistant import grounding
from agent.assistant.transcript import Brief, TurnHistory, calls_in
from agent.execution import calling
from agent.planning.plans import with_step
from agent.tools.catalogue import Tool, read_call
from domain.answers import Answer, Ending, ErrorCode, Source, ToolData, ToolError, ToolResult
from domain.models import Allowance, Model, ModelError, NoNativeToolsError, Reply, ToolCall
from domain.plans import PlanStep, RunState
from domain.traces import Step

MAX_ROUNDS = 8
MAX_MODEL_CALLS = 12  # retries included
MAX_CALLS_AT_ONCE = 8  # more than a plan holds, so that a step too many is refused and not lost
MAX_REPAIRS = 2
MAX_SECONDS = 240  # then the next round is the last
MAX_FACT = 200
_TOLD_TO_ASKER = (ErrorCode.REFUSED, ErrorCode.OVER_BUDGET)

Toolbox = Callable[[Tool, Sequence[PlanStep]], ToolData]  # is given the plan so far; raises ToolError


class AnswerLoop:
    """Answers one request. It changes nothing: a change only becomes a step of the plan that `run` returns."""

    def __init__(
        self, model: Model, brief: Brief, toolbox: Toolbox, enter: Callable[[RunState], None], plan: Sequence[PlanStep]
    ) -> None:
        self._model, self._brief, self._toolbox, self._enter = model, brief, toolbox, enter
        self._given = self._plan = tuple(plan)
        self._transcript = TurnHistory(model, brief)
        self._allowance = Allowance(MAX_MODEL_CALLS)
        self._started = time.monotonic()
        self._sources: dict[str, Source] = {}
        self._results: list[ToolResult] = []
        self._trace: list[Step] = []
        self._repairs = 0

    def run(self) -> Answer:
        for number in range(1, MAX_ROUNDS + 1):
            last = number == MAX_ROUNDS or time.monotonic() - self._started > MAX_SECONDS
            reply = self._think(last)
            if isinstance(reply, Ending):
                return self._ended(reply)
            if not (calls := calls_in(reply)) and (answered := self._judged(reply)):
                return answered
            if last:
                break
            if calls:
                self._act(reply, calls[:MAX_CALLS_AT_ONCE])
        return self._ended(Ending.NOTHING_FOUND if self._found_nothing else Ending.NONSENSE)

    def _think(self, last: bool) -> Reply | Ending:
        transcript, started = self._transcript, time.monotonic()
        if (turns := transcript.turns(last=last)) is None:
            return Ending.TOO_LONG
        try:
            reply = self._model.ask(turns, self._allowance, max_reply=transcript.max_reply, tools=transcript.tools)
        except ModelError as error:
            self._trace.append(Step("think", calling.elapsed_ms(started), error.usage, {"error": str(error)}))
            if isinstance(error, NoNativeToolsError) and transcript.native:
                transcript.native = False
                return self._think(last)
            return Ending.NO_REPLY
        facts = {"protocol": "native" if transcript.native else "text", "output": reply.text[:MAX_FACT]}
        self._trace.append(Step("think", calling.elapsed_ms(started), reply.usage, facts))
        return reply

    def _act(self, reply: Reply, calls: Sequence[ToolCall]) -> None:
        self._enter(RunState.CALLING_TOOL)
        results = [self._called(call) for call in calls]
        self._enter(RunState.PLANNING)
        self._results += results
        self._sources |= {source.ref: source for result in results for source in result.data.sources}
        self._transcript.observe(reply, calls, results)

    def _called(self, call: ToolCall) -> ToolResult:
        try:
            tool = read_call(call)
            result = calling.call(partial(self._toolbox, tool, self._plan), calling.SECONDS[tool.kind])
            if result.data.step:
                self._plan = with_step(self._plan, result.data.step)
        except ToolError as error:
            result = ToolResult(ToolData(note=str(error)), error.code)
        output = " ".join([*(source.ref for source in result.data.sources), result.data.note]).strip()
        facts = {"input": call.arguments[:MAX_FACT], "result": result.error_code or "ok", "output": output[:MAX_FACT]}
        self._trace.append(Step(call.name[:40], result.elapsed_ms, facts=facts))
        return result

    def _judged(self, reply: Reply) -> Answer | None:
        """None when the model is asked to repair its answer."""
        if self._found_nothing:  # whatever the model says then, it has made up
            return self._ended(Ending.NOTHING_FOUND)
        text = reply.text + "…" * reply.cut_off
        findings = self._findings(text)
        if findings:
            self._trace.append(Step("check", facts={"findings": " ".join(findings)[:MAX_FACT]}))
        if not findings or self._plan != self._given or self._brief.broken_plan:  # a plan speaks for itself
            return self._ended(Ending.ANSWERED, "" if findings else text)
        self._repairs += 1
        if self._repairs > MAX_REPAIRS:
            return self._ended(Ending.NONSENSE)
        self._transcript.object_to(reply, " ".join(findings[:3]))
        return None

    def _findings(self, text: str) -> list[str]:
        has_looked = any(result.error_code is not ErrorCode.UNKNOWN_TOOL for result in self._results)
        if not has_looked and not text.rstrip().endswith(("?", "？")):
            return ["You have not looked yet. Call a tool, or ask one question."]
        said = [self._brief.question, *self._brief.earlier, *(result.data.note for result in self._results)]
        return list(grounding.findings(text, self._sources, "\n".join(said)))

    @property
    def _found_nothing(self) -> bool:
        return bool(self._results) and all(result.error_code is ErrorCode.NOT_FOUND for result in self._results)

    def _ended(self, ending: Ending, text: str = "") -> Answer:
        facts = {"input": self._brief.question[:MAX_FACT], "ending": ending.value}
        trace = Step("answer", calling.elapsed_ms(self._started), facts=facts, children=tuple(self._trace))
        answered = Answer(ending, trace, steps=self._given)
        if ending is Ending.ANSWERED:
            refusals = dict.fromkeys(r.data.note for r in self._results if r.error_code in _TOLD_TO_ASKER)
            sources = grounding.cited(text, self._sources)
            answered = replace(answered, text=text, sources=sources, steps=self._plan, refusals=tuple(refusals))
        return answered
