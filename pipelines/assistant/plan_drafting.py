"""Turns a model's tool call into a plan step. It tries the step and rolls it back, so that refusals come early."""

from collections.abc import Sequence
from dataclasses import replace

from agent.execution.plan_steps import run_plan
from agent.planning.plans import is_full, with_step
from agent.tools.catalogue import Tool
from domain.answers import ErrorCode, ToolData, ToolError
from domain.plans import PlanStep, Progress, StepKind, StepOutput, Target
from domain.requests import Request
from domain.todos import Todo, parse_todo_id
from pipelines.assistant.cards import step_text
from pipelines.assistant.plan_executor import PlanExecutor
from pipelines.assistant.step_kinds import STEP_KINDS, PlanContext
from pipelines.assistant.tools.step_reading import read_step
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import visibility_for

MAX_WORDING = 1500  # UTF-16 units in all of a plan's steps, so that its card shows each text in full


def draft(tx: TeamTransaction, request: Request, tool: Tool, plan: Sequence[PlanStep]) -> ToolData:
    step = _with_targets(tx, request, *read_step(tx, request, tool))
    if is_full(plan) or sum(len(each.text.encode("utf-16-le")) // 2 for each in (*plan, step)) > MAX_WORDING:
        raise ToolError(ErrorCode.OVER_BUDGET, tx.say("plan_full"))
    extended = with_step(plan, step)
    savepoint = tx.session.begin_nested()
    try:
        tried = run_plan(extended, PlanExecutor(tx, request, extended))[extended.index(step)]
    finally:
        savepoint.rollback()
    if tried.progress is Progress.FAILED:
        raise ToolError(ErrorCode.REFUSED, tried.cause)
    approval = " (an approver has to agree too)" * (step.expects is not StepOutput.CHANGE)
    return ToolData(note=f"Planned, not done{approval}: {step_text(tx.view, step)}", step=step)


def _with_targets(tx: TeamTransaction, request: Request, step: PlanStep, names: Sequence[str]) -> PlanStep:
    """The step with its todos as they stand now, and with whether the asker's rights make it a proposal."""
    todos = [_todo(tx, request, name) for name in names]
    targets = dict.fromkeys(Target(todo.id, todo.title, step.done_when.value_of(todo)) for todo in todos)
    kind, plan = STEP_KINDS[step.act], PlanContext(tx, request)
    needs_approver = any(kind.needs_approval(plan, step, todo) for todo in todos)
    return replace(step, targets=tuple(targets), expects=StepOutput.PROPOSAL if needs_approver else kind.output)


def describe_step(step: PlanStep) -> str:
    """A step in English, for the model and the trace."""
    condition = f"{step.done_when.field} is {step.done_when.value}"
    condition = f"the approvers are asked about: {step.text}" if step.act is StepKind.NOTICE else condition
    action = f"{step.act} a new todo" if step.title else " ".join([step.act, *step.todos])
    outcome = f"{step.tool}, expects a {step.expects}, done when {condition}"
    return f"{action} ({outcome})" + (f": {step.progress}. {step.cause}" if step.cause else "")


def _todo(tx: TeamTransaction, request: Request, name: str) -> Todo:
    if (wanted := parse_todo_id(name.strip("[]"))) is None:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "Give ids such as T-12. find_todos has them.")
    if (todo := visibility_for(tx, request).todo(wanted)) is None:
        raise ToolError(ErrorCode.REFUSED, tx.say("no_such_todo", todo=wanted))
    return todo
