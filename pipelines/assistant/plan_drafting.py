"""Turns a model's tool call into a plan step. It tries the step and rolls it back, so that refusals come early."""

from collections.abc import Sequence
from dataclasses import replace

from agent.execution.plan_steps import run_plan
from agent.planning.plans import is_full, with_step
from agent.tools.catalogue import DraftDispatch, ProposeChange, Tool
from domain.answers import ErrorCode, ToolData, ToolError
from domain.plans import PlanStep, Progress, StepKind, StepOutput, Target
from domain.requests import Request
from domain.todos import Todo, parse_todo_id
from pipelines.assistant.plan_executor import PlanExecutor
from pipelines.assistant.step_kinds import STEP_KINDS, PlanContext
from pipelines.core.app import TeamTransaction
from pipelines.todos.field_input import read_due, read_owner, read_title
from pipelines.todos.visibility import visibility_for


def draft(tx: TeamTransaction, request: Request, tool: Tool, plan: Sequence[PlanStep]) -> ToolData:
    if not isinstance(tool, ProposeChange | DraftDispatch):
        raise ToolError(ErrorCode.UNKNOWN_TOOL, tool.name)
    step = _step_from_call(tx, request, tool) if isinstance(tool, ProposeChange) else PlanStep(StepKind.DISPATCH)
    step = _with_targets(tx, request, step, tool.todos)
    if is_full(plan):
        raise ToolError(ErrorCode.OVER_BUDGET, tx.say("plan_full"))
    extended = with_step(plan, step)
    rehearsal = tx.session.begin_nested()
    try:
        tried = run_plan(extended, PlanExecutor(tx, request, extended))[extended.index(step)]
    finally:
        rehearsal.rollback()
    if tried.progress is Progress.FAILED:
        raise ToolError(ErrorCode.REFUSED, tried.cause)
    return ToolData(note=f"Planned, not done: {describe_step(step)}", step=step)


def _with_targets(tx: TeamTransaction, request: Request, step: PlanStep, names: Sequence[str]) -> PlanStep:
    """The step with its todos as they stand now, and with whether the asker's rights make it a proposal."""
    todos = [_todo(tx, request, name) for name in names]
    targets = dict.fromkeys(Target(todo.id, todo.title, step.done_when.value_of(todo)) for todo in todos)
    kind, plan = STEP_KINDS[step.act], PlanContext(tx, request)
    needs_approver = kind.apply is None or any(kind.needs_approval(plan, step, todo) for todo in todos)
    return replace(step, targets=tuple(targets), expects=StepOutput.PROPOSAL if needs_approver else StepOutput.CHANGE)


def describe_step(step: PlanStep) -> str:
    """A step in English, for the model and the trace."""
    condition = step.done_when
    objects = " ".join(step.todos) or "a new todo"
    outcome = f"{step.tool}, expects a {step.expects}, done when {condition.field} is {condition.value}"
    return f"{step.act} {objects} ({outcome})" + (f": {step.progress}. {step.cause}" if step.cause else "")


def _step_from_call(tx: TeamTransaction, request: Request, tool: ProposeChange) -> PlanStep:
    act, given = StepKind(tool.action), {name for name in ("title", "owner", "due") if getattr(tool, name)}
    arguments = STEP_KINDS[act].arguments
    if arguments and arguments[0] not in given:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"{act} needs {arguments[0]}.")
    if spare := given.difference(arguments):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"{act} takes no {min(spare)}. Make that a step of its own.")
    if bool(tool.todos) == (act is StepKind.CREATE):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "Every action but create needs todos.")
    title = read_title(tx, tool.title) if tool.title else ""
    owner, due = read_owner(tx, tool.owner, request.sender or ""), read_due(tx, tool.due, request.event.time)
    return PlanStep(act, title=title, owner=owner, due=due)


def _todo(tx: TeamTransaction, request: Request, name: str) -> Todo:
    if (wanted := parse_todo_id(name.strip("[]"))) is None:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "Give ids such as T-12. find_todos has them.")
    if (todo := visibility_for(tx, request).todo(wanted)) is None:
        raise ToolError(ErrorCode.REFUSED, tx.say("no_such_todo", todo=wanted))
    return todo
