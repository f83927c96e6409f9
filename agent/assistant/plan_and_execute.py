"""Answers a request whose steps depend on each other: it plans, runs the steps that are ready, and replans.

Everything is stored as it happens, so a run that starts again goes on from its last finished step.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import partial
from typing import Protocol

from agent.assistant import grounding
from agent.assistant.loop import MAX_FACT, AnswerLoop, Toolbox
from agent.assistant.planner import Decision, Planner
from agent.assistant.question import AssistantQuestion
from agent.assistant.step_executor import StepRun, planned_calls
from agent.execution.budget import BudgetedModel
from agent.execution.timing import elapsed_ms
from agent.planning import research_plans
from domain.answers import Answer, Ending
from domain.models import Model
from domain.plans import RunState
from domain.research import Cutoff, ResearchPlan, ResearchState, ResearchStep
from domain.traces import Step

MAX_PARALLEL_STEPS = 4  # their requests also wait for the model's own rate limiter
REFS_LISTED = 5  # of a step, in an answer that the model did not write


class PlanStore(Protocol):
    def update(self, change: Callable[[ResearchPlan], ResearchPlan], *, show: bool = False) -> ResearchPlan:
        """Apply a change to the plan as it is stored, where the asker may have struck a step, and return the result."""


class PlanAndExecute:
    """Like the loop, it changes nothing: a change only becomes a step of the plan that `run` returns."""

    def __init__(
        self,
        model: Model,
        question: AssistantQuestion,
        toolbox: Toolbox,
        set_state: Callable[[RunState], None],
        store: PlanStore,
    ) -> None:
        self._model, self._question, self._toolbox, self._set_state = model, question, toolbox, set_state
        self._store, self._started = store, time.monotonic()
        self._plan = store.update(lambda plan: plan)
        self._budgeted = BudgetedModel(model, self._plan.spent)
        self._planner = Planner(self._budgeted, question)

    def run(self) -> Answer:
        if not self._plan.steps and not self._budgeted.is_spent:
            decision = self._planner.plan(self._plan)
            if len(decision.plan.steps) < 2:
                return self._without_plan(decision)
            self._adopt(decision)
        while not self._budgeted.is_spent:
            if batch := research_plans.next_batch(self._plan):
                self._run_batch(batch)
                continue
            if self._plan.steps == self._plan.steps_in(ResearchState.STRUCK):
                return self._answer("")
            decision = self._planner.review(self._plan)
            if self._adopt(decision) and decision.answer is not None:
                return self._answer(decision.answer)
            if decision.failure:
                break
        return self._end_early()

    def _without_plan(self, decision: Decision) -> Answer:
        """The planner found one step enough, or wrote no usable plan. The loop goes on from that step's calls."""
        if decision.failure is Ending.NO_REPLY:
            self._adopt(decision)
            return self._answer("", Ending.NO_REPLY)
        why = "no usable plan came" if decision.failure else "one step is enough"
        trace = replace(decision.trace, facts={"decision": f"{why}, so the loop answers", **decision.trace.facts})
        self._update(lambda plan: plan.traced(trace))
        loop = AnswerLoop(self._budgeted, self._question, self._toolbox, self._set_state, ())
        if calls := [call for step in decision.plan.steps for call in planned_calls(step)]:
            loop.try_calls(calls)
        answer = loop.run()
        return replace(answer, trace=self._trace(answer.ending, *answer.trace.children))

    def _adopt(self, decision: Decision) -> bool:
        """Stores a decision. False if the asker struck a step meanwhile: then only its cost counts."""
        seen = self._plan
        self._update(lambda plan: (decision.plan if plan == seen else plan).traced(decision.trace))
        return self._plan.steps == decision.plan.steps

    def _run_batch(self, batch: Sequence[ResearchStep]) -> None:
        """Runs the look-ups in parallel, and then the drafts one by one, since each is tried on top of the last."""
        self._set_state(RunState.CALLING_TOOL)
        self._update(lambda plan: plan.with_steps(*(replace(s, state=ResearchState.RUNNING) for s in batch)), show=True)
        drafts = [step for step in batch if step.tool in self._plan.drafting_tools]
        pool = ThreadPoolExecutor(MAX_PARALLEL_STEPS, "step")
        try:
            for future in as_completed([pool.submit(self._run_step, step) for step in batch if step not in drafts]):
                self._update(future.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # an interruption does not wait for a slow model
        for step in drafts:
            self._update(self._run_step(step))
        self._update(lambda plan: plan, show=True)
        self._set_state(RunState.PLANNING)

    def _run_step(self, step: ResearchStep) -> Callable[[ResearchPlan], ResearchPlan]:
        """Runs a step unless it was struck, and returns the change that records it."""
        plan = self._plan
        if all(step.number != each.number for each in plan.open_steps):
            return lambda plan: plan
        if not {each.number for each in plan.steps_in(ResearchState.FINISHED)}.issuperset(step.after):
            return lambda plan: plan.with_steps(replace(step, state=ResearchState.PENDING))  # an earlier draft failed
        step, trace = StepRun(plan, step, self._toolbox).run(self._budgeted, self._question)
        if step.state is ResearchState.FAILED and self._budgeted.is_spent:
            step = replace(step, state=ResearchState.NOT_DONE)
        return lambda plan: replace(plan.with_steps(step).traced(trace), needs_review=True)

    def _end_early(self) -> Answer:
        """Ends with what was found. The closing request is outside the budget, and a list replaces it if it fails."""
        is_spent = self._budgeted.is_spent or not research_plans.steps_left(self._plan)
        cutoff = Cutoff.BUDGET if is_spent else Cutoff.MODEL
        self._update(partial(research_plans.ended, cutoff=cutoff))
        if cutoff is Cutoff.BUDGET and self._plan.sources:
            decision = Planner(self._model, self._question).conclude(self._plan)
            self._adopt(decision)
            if decision.answer is not None:
                return self._answer(decision.answer)
        return self._answer("\n".join(_listed(step) for step in self._plan.steps if step.result.sources))

    def _answer(self, text: str, ending: Ending = Ending.ANSWERED) -> Answer:
        plan = self._plan
        given = {source.ref: source for data in self._question.known for source in data.sources}
        refusals = tuple(dict.fromkeys(refusal for step in plan.steps for refusal in step.result.refusals))
        sources = grounding.cited_sources(text, given | plan.sources)
        return Answer(ending, self._trace(ending), text=text, sources=sources, steps=plan.changes, refusals=refusals)

    def _trace(self, ending: Ending, *more: Step) -> Step:
        facts = {"input": self._question.text[:MAX_FACT], "ending": ending.value}
        facts |= {"cut off by": self._plan.cutoff.value} if self._plan.cutoff else {}
        return Step("answer", elapsed_ms(self._started), facts=facts, children=(*self._plan.trace, *more))

    def _update(self, change: Callable[[ResearchPlan], ResearchPlan], *, show: bool = False) -> None:
        self._plan = self._store.update(change, show=show)


def _listed(step: ResearchStep) -> str:
    refs = ", ".join(list(dict.fromkeys(source.ref for source in step.result.sources))[:REFS_LISTED])
    return step.result.report or f"{step.object} [{refs}]"
