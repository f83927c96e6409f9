"""Asks the model and runs its tool calls, until it answers or its rounds, calls or time run out."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from agent.assistant import answer_check, grounding
from agent.assistant.history import TurnHistory
from agent.assistant.question import AssistantQuestion
from agent.assistant.text_tools import tool_calls_in
from agent.execution.timing import elapsed_ms
from agent.execution.tool_calls import TIMEOUT_SECONDS, call_tool
from agent.planning.plans import with_step
from agent.tools.catalogue import DraftNotice, Remember, Tool, read_call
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
        self,
        model: Model,
        question: AssistantQuestion,
        toolbox: Toolbox,
        set_state: Callable[[RunState], None],
        plan: Sequence[PlanStep],
    ) -> None:
        self._model, self._question, self._toolbox, self._set_state = model, question, toolbox, set_state
        self._given_plan = self._plan = tuple(plan)
        self._history = TurnHistory(model, question)
        self._allowance = Allowance(MAX_MODEL_CALLS)
        self._started = time.monotonic()
        self._results = [ToolResult(data) for data in question.known]
        self._sources: dict[str, Source] = {source.ref: source for data in question.known for source in data.sources}
        self._trace: list[Step] = []
        self._repairs = 0

    def try_calls(self, calls: Sequence[ToolCall]) -> Sequence[ToolResult]:
        """Runs calls that a planner chose, as if the model had made them. `run` or `stop` has to follow."""
        calls = calls[:MAX_CALLS_AT_ONCE]
        self._run_tools(Reply("", tuple(calls)), calls)
        return self._results[-len(calls) :]

    def stop(self) -> Answer:
        """Ends without asking the model, because the calls so far are all that was needed."""
        return self._finish(Ending.ANSWERED)

    def run(self) -> Answer:
        for number in range(1, MAX_ROUNDS + 1):
            last = number == MAX_ROUNDS or time.monotonic() - self._started > MAX_SECONDS
            reply = self._ask_model(last)
            if isinstance(reply, Ending):
                return self._finish(reply)
            if not (calls := tool_calls_in(reply)) and (answered := self._checked_answer(reply)):
                return answered
            if last:
                break
            if calls:
                self._run_tools(reply, calls[:MAX_CALLS_AT_ONCE])
        return self._finish(Ending.NOTHING_FOUND if answer_check.found_nothing(self._results) else Ending.NONSENSE)

    def _ask_model(self, last: bool) -> Reply | Ending:
        history, started = self._history, time.monotonic()
        if (turns := history.turns(last=last)) is None:
            return Ending.TOO_LONG
        try:
            reply = self._model.ask(turns, self._allowance, max_reply=history.max_reply, tools=history.tools)
        except ModelError as error:
            self._trace.append(Step("think", elapsed_ms(started), error.usage, {"error": str(error)}))
            if isinstance(error, NoNativeToolsError) and history.native:
                history.native = False
                return self._ask_model(last)
            return Ending.NO_REPLY
        facts = {"protocol": "native" if history.native else "text", "output": reply.text[:MAX_FACT]}
        self._trace.append(Step("think", elapsed_ms(started), reply.usage, facts))
        return reply

    def _run_tools(self, reply: Reply, calls: Sequence[ToolCall]) -> None:
        self._set_state(RunState.CALLING_TOOL)
        results = [self._run_tool(call) for call in calls]
        self._set_state(RunState.PLANNING)
        self._results += results
        self._sources |= {source.ref: source for result in results for source in result.data.sources}
        self._history.add_results(reply, calls, results)

    def _run_tool(self, call: ToolCall) -> ToolResult:
        try:
            tool = read_call(call)
            self._check_wording(tool)
            result = call_tool(partial(self._toolbox, tool, self._plan), TIMEOUT_SECONDS[tool.kind])
            if result.data.step:
                self._plan = with_step(self._plan, result.data.step)
        except ToolError as error:
            result = ToolResult(ToolData(note=str(error)), error.code)
        output = " ".join([*(source.ref for source in result.data.sources), result.data.note]).strip()
        facts = {"input": call.arguments[:MAX_FACT], "result": result.error_code or "ok", "output": output[:MAX_FACT]}
        self._trace.append(Step(call.name[:40], result.elapsed_ms, facts=facts))
        return result

    def _check_wording(self, tool: Tool) -> None:
        """Holds the words of a notice or a memory to the same checks as an answer."""
        if isinstance(tool, DraftNotice | Remember) and (findings := self._inventions(tool.text)):
            raise ToolError(ErrorCode.BAD_ARGUMENTS, " ".join(["text:", *findings[:3]]))

    def _checked_answer(self, reply: Reply) -> Answer | None:
        """The final answer, if the reply passes the checks. None when the model is asked to repair it."""
        text = reply.text + "…" * reply.cut_off
        if answer_check.is_guess(text, self._question, self._results):
            return self._finish(Ending.NOTHING_FOUND)
        findings = self._findings(text)
        if findings:
            self._trace.append(Step("check", facts={"findings": " ".join(findings)[:MAX_FACT]}))
        if not findings or self._plan != self._given_plan or self._question.broken_plan:  # a plan speaks for itself
            return self._finish(Ending.ANSWERED, "" if findings else text)
        self._repairs += 1
        if self._repairs > MAX_REPAIRS:
            return self._finish(Ending.NONSENSE)
        self._history.add_objection(reply, " ".join(findings[:3]))
        return None

    def _findings(self, text: str) -> list[str]:
        has_looked = any(result.error_code is not ErrorCode.UNKNOWN_TOOL for result in self._results)
        if not has_looked and answer_check.needs_look_up(text, self._question, was_told=self._repairs > 0):
            return ["You have not looked yet, and have changed nothing. Call a tool, or ask one question."]
        return self._inventions(text)

    def _inventions(self, text: str) -> list[str]:
        return answer_check.findings(text, self._question, [result.data for result in self._results])

    def _finish(self, ending: Ending, text: str = "") -> Answer:
        facts = {"input": self._question.text[:MAX_FACT], "ending": ending.value}
        trace = Step("answer", elapsed_ms(self._started), facts=facts, children=tuple(self._trace))
        answered = Answer(ending, trace, steps=self._given_plan)
        if ending is Ending.ANSWERED:
            refusals = dict.fromkeys(r.data.note for r in self._results if r.error_code in _TOLD_TO_ASKER)
            sources = grounding.cited_sources(text, self._sources)
            answered = replace(answered, text=text, sources=sources, steps=self._plan, refusals=tuple(refusals))
        return answered
