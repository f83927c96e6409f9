"""Each kind of plan step: its arguments, whether it needs approval, and the operation behind it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from domain.changes import Change
from domain.commands import Command, Verb
from domain.plans import PlanStep, StepKind, StepOutput, Target
from domain.requests import Request
from domain.todos import OWNERSHIP, RETELLING, Status, Todo
from pipelines.assistant import group_notices
from pipelines.assistant.reply_message import show
from pipelines.commands import remembering
from pipelines.commands.context import CommandContext
from pipelines.core.app import TeamTransaction
from pipelines.todos import checks, operations
from pipelines.todos.field_input import apply_typed
from pipelines.todos.visibility import visibility_for

FIRST_STEP_REPLY = 10  # the replies before it are the plan and its answer


@dataclass(frozen=True, slots=True)
class PlanContext:
    """The request behind a plan, with the steps that have run and the changes that they would propose."""

    tx: TeamTransaction
    request: Request
    finished: list[PlanStep] = field(default_factory=list)
    proposed: dict[str, Change] = field(default_factory=dict)

    @property
    def actor(self) -> str:
        return self.tx.require_identified(self.request.sender)

    def earlier_target(self, kind: StepKind, todo: str) -> Target | None:
        """The todo as a finished step of this kind saw it, if there was such a step."""
        targets = (target for step in self.finished if step.act is kind for target in step.targets)
        return next((target for target in targets if target.todo == todo), None)

    def changes_for(self, step: PlanStep) -> list[Change]:
        """For each of the step's todos, what the plan has proposed so far, or else an empty change."""
        todos = visibility_for(self.tx, self.request).named(step.todos)
        return [self.proposed.get(todo.id) or Change(todo, todo, corrected=True) for todo in todos]


@dataclass(frozen=True, slots=True)
class StepDefinition:
    """A step that needs approval is carried out by `propose`, and any other by `apply` on each of its todos.

    One that alters no todo is carried out by `perform`.
    """

    required: tuple[str, ...] = ()  # arguments of `propose_change`
    optional: tuple[str, ...] = ()
    output: StepOutput = StepOutput.CHANGE
    apply: Callable[[PlanContext, PlanStep, Todo], Todo] | None = None
    propose: Callable[[PlanContext, PlanStep], list[Change]] | None = None
    perform: Callable[[PlanContext, PlanStep], None] | None = None
    is_done: Callable[[PlanContext, PlanStep, Todo], bool] = lambda _, step, todo: step.done_when.holds_for(todo)
    # For a kind that has both `apply` and `propose`: whether this step has to be proposed for this todo.
    needs_approval: Callable[[PlanContext, PlanStep, Todo], bool] = lambda *_: False


def _propose_create(plan: PlanContext, step: PlanStep) -> list[Change]:
    owners = [step.owner] if step.owner else []
    draft = operations.draft_from_request(plan.tx, plan.request, step.title, owners, step.due)
    if duplicates := operations.duplicates_of(visibility_for(plan.tx, plan.request), draft):
        raise plan.tx.decline("plan_twin", todo=duplicates[0].id)
    return [operations.create(plan.tx, draft, plan.request)]


def _propose_assign(plan: PlanContext, step: PlanStep) -> list[Change]:
    return [
        known.then(handover)
        for known in plan.changes_for(step)
        if step.owner and (handover := operations.assign(plan.tx, known.after, [step.owner], plan.request))
    ]


def _propose_move(plan: PlanContext, step: PlanStep) -> list[Change]:
    """Whoever suggests a new owner may suggest a date with it. The approver sees both."""
    changes = plan.changes_for(step)
    for change in changes:
        if not plan.earlier_target(StepKind.ASSIGN, change.id):
            checks.require_editable(plan.tx, change.after, plan.actor)
    return [replace(change, after=replace(change.after, due=step.due)) for change in changes]


def _propose_dispatch(plan: PlanContext, step: PlanStep) -> list[Change]:
    visibility, changes = visibility_for(plan.tx, plan.request), []
    for change in plan.changes_for(step):
        is_reassigned = not change.altered and plan.earlier_target(StepKind.ASSIGN, change.id)
        if is_reassigned and visibility.proposed(change.after):
            continue  # that handover is before the approvers already
        changes.append(replace(operations.remind(plan.tx, change.after), before=change.before))
    return changes


