"""Carries out a plan's steps with the asker's own rights. What a group would hear of is gathered for the approvers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from domain.commands import Command, Verb
from domain.plans import Output, PlanStep, Progress, StepKind, Target
from domain.requests import Request
from domain.todos import Change, Evidence, Todo
from pipelines.assistant.terminal_requests import is_from_terminal, visibility_for
from pipelines.commands import editing
from pipelines.commands.context import CommandContext
from pipelines.core.app import TeamTransaction
from pipelines.todos import operations, proposing
from pipelines.todos.routing import home_of, route_of
from storage import todos

_COMMANDS = {
    StepKind.COMPLETE: (Verb.DONE, editing.done),
    StepKind.CANCEL: (Verb.DROP, editing.drop),
    StepKind.REOPEN: (Verb.REOPEN, editing.reopen),
    StepKind.MOVE: (Verb.DUE, editing.move),
    StepKind.ASSIGN: (Verb.ASSIGN, editing.assign),  # to nobody
}


class PlanExecutor:
    def __init__(self, tx: TeamTransaction, request: Request, plan: Sequence[PlanStep]) -> None:
        self._tx, self._request = tx, request
        self._finished = [step for step in plan if step.progress is Progress.FINISHED]
        self._gathered: dict[str, Change] = {}

    def check(self, step: PlanStep) -> None:
        """Its todos may still be seen from here, and nobody has changed what it is about since it was shown."""
        tx, context, condition = self._tx, self._context(step, Verb.SHOW), step.done_when
        if self._request.sender is None:
            raise tx.decline("anonymous")
        if step.due and step.due < tx.view.today:
            raise tx.decline("date_to_come")
        context.owner()
        for target, todo in zip(step.targets, context.approved_todos(), strict=True):
            if step.act is not StepKind.REOPEN:
                operations.require_open(tx, todo)
            if condition.reading(todo) not in (target.was, condition.value):
                raise tx.decline("plan_changed_meanwhile", todo=todo.id)

    def do(self, step: PlanStep) -> None:
        tx, changes = self._tx, []
        with tx.session.begin_nested():
            if step.expects is Output.CHANGE:
                verb, command = _COMMANDS[step.act]
                command(self._context(step, verb))
                results = list(todos.by_id(tx.session, tx.team.name, step.todos).values())
            else:
                changes = self._proposed(step)
                results = [change.after for change in changes]
            if not all(map(step.done_when.holds_for, results)):
                raise tx.decline("plan_no_effect")
        self._gathered |= {change.id: change for change in changes}
        self._finished.append(step)

    def offer(self) -> bool:
        """One proposal for all steps, so that a group gets one message. False when there was nothing to propose."""
        tx = self._tx
        current = todos.by_id(tx.session, tx.team.name, self._gathered)
        changes = [self._as_of_now(change, current.get(change.id)) for change in self._gathered.values()]
        if changes := [change for change in changes if change.after.is_open]:
            proposing.offer(tx, changes, self._request.sender or "", live=tx.row.first_served is not None)
        return bool(changes)

    def _context(self, step: PlanStep, verb: Verb) -> CommandContext:
        command = Command(verb, step.todos, owner=step.owner, due=step.due)
        return CommandContext(self._tx, self._request, command, visibility_for(self._tx, self._request))

    def _proposed(self, step: PlanStep) -> list[Change]:
        if step.act is StepKind.CREATE:
            return [self._created(step)]
        propose = {StepKind.ASSIGN: self._handed_over, StepKind.MOVE: self._moved, StepKind.DISPATCH: self._dispatched}[
            step.act
        ]
        listed = self._context(step, Verb.SHOW).todos()
        known = [self._gathered.get(todo.id) or Change(todo, todo, corrected=True) for todo in listed]
        return [change for each in known if (change := propose(step, each))]

    def _handed_over(self, step: PlanStep, change: Change) -> Change | None:
        roster, todo = self._tx.roster, change.after
        waiting = visibility_for(self._tx, self._request).pending(todo)
        if roster.same((waiting.after if waiting else todo).owner, step.owner):
            return None
        accepted, evidence = roster.same(step.owner, self._request.sender), (*todo.evidence, *self._said)
        return replace(
            change, after=replace(todo, owner=step.owner, accepted=accepted, blocked=False, evidence=evidence)
        )

    def _moved(self, step: PlanStep, change: Change) -> Change:
        """Whoever suggests a new owner may suggest a date with it. The approver sees both."""
        if not self._was(StepKind.ASSIGN, change.id):
            operations.require_owner_or_approver(self._tx, change.after, self._request.sender)
        return replace(change, after=replace(change.after, due=step.due))

    def _dispatched(self, step: PlanStep, change: Change) -> Change | None:
        tx, todo = self._tx, change.after
        if (
            not change.altered
            and self._was(StepKind.ASSIGN, todo.id)
            and visibility_for(tx, self._request).pending(todo)
        ):
            return None  # it is before the approvers already
        if route_of(tx, todo) is None:
            raise tx.decline("plan_nobody_to_tell", todo=todo.id)
        return replace(change, reminds=True)

    def _as_of_now(self, change: Change, current: Todo | None) -> Change:
        """On top of the plan's direct acts. A date that it moved is news, so the approver sees the old one too."""
        if current is None:
            return change
        moved = self._was(StepKind.MOVE, change.id)
        before = replace(current, due=date.fromisoformat(moved.was) if moved.was else None) if moved else current
        return Change(before, change.applied_to(current), corrected=True, reminds=change.reminds)

    def _was(self, act: StepKind, todo: str) -> Target | None:
        targets = (target for step in self._finished if step.act is act for target in step.targets)
        return next((target for target in targets if target.todo == todo), None)

    def _created(self, step: PlanStep) -> Change:
        tx, request = self._tx, self._request
        owner = step.owner or (tx.roster.id_of(request.sender) if request.chat.direct else None)
        if twins := visibility_for(tx, request).open_todos(owner, title=step.title).todos:
            raise tx.decline("plan_twin", todo=twins[0].id)
        accepted = tx.roster.same(owner, request.sender)
        todo = Todo(step.title, home_of(tx, owner, request), request.event.time, tx.next_todo_id(), owner, step.due)
        return Change(None, replace(todo, accepted=accepted, evidence=self._said), corrected=True)

    @property
    def _said(self) -> tuple[Evidence, ...]:
        return () if is_from_terminal(self._request) else (Evidence.of(self._request.event),)
