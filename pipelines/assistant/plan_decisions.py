"""Confirms or cancels a waiting plan, or strikes out a step, by a button or at the terminal's prompt."""

from dataclasses import replace

from agent.execution.plan_steps import run_plan
from agent.planning.plans import MAX_REPLANS, without_failures
from domain.plans import AssistantRun, Progress, RunState
from pipelines.assistant.cards import plan_card
from pipelines.assistant.plan_executor import PlanExecutor
from pipelines.assistant.reply_message import show
from pipelines.core.app import TeamTransaction
from storage import assistant_runs


def require_asker(tx: TeamTransaction, run: AssistantRun, actor: str) -> None:
    if not tx.roster.same(actor, run.request.sender):
        raise tx.decline("plan_whose", name=tx.view.actor(run.request.sender))


def require_current(tx: TeamTransaction, run: AssistantRun, revision: int, actor: str) -> AssistantRun:
    """The run, provided that its plan is this person's, still waits, and has the revision that they saw."""
    require_asker(tx, run, actor)
    if run.state is not RunState.AWAITING_CONFIRMATION:
        raise tx.decline("already_settled")
    if run.revision != revision:
        raise tx.decline("plan_stale")
    return run


def strike(tx: TeamTransaction, run: AssistantRun, number: int) -> AssistantRun:
    """Strike a step out, or put it back. Steps count from 1."""
    other = {Progress.PENDING: Progress.STRUCK, Progress.STRUCK: Progress.PENDING}
    steps = list(run.steps)
    if not 1 <= number <= len(steps) or (step := steps[number - 1]).progress not in other:
        raise tx.decline("plan_no_such_step", n=number)
    steps[number - 1] = replace(step, progress=other[step.progress])
    return _saved(tx, run, replace(run.with_state(RunState.AWAITING_CONFIRMATION), steps=tuple(steps)))


def cancel(tx: TeamTransaction, run: AssistantRun) -> AssistantRun:
    return _saved(tx, run, _closed(run, RunState.DONE))


def confirm(tx: TeamTransaction, run: AssistantRun) -> AssistantRun:
    """Run a plan. The steps and the new state commit together, so a crash or a second press cannot run one twice.

    A run that comes back as planning has a failed step, and the caller has it replanned.
    """
    executor = PlanExecutor(tx, run.request, run.steps)
    ran = replace(run.with_state(RunState.CALLING_TOOL), steps=run_plan(run.steps, executor))
    executor.propose_changes()
    if not ran.steps_with(Progress.FAILED):
        return _saved(tx, run, ran.with_state(RunState.FAILED if ran.steps_with(Progress.GIVEN_UP) else RunState.DONE))
    if ran.replans >= MAX_REPLANS:
        return _saved(tx, run, _closed(ran, RunState.FAILED))
    return _saved(tx, run, replace(ran.with_state(RunState.PLANNING), replans=ran.replans + 1))


def _closed(run: AssistantRun, state: RunState) -> AssistantRun:
    steps = (replace(s, progress=Progress.STRUCK) if s.progress is Progress.PENDING else s for s in run.steps)
    return replace(run.with_state(state), steps=without_failures(tuple(steps)))


def _saved(tx: TeamTransaction, old: AssistantRun, new: AssistantRun) -> AssistantRun:
    show(tx, new.request, plan_card(tx.view, new))
    return assistant_runs.save(tx.session, old, new)
