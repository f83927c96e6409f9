"""Carries out a plan's steps with the asker's own rights, and gathers those that need approval into one proposal."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from domain.changes import Change
from domain.plans import PlanStep, Progress, StepKind, StepOutput
from domain.requests import Request
from domain.todos import Todo
from pipelines.assistant.step_kinds import STEP_KINDS, PlanContext
from pipelines.core.app import TeamTransaction
from pipelines.todos import checks, proposing
from pipelines.todos.visibility import visibility_for
from storage import todos


class PlanExecutor:
    def __init__(self, tx: TeamTransaction, request: Request, steps: Sequence[PlanStep]) -> None:
        self._tx = tx
        self._plan = PlanContext(tx, request, [step for step in steps if step.progress is Progress.FINISHED])

    def check(self, step: PlanStep) -> None:
        """Decline a step whose todos may no longer be seen from here, or have changed since the plan was shown."""
        tx, condition = self._tx, step.done_when
        tx.require_identified(self._plan.request.sender)
        checks.require_not_past(tx, step.due)
        checks.require_on_team(tx, step.owner)
        for target, todo in zip(step.targets, self._todos(step), strict=True):
            if step.act is not StepKind.REOPEN:
                checks.require_open(tx, todo)
            lost_time = step.field == "due_time" and self._plan.earlier_target(StepKind.MOVE, todo.id)
            if condition.value_of(todo) not in (target.was, condition.value) and not lost_time:
                raise tx.decline("plan_changed_meanwhile", todo=todo.id)

    def do(self, step: PlanStep) -> None:
        kind, plan = STEP_KINDS[step.act], self._plan
        with self._tx.session.begin_nested():
            changes = kind.propose(plan, step) if kind.propose and step.expects is StepOutput.PROPOSAL else []
            results = [change.after for change in changes]
            if kind.apply and step.expects is StepOutput.CHANGE:
                results = [kind.apply(plan, step, todo) for todo in self._todos(step)]
            if kind.perform:
                kind.perform(plan, step)
            if not all(kind.is_done(plan, step, todo) for todo in results):
                raise self._tx.decline("plan_no_effect")
        plan.proposed.update({change.id: change for change in changes})
        plan.finished.append(step)

    def propose_changes(self) -> None:
        """Open one proposal for all steps, so that a group gets one message."""
        tx, proposed = self._tx, self._plan.proposed
        current = todos.by_id(tx.session, tx.team.name, proposed)
        changes = [self._rebased(change, current.get(change.id)) for change in proposed.values()]
        if changes := [change for change in changes if change.after.is_open]:
            proposing.propose_changes(tx, changes, self._plan.actor)

    def _todos(self, step: PlanStep) -> list[Todo]:
        return visibility_for(self._tx, self._plan.request).approved(step.todos)

    def _rebased(self, change: Change, current: Todo | None) -> Change:
        """The change on top of the plan's direct steps. If one moved the date, the approver sees the old date too."""
        if current is None:
            return change
        moved = self._plan.earlier_target(StepKind.MOVE, change.id)
        before = replace(current, due=date.fromisoformat(moved.was) if moved.was else None) if moved else current
        return Change(before, change.applied_to(current), corrected=True, reminds=change.reminds)
