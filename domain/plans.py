"""An assistant run is one open-ended request with its answer, or with a plan that the asker has to confirm."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from hashlib import blake2b

from domain.requests import Request
from domain.todos import RETELLING, Status, Todo


class RunState(StrEnum):
    IDLE = "idle"
    PLANNING = "planning"
    CALLING_TOOL = "calling_tool"
    AWAITING_CONFIRMATION = "awaiting_confirmation"
    DONE = "done"
    FAILED = "failed"

    @property
    def is_busy(self) -> bool:
        return self in (RunState.IDLE, RunState.PLANNING, RunState.CALLING_TOOL)


RUN_TRANSITIONS: Mapping[RunState, set[RunState]] = {
    RunState.IDLE: {RunState.PLANNING},
    # Planning begins anew after a crash.
    RunState.PLANNING: {
        RunState.PLANNING,
        RunState.CALLING_TOOL,
        RunState.AWAITING_CONFIRMATION,
        RunState.DONE,
        RunState.FAILED,
    },
    RunState.CALLING_TOOL: {RunState.PLANNING, RunState.DONE, RunState.FAILED},
    RunState.AWAITING_CONFIRMATION: {RunState.AWAITING_CONFIRMATION, RunState.CALLING_TOOL, RunState.DONE},
}


class StepKind(StrEnum):
    COMPLETE = "complete"
    CANCEL = "cancel"
    REOPEN = "reopen"
    MOVE = "move"
    ASSIGN = "assign"
    CREATE = "create"
    DISPATCH = "dispatch"
    EDIT = "edit"
    NOTICE = "notice"
    REMEMBER = "remember"


class StepOutput(StrEnum):
    CHANGE = "change"  # in the ledger or in memory, at once
    PROPOSAL = "proposal"  # before the approvers
    NOTICE = "notice"  # likewise, in a card of its own


class Progress(StrEnum):
    PENDING = "pending"
    STRUCK = "struck"
    FINISHED = "finished"
    FAILED = "failed"  # and about to be replanned
    REPLACED = "replaced"
    GIVEN_UP = "given_up"


@dataclass(frozen=True, slots=True)
class Target:
    """A todo that a step acts on, as the asker was shown it."""

    todo: str
    title: str
    was: str | None = None  # the value of the field that the step alters


@dataclass(frozen=True, slots=True)
class DoneCondition:
    field: str
    value: str | None

    def value_of(self, todo: Todo) -> str | None:
        """The field as text. Of a chat's words it is only a hash, since erasure does not reach a waiting plan."""
        if not (value := getattr(todo, self.field)):
            return None
        return blake2b(str(value).encode(), digest_size=8).hexdigest() if self.field in RETELLING else str(value)

    def holds_for(self, todo: Todo) -> bool:
        return self.value_of(todo) == self.value


@dataclass(frozen=True, slots=True)
class PlanStep:
    act: StepKind
    targets: tuple[Target, ...] = ()  # none for a new todo or a memory
    title: str = ""
    owner: str | None = None  # a Person.id
    due: date | None = None
    expects: StepOutput = StepOutput.CHANGE
    progress: Progress = Progress.PENDING
    cause: str = ""  # of its failure, in the team's language
    field: str = ""  # that an edit sets
    text: str = ""  # that field's value as typed, or the words of a notice or a memory
    chats: tuple[str, ...] = ()  # that a notice goes to
    people: tuple[str, ...] = ()  # whose groups those are, unless the chat was named

    @property
    def tool(self) -> str:
        own = {StepKind.DISPATCH: "draft_dispatch", StepKind.NOTICE: "draft_notice", StepKind.REMEMBER: "remember"}
        return own.get(self.act, "propose_change")

    @property
    def todos(self) -> tuple[str, ...]:
        return tuple(target.todo for target in self.targets)

    @property
    def done_when(self) -> DoneCondition:
        """What has to be true of each todo afterwards: in the ledger, or in the proposal that the step expects."""
        return {
            StepKind.COMPLETE: DoneCondition("status", Status.DONE.value),
            StepKind.CANCEL: DoneCondition("status", Status.CANCELLED.value),
            StepKind.REOPEN: DoneCondition("status", Status.OPEN.value),
            StepKind.MOVE: DoneCondition("due", self.due.isoformat() if self.due else None),
            StepKind.ASSIGN: DoneCondition("owner", self.owner),
            StepKind.CREATE: DoneCondition("title", self.title),
            StepKind.DISPATCH: DoneCondition("is_open", str(True)),
            StepKind.EDIT: DoneCondition(self.field, self.text),
            StepKind.NOTICE: DoneCondition("is_open", str(True)),
            StepKind.REMEMBER: DoneCondition("memory", self.text),
        }[self.act]

    def overlaps(self, other: "PlanStep") -> bool:
        return not set(self.todos).isdisjoint(other.todos)


@dataclass(frozen=True, slots=True)
class AssistantRun:
    team: str
    request: Request
    thread: str  # the message that opened the conversation
    began: datetime
    sees_all: bool = False  # whether it was answered in the review chat, which sees everything
    answer: str = ""  # kept for follow-ups
    todos: tuple[str, ...] = ()  # that the answer or the plan names
    refusals: tuple[str, ...] = ()
    steps: tuple[PlanStep, ...] = ()
    replans: int = 0
    id: int = 0
    revision: int = 1
    state: RunState = RunState.IDLE

    def with_state(self, state: RunState) -> "AssistantRun":
        """The run in another state and under the next revision, which makes older buttons stale."""
        if state not in RUN_TRANSITIONS.get(self.state, ()):
            raise ValueError(f"A run cannot go from {self.state} to {state}.")
        return replace(self, state=state, revision=self.revision + 1)

    def steps_with(self, *progress: Progress) -> tuple[PlanStep, ...]:
        return tuple(step for step in self.steps if step.progress in progress)
