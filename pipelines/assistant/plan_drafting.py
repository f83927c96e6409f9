"""From a model's call to a step. The step is rehearsed and rolled back, so what refuses it later refuses it now."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent.execution.running import run
from agent.planning.plans import is_full, with_step
from agent.tools.catalogue import DraftDispatch, ProposeChange
from domain.answers import ErrorCode, ToolData, ToolError
from domain.errors import DeclinedError
from domain.plans import Act, Output, PlanStep, Progress, Target
from domain.requests import Request
from domain.todos import Todo, todo_id
from pipelines.assistant.plan_executor import Hands
from pipelines.assistant.terminal_requests import sight_of
from pipelines.core.app import Desk
from pipelines.todos import operations
from pipelines.todos.field_input import read_due, read_owner, read_title

_NEEDS = {Act.MOVE: "due", Act.ASSIGN: "owner", Act.CREATE: "title"}
_TAKES = {Act.MOVE: {"due"}, Act.ASSIGN: {"owner"}, Act.CREATE: {"title", "owner", "due"}}


def draft(desk: Desk, request: Request, tool: ProposeChange | DraftDispatch, plan: Sequence[PlanStep]) -> ToolData:
    step = _valued(desk, request, tool) if isinstance(tool, ProposeChange) else PlanStep(Act.DISPATCH)
    step = aimed(desk, request, step, tool.todos)
    if is_full(plan):
        raise ToolError(ErrorCode.OVER_BUDGET, desk.say("plan_full"))
    extended = with_step(plan, step)
    rehearsal = desk.session.begin_nested()
    try:
        tried = run(extended, Hands(desk, request, extended))[extended.index(step)]
    finally:
        rehearsal.rollback()
    if tried.progress is Progress.FAILED:
        raise ToolError(ErrorCode.REFUSED, tried.cause)
    return ToolData(note=f"Planned, not done: {described(step)}", step=step)


def aimed(desk: Desk, request: Request, step: PlanStep, names: Sequence[str]) -> PlanStep:
    """The step with its objects as they stand now, and with the output that the asker's rights lead to."""
    todos = [_todo(desk, request, name) for name in names]
    targets = dict.fromkeys(Target(todo.id, todo.title, step.done_when.reading(todo)) for todo in todos)
    needs_approver = {
        Act.CREATE: True,
        Act.DISPATCH: True,
        Act.ASSIGN: step.owner is not None,
        Act.MOVE: not all(operations.may_act(desk, todo, request.sender) for todo in todos),
    }.get(step.act)
    return replace(step, targets=tuple(targets), expects=Output.PROPOSAL if needs_approver else Output.CHANGE)


def described(step: PlanStep) -> str:
    """For the model and the trace."""
    condition = step.done_when
    objects = " ".join(step.todos) or "a new todo"
    outcome = f"{step.tool}, expects a {step.expects}, done when {condition.field} is {condition.value}"
    return f"{step.act} {objects} ({outcome})" + (f": {step.progress}. {step.cause}" if step.cause else "")


def _valued(desk: Desk, request: Request, tool: ProposeChange) -> PlanStep:
    act, given = Act(tool.action), {name for name in ("title", "owner", "due") if getattr(tool, name)}
    if act in _NEEDS and _NEEDS[act] not in given:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"{act} needs {_NEEDS[act]}.")
    if spare := given - _TAKES.get(act, set()):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"{act} takes no {min(spare)}. Make that a step of its own.")
    if bool(tool.todos) == (act is Act.CREATE):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "Every action but create needs todos.")
    try:
        title = read_title(desk, tool.title) if tool.title else ""
        owner, due = read_owner(desk, tool.owner, request.sender or ""), read_due(desk, tool.due, request.event.time)
    except DeclinedError as refusal:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, str(refusal)) from None
    return PlanStep(act, title=title, owner=owner, due=due)


def _todo(desk: Desk, request: Request, name: str) -> Todo:
    if not (number := re.fullmatch(r"\[?(?:T-?|#)?([0-9]{1,9})\]?", name, re.IGNORECASE)):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "Give ids such as T-12. find_todos has them.")
    wanted = todo_id(int(number[1]))
    if (todo := sight_of(desk, request).todo(wanted)) is None:
        raise ToolError(ErrorCode.REFUSED, desk.say("no_such_todo", todo=wanted))
    return todo
