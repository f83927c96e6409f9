"""Runs one step of a research plan with the answer loop, and checks that it gave what its tool should give."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from agent.assistant import grounding
from agent.assistant.history import prompt
from agent.assistant.loop import AnswerLoop, Toolbox
from agent.assistant.question import AssistantQuestion
from agent.planning.research_plans import needed_by
from agent.tools.catalogue import TOOLS, Recall, Tool
from domain.answers import Ending, ErrorCode, Source, ToolData, ToolError, ToolResult
from domain.models import Model, ToolCall
from domain.plans import PlanStep
from domain.research import ResearchPlan, ResearchState, ResearchStep, StepResult
from domain.traces import Step

_FINAL_ERRORS = (ErrorCode.REFUSED, ErrorCode.OVER_BUDGET)  # other arguments would not help


def tool_names(drafting: Collection[str]) -> list[str]:
    """The tools that only look, and those of the drafting tools that are named."""
    return [name for name, tool in TOOLS.items() if tool.kind != "draft" or name in drafting]


def planned_calls(step: ResearchStep) -> list[ToolCall]:
    return [ToolCall(f"planned{at:02}", step.tool, arguments) for at, arguments in enumerate(step.calls)]


def described(step: ResearchStep) -> str:
    """A step as the planner wrote it, for the model."""
    fields = {"id": step.number, "object": step.object, "tool": step.tool, "expects": step.expects}
    fields |= {"done_when": step.done_when, "after": step.after, "calls": list(map(json.loads, step.calls))}
    return json.dumps(
        {name: value for name, value in fields.items() if value}, ensure_ascii=False, separators=(",", ":")
    )


def findings_of(steps: Iterable[ResearchStep]) -> list[ToolData]:
    """What later requests are told of these steps: each source once, and beside a report only those that it cites."""
    told: set[Source] = set()
    findings = []
    for step in steps:
        result = step.result
        cited = {source.ref for source in grounding.cited_sources(result.report, {s.ref: s for s in result.sources})}
        sources = [source for source in result.sources if source.ref in cited or not result.report]
        again = " ".join(source.ref for source in sources if source in told)
        note = [f"Step {step.number}.", result.report, *result.notes, again and f"Also, as above: {again}"]
        findings.append(ToolData(tuple(s for s in sources if s not in told), " ".join(filter(None, note))))
        told.update(sources)
    return findings


class StepRun:
    """Runs one step in the answer loop. It may draft changes only with the tool that the plan gave it."""

    def __init__(self, plan: ResearchPlan, step: ResearchStep, toolbox: Toolbox) -> None:
        self._plan, self._step, self._toolbox = plan, step, toolbox
        self._drafts = TOOLS[step.tool].kind == "draft"
        self._tools = tool_names([step.tool])
        self._found: list[ToolData] = []

    def run(self, model: Model, question: AssistantQuestion) -> tuple[ResearchStep, Step]:
        """The step as it ended, and its trace."""
        step, drafted = self._step, self._plan.changes
        # A draft's wording is checked, and the replanner may have taken it from any finished step.
        basis = self._plan.steps_in(ResearchState.FINISHED) if self._drafts else needed_by(self._plan, step)
        known = (*question.known, *findings_of(basis))
        question = replace(question, known=known, tools=self._tools, instruction=prompt("one_step"))
        question = replace(question, assignment=f"Your step: {described(step)}")
        loop = AnswerLoop(model, question, self._call, lambda _: None, drafted)
        tried = loop.try_calls(planned_calls(step)) if step.calls else ()
        answer = loop.stop() if self._are_enough(tried) else loop.run()

        changes = answer.steps[len(drafted) :]
        is_done = bool(changes) if self._drafts else not answer.ending.is_failure
        notes = [data.note for data in self._found]
        if answer.ending is Ending.NOTHING_FOUND:
            notes.append("It found nothing.")
        elif answer.ending.is_failure:
            notes.append(f"It ended with {answer.ending}.")
        sources = dict.fromkeys([*(source for data in self._found for source in data.sources), *answer.sources])
        notes = list(dict.fromkeys(filter(None, notes)))
        result = StepResult(answer.text, tuple(notes), tuple(sources), changes, answer.refusals)
        step = replace(step, state=ResearchState.FINISHED if is_done else ResearchState.FAILED, result=result)
        facts = {"object": step.object, "expects": step.expects, "done when": step.done_when, "result": step.state}
        return step, replace(answer.trace, name=f"step {step.number}", facts=facts)

    def _are_enough(self, results: Sequence[ToolResult]) -> bool:
        """Whether the planner's own calls settle the step, so that the model need not be asked."""
        if self._drafts:
            return bool(results) and all(result.ok or result.error_code in _FINAL_ERRORS for result in results)
        codes = {result.error_code for result in results}
        # A search may do better with other words, but `recall` has looked through all that is remembered.
        is_settled = None in codes or (bool(codes) and self._step.tool == Recall.name)
        return is_settled and codes <= {None, ErrorCode.NOT_FOUND}

    def _call(self, tool: Tool, changes: Sequence[PlanStep]) -> ToolData:
        if tool.name not in self._tools:
            raise ToolError(ErrorCode.UNKNOWN_TOOL, f"This step's tools are {', '.join(self._tools)}.")
        try:
            data = self._toolbox(tool, changes)
        except ToolError as error:
            if error.code in (ErrorCode.NOT_FOUND, *_FINAL_ERRORS):
                self._found.append(ToolData(note=f"{tool.model_dump_json(exclude_defaults=True)}: {error}"))
            raise
        refs = list(dict.fromkeys(source.ref for source in data.sources))
        if refs and len(self._step.calls) > 1:  # the calls' results are merged, so each says which were its own
            tally = f"{tool.model_dump_json(exclude_defaults=True)} found {len(refs)}: {' '.join(refs)}."
            self._found.append(replace(data, note=f"{tally} {data.note}".strip()))
        else:
            self._found.append(data)
        return data
