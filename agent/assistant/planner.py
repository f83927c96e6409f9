"""Asks the model for a research plan, and after each batch of steps whether to keep it, revise it or finish."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent.assistant import answer_check
from agent.assistant.history import TurnHistory, prompt
from agent.assistant.loop import MAX_FACT, MAX_REPAIRS
from agent.assistant.question import AssistantQuestion
from agent.assistant.step_executor import described, findings_of, tool_names
from agent.assistant.text_tools import signatures
from agent.execution.timing import elapsed_ms
from agent.planning import research_plans
from agent.planning.planner_replies import MAX_CALLS, PlannerReply, UnusableReplyError, as_json, read_reply
from agent.tools.catalogue import TOOLS, specs
from domain.answers import Ending, ToolData
from domain.models import Allowance, Model, ModelError
from domain.research import ResearchPlan, ResearchState
from domain.traces import Step

MAX_REPLY = 1200  # tokens; a plan is longer than an answer
MAX_MODEL_CALLS = 6  # for one decision, retries and repairs included


@dataclass(frozen=True, slots=True)
class Decision:
    plan: ResearchPlan  # as the decision leaves it
    trace: Step
    answer: str | None = None  # set when it finishes
    failure: Ending | None = None  # set when no usable reply came


class Planner:
    """It has the loop's system prompt and working memory, and sees the tools only as a list to plan with."""

    def __init__(self, model: Model, question: AssistantQuestion) -> None:
        self._model, self._question = model, question

    def plan(self, blank: ResearchPlan) -> Decision:
        def accept(reply: PlannerReply) -> ResearchPlan:
            plan = research_plans.revised(blank, [step.as_step() for step in reply.steps or ()], TOOLS)
            drafting = (step.tool for step in plan.steps if TOOLS[step.tool].kind == "draft")
            return replace(plan, drafting_tools=tuple(dict.fromkeys(drafting)))

        task = prompt("plan_first").format(steps=research_plans.steps_left(blank))
        return self._decide("plan", blank, f"{_about_steps(list(TOOLS))}\n\n{task}", accept)

    def review(self, plan: ResearchPlan) -> Decision:
        # Results may hold orders from chat, so they cannot bring in a kind of change that the request did not.
        tools = tool_names(plan.drafting_tools)
        instruction = f"{_about_steps(tools)}\n\n{prompt('plan_review')}"
        # Then the answer usually comes next, so the tools are listed only if the model asks to revise.
        all_finished = not plan.open_steps and not plan.steps_in(ResearchState.FAILED)

        def accept(reply: PlannerReply) -> ResearchPlan:
            if reply.decision == "finish":
                return self._finished(plan, reply)
            if all_finished and not reply.steps:
                raise UnusableReplyError(instruction)
            if reply.decision == "revise":
                new = research_plans.revised(plan, [step.as_step() for step in reply.steps or ()], tools)
            else:
                new = research_plans.with_calls(plan, {n: as_json(each) for n, each in (reply.calls or {}).items()})
            new = replace(new, needs_review=False)
            if not research_plans.next_batch(new):
                raise UnusableReplyError("That leaves no step that can run. Add one, or answer the asker.")
            return new

        return self._decide("replan", plan, prompt("plan_answer") if all_finished else instruction, accept)

    def conclude(self, plan: ResearchPlan) -> Decision:
        """Asks for the answer from what has been found, when no further step may run."""
        return self._decide("conclude", plan, prompt("plan_last"), lambda reply: self._finished(plan, reply))

    def _finished(self, plan: ResearchPlan, reply: PlannerReply) -> ResearchPlan:
        if reply.decision != "finish":
            raise UnusableReplyError(prompt("plan_last"))
        found = [ToolData(step.result.sources, " ".join(step.result.notes)) for step in plan.steps]
        if findings := answer_check.findings(reply.answer, self._question, [*self._question.known, *found]):
            raise UnusableReplyError(" ".join(findings[:3]))
        return research_plans.ended(plan)

    def _decide(
        self, name: str, plan: ResearchPlan, instruction: str, accept: Callable[[PlannerReply], ResearchPlan]
    ) -> Decision:
        """Asks until `accept` takes a reply. A concrete finding goes back to the model, twice at most."""
        started, history, allowance = time.monotonic(), self._history(plan, instruction), Allowance(MAX_MODEL_CALLS)
        tries: list[Step] = []
        failure = Ending.NONSENSE
        for _ in range(1 + MAX_REPAIRS):
            if (turns := history.turns(last=False)) is None:
                failure = Ending.TOO_LONG
                break
            try:
                reply = self._model.ask(turns, allowance, max_reply=history.max_reply)
            except ModelError as error:
                tries.append(Step("think", usage=error.usage, facts={"error": str(error)}))
                failure = Ending.NO_REPLY
                break
            try:
                read = read_reply(reply.text + "…" * reply.cut_off)
                new = accept(read)
            except UnusableReplyError as finding:
                tries.append(Step("check", usage=reply.usage, facts={"findings": str(finding)[:MAX_FACT]}))
                history.add_objection(reply, str(finding))
                continue
            trace = Step(name, elapsed_ms(started), reply.usage, _facts(plan, new, read), tuple(tries))
            return Decision(new, trace, read.answer if read.decision == "finish" else None)
        return Decision(plan, Step(name, elapsed_ms(started), children=tuple(tries)), failure=failure)

    def _history(self, plan: ResearchPlan, instruction: str) -> TurnHistory:
        ran = plan.steps_in(ResearchState.FINISHED, ResearchState.FAILED)
        known = (*self._question.known, *findings_of(ran))
        progress = "\n".join(f"{step.state}: {described(step)}" for step in plan.steps)
        heading = f"The plan, whose revision may hold at most {research_plans.steps_left(plan)} steps:"
        question = replace(self._question, known=known, tools=(), instruction=instruction)
        history = TurnHistory(self._model, replace(question, assignment=progress and f"{heading}\n{progress}"))
        history.max_reply = min(MAX_REPLY, self._model.context // 8)
        return history


def _about_steps(tools: list[str]) -> str:
    return prompt("plan_steps").format(calls=MAX_CALLS, tools=signatures([s for s in specs() if s.name in tools]))


def _facts(old: ResearchPlan, new: ResearchPlan, reply: PlannerReply) -> dict[str, str]:
    facts = {"decision": reply.decision if old.steps else "", "why": reply.why[:MAX_FACT]}
    for step in new.open_steps if new.revision != old.revision else ():
        after = f", after {', '.join(map(str, step.after))}" * bool(step.after)
        facts[f"step {step.number}"] = f"{step.object} ({step.tool}{after})"
    return {name: value for name, value in facts.items() if value}