def _edited(plan: PlanContext, step: PlanStep, todo: Todo) -> Todo:
    edited = apply_typed(plan.tx, todo, {step.field: step.text}, plan.actor)
    return replace(edited, blocked=bool(edited.blocker)) if step.field == "blocker" else edited


def _is_edited(plan: PlanContext, step: PlanStep, todo: Todo) -> bool:
    return bool(getattr(_edited(plan, step, todo), step.field) == getattr(todo, step.field))


def _edit_waits(plan: PlanContext, step: PlanStep, todo: Todo) -> bool:
    """New owners wait for an approver, and so do words that another chat would see."""
    if step.field in OWNERSHIP:
        return True
    is_worded = step.field in ("title", *RETELLING)
    return is_worded and operations.amendment_waits(plan.tx, todo, _edited(plan, step, todo), plan.request)


def _apply_edit(plan: PlanContext, step: PlanStep, todo: Todo) -> Todo:
    edited = _edited(plan, step, todo)
    operations.mark_blocked(plan.tx, todo, edited.blocked, plan.actor)
    amended = operations.amend(plan.tx, replace(todo, blocked=edited.blocked), edited, plan.request)
    if isinstance(amended, Change):  # it has been sent to another chat since the plan was made
        raise plan.tx.decline("plan_changed_meanwhile", todo=todo.id)
    return amended


def _propose_edit(plan: PlanContext, step: PlanStep) -> list[Change]:
    changes = []
    for known in plan.changes_for(step):
        if step.field not in OWNERSHIP:  # anyone may suggest owners
            checks.require_editable(plan.tx, known.after, plan.actor)
        edit = operations.amendment(known.after, _edited(plan, step, known.after), plan.request)
        if edit.altered:
            changes.append(known.then(edit))
    return changes


def _ask_about_notice(plan: PlanContext, step: PlanStep) -> None:
    for chat in map(plan.tx.resolve_chat, step.chats):
        for address in group_notices.addresses_in(plan.tx, chat, step.people):
            group_notices.ask_approvers(plan.tx, plan.request, step.text, address)


def _remember(plan: PlanContext, step: PlanStep) -> None:
    """Run the command, whose reply says what the entry does, or asks about one that it contradicts."""
    tx, request = plan.tx, plan.request
    command = Command(Verb.REMEMBER, words=step.text)
    (card,) = remembering.remember(CommandContext(tx, request, command, visibility_for(tx, request)))
    show(tx, request, card, FIRST_STEP_REPLY + len(plan.finished))


STEP_KINDS: Mapping[StepKind, StepDefinition] = {
    StepKind.COMPLETE: StepDefinition(
        apply=lambda plan, _, todo: operations.close(plan.tx, todo, Status.DONE, plan.actor)
    ),
    StepKind.CANCEL: StepDefinition(
        apply=lambda plan, _, todo: operations.close(plan.tx, todo, Status.CANCELLED, plan.actor)
    ),
    StepKind.REOPEN: StepDefinition(apply=lambda plan, _, todo: operations.reopen(plan.tx, todo, plan.actor)),
    StepKind.MOVE: StepDefinition(
        ("due",),
        apply=lambda plan, step, todo: operations.move(plan.tx, todo, step.due, plan.actor),
        propose=_propose_move,
        needs_approval=lambda plan, _, todo: not checks.is_owner_or_approver(plan.tx, todo, plan.request.sender),
    ),
    StepKind.ASSIGN: StepDefinition(
        ("owner",),
        apply=lambda plan, _, todo: operations.unassign(plan.tx, todo, plan.actor),
        propose=_propose_assign,
        needs_approval=lambda _, step, __: step.owner is not None,
    ),
    StepKind.CREATE: StepDefinition(("title",), ("owner", "due"), StepOutput.PROPOSAL, propose=_propose_create),
    StepKind.DISPATCH: StepDefinition(output=StepOutput.PROPOSAL, propose=_propose_dispatch),
    StepKind.EDIT: StepDefinition(
        ("field", "value"), apply=_apply_edit, propose=_propose_edit, is_done=_is_edited, needs_approval=_edit_waits
    ),
    StepKind.NOTICE: StepDefinition(output=StepOutput.NOTICE, perform=_ask_about_notice),
    StepKind.REMEMBER: StepDefinition(perform=_remember),
}
