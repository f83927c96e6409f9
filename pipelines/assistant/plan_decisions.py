"""What the asker can do with a waiting plan, by a button or at the terminal's prompt."""

from dataclasses import replace

from agent.execution.plan_steps import run_plan
from agent.planning.plans import MAX_REPLANS, without_failures
from domain.plans import AssistantRun, Progress, RunState
from pipelines.assistant.cards import plan_card
from pipelines.assistant.plan_executor import PlanExecutor
from pipelines.assistant.reply_message import show
from pipelines.core.app import TeamTransaction
from storage import assistant_runs


def require_current(tx: TeamTransaction, exchange: AssistantRun, revision: int, actor: str) -> AssistantRun:
    """The plan, provided that it is this person's, still waits, and is exactly what they had before them."""
    if not tx.roster.same(actor, exchange.request.sender):
        raise tx.decline("plan_whose", name=tx.view.actor(exchange.request.sender))
    if exchange.state is not RunState.AWAITING_CONFIRMATION:
        raise tx.decline("already_settled")
    if exchange.revision != revision:
        raise tx.decline("plan_stale")
    return exchange


def strike(tx: TeamTransaction, exchange: AssistantRun, number: int) -> AssistantRun:
    """Strike a step out, or put it back. They count from 1."""
    other = {Progress.PENDING: Progress.STRUCK, Progress.STRUCK: Progress.PENDING}
    steps = list(exchange.steps)
    if not 1 <= number <= len(steps) or (step := steps[number - 1]).progress not in other:
        raise tx.decline("plan_no_such_step", n=number)
    steps[number - 1] = replace(step, progress=other[step.progress])
    return _saved(tx, exchange, replace(exchange.with_state(RunState.AWAITING_CONFIRMATION), steps=tuple(steps)))


def cancel(tx: TeamTransaction, exchange: AssistantRun) -> AssistantRun:
    return _saved(tx, exchange, _closed(exchange, RunState.DONE))


def confirm(tx: TeamTransaction, exchange: AssistantRun) -> AssistantRun:
    """The steps and the new state commit together, so a crash or a second press cannot run one twice.

    An exchange that comes back as planning has a failed step, and the caller has it replanned.
    """
    executor = PlanExecutor(tx, exchange.request, exchange.steps)
    ran = replace(exchange.with_state(RunState.CALLING_TOOL), steps=run_plan(exchange.steps, executor))
    executor.offer()
    if not ran.steps_with(Progress.FAILED):
        return _saved(
            tx, exchange, ran.with_state(RunState.FAILED if ran.steps_with(Progress.GIVEN_UP) else RunState.DONE)
        )
    if ran.replans >= MAX_REPLANS:
        return _saved(tx, exchange, _closed(ran, RunState.FAILED))
    return _saved(tx, exchange, replace(ran.with_state(RunState.PLANNING), replans=ran.replans + 1))


def _closed(exchange: AssistantRun, state: RunState) -> AssistantRun:
    steps = (replace(s, progress=Progress.STRUCK) if s.progress is Progress.PENDING else s for s in exchange.steps)
    return replace(exchange.with_state(state), steps=without_failures(tuple(steps)))


def _saved(tx: TeamTransaction, old: AssistantRun, new: AssistantRun) -> AssistantRun:
    show(tx, new.request, plan_card(tx.view, new))
    return assistant_runs.save(tx.session, old, new)
