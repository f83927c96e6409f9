"""Carries out a plan's steps with the asker's own rights. What a group would hear of is gathered for the approvers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from domain.commands import Command, Verb
from domain.plans import Act, Output, PlanStep, Progress, Target
from domain.requests import Request
from domain.todos import Change, Evidence, Todo
from pipelines.assistant.terminal_requests import is_typed, sight_of
from pipelines.commands import editing
from pipelines.commands.context import Asked
from pipelines.core.app import Desk
from pipelines.todos import operations, proposing
from pipelines.todos.routing import home_of, route_of
from storage import todos

_COMMANDS = {
    Act.COMPLETE: (Verb.DONE, editing.done),
    Act.CANCEL: (Verb.DROP, editing.drop),
    Act.REOPEN: (Verb.REOPEN, editing.reopen),
    Act.MOVE: (Verb.DUE, editing.move),
    Act.ASSIGN: (Verb.ASSIGN, editing.assign),  # to nobody
}


class Hands:
    def __init__(self, desk: Desk, request: Request, plan: Sequence[PlanStep]) -> None:
        self._desk, self._request = desk, request
        self._finished = [step for step in plan if step.progress is Progress.FINISHED]
        self._gathered: dict[str, Change] = {}

    def check(self, step: PlanStep) -> None:
        """Its todos may still be seen from here, and nobody has changed what it is about since it was shown."""
        desk, asked, condition = self._desk, self._asked(step, Verb.SHOW), step.done_when
        if self._request.sender is None:
            raise desk.decline("anonymous")
        if step.due and step.due < desk.view.today:
            raise desk.decline("date_to_come")
        asked.owner()
        for target, todo in zip(step.targets, asked.approved_todos(), strict=True):
            if step.act is not Act.REOPEN:
                operations.require_open(desk, todo)
            if condition.reading(todo) not in (target.was, condition.value):
                raise desk.decline("plan_changed_meanwhile", todo=todo.id)

    def do(self, step: PlanStep) -> None:
        desk, changes = self._desk, []
        with desk.session.begin_nested():
            if step.expects is Output.CHANGE:
                verb, command = _COMMANDS[step.act]
                command(self._asked(step, verb))
                results = list(todos.by_id(desk.session, desk.team.name, step.todos).values())
            else:
                changes = self._proposed(step)
                results = [change.after for change in changes]
            if not all(map(step.done_when.holds_for, results)):
                raise desk.decline("plan_no_effect")
        self._gathered |= {change.id: change for change in changes}
        self._finished.append(step)

    def offer(self) -> bool:
        """One proposal for all steps, so that a group gets one message. False when there was nothing to propose."""
        desk = self._desk
        current = todos.by_id(desk.session, desk.team.name, self._gathered)
        changes = [self._as_of_now(change, current.get(change.id)) for change in self._gathered.values()]
        if changes := [change for change in changes if change.after.is_open]:
            proposing.offer(desk, changes, self._request.sender or "", live=desk.row.first_served is not None)
        return bool(changes)

    def _asked(self, step: PlanStep, verb: Verb) -> Asked:
        command = Command(verb, step.todos, owner=step.owner, due=step.due)
        return Asked(self._desk, self._request, command, sight_of(self._desk, self._request))

    def _proposed(self, step: PlanStep) -> list[Change]:
        if step.act is Act.CREATE:
            return [self._created(step)]
        propose = {Act.ASSIGN: self._handed_over, Act.MOVE: self._moved, Act.DISPATCH: self._dispatched}[step.act]
        listed = self._asked(step, Verb.SHOW).todos()
        known = [self._gathered.get(todo.id) or Change(todo, todo, corrected=True) for todo in listed]
        return [change for each in known if (change := propose(step, each))]

    def _handed_over(self, step: PlanStep, change: Change) -> Change | None:
        roster, todo = self._desk.roster, change.after
        waiting = sight_of(self._desk, self._request).pending(todo)
        if roster.same((waiting.after if waiting else todo).owner, step.owner):
            return None
        accepted, evidence = roster.same(step.owner, self._request.sender), (*todo.evidence, *self._said)
        return replace(
            change, after=replace(todo, owner=step.owner, accepted=accepted, blocked=False, evidence=evidence)
        )

    def _moved(self, step: PlanStep, change: Change) -> Change:
        """Whoever suggests a new owner may suggest a date with it. The approver sees both."""
        if not self._was(Act.ASSIGN, change.id):
            operations.require_say(self._desk, change.after, self._request.sender)
        return replace(change, after=replace(change.after, due=step.due))

    def _dispatched(self, step: PlanStep, change: Change) -> Change | None:
        desk, todo = self._desk, change.after
        if not change.altered and self._was(Act.ASSIGN, todo.id) and sight_of(desk, self._request).pending(todo):
            return None  # it is before the approvers already
        if route_of(desk, todo) is None:
            raise desk.decline("plan_nobody_to_tell", todo=todo.id)
        return replace(change, reminds=True)

    def _as_of_now(self, change: Change, current: Todo | None) -> Change:
        """On top of the plan's direct acts. A date that it moved is news, so the approver sees the old one too."""
        if current is None:
            return change
        moved = self._was(Act.MOVE, change.id)
        before = replace(current, due=date.fromisoformat(moved.was) if moved.was else None) if moved else current
        return Change(before, change.applied_to(current), corrected=True, reminds=change.reminds)

    def _was(self, act: Act, todo: str) -> Target | None:
        targets = (target for step in self._finished if step.act is act for target in step.targets)
        return next((target for target in targets if target.todo == todo), None)

    def _created(self, step: PlanStep) -> Change:
        desk, request = self._desk, self._request
        owner = step.owner or (desk.roster.id_of(request.sender) if request.chat.direct else None)
        if twins := sight_of(desk, request).open_todos(owner, title=step.title).todos:
            raise desk.decline("plan_twin", todo=twins[0].id)
        accepted = desk.roster.same(owner, request.sender)
        todo = Todo(step.title, home_of(desk, owner, request), request.event.time, desk.next_todo_id(), owner, step.due)
        return Change(None, replace(todo, accepted=accepted, evidence=self._said), corrected=True)

    @property
    def _said(self) -> tuple[Evidence, ...]:
        return () if is_typed(self._request) else (Evidence.of(self._request.event),)
