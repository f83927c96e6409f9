"""A proposal: changes that wait for an approver, with the messages that they would send."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import StrEnum

from domain.changes import Change
from domain.extraction import Caveat, Note
from domain.issue_links import IssueDestination, creates_issue
from domain.todos import Evidence, Status, Todo
from domain.traces import Usage

OLD_AFTER = timedelta(days=30)


class ProposalState(StrEnum):
    QUIET = "quiet"  # a digest with nothing to approve
    WAITING = "waiting"
    APPROVED = "approved"  # pressed; the ledger is about to follow
    RELEASED = "released"
    REJECTED = "rejected"
    MERGED = "merged"  # into a later digest


PROPOSAL_TRANSITIONS: Mapping[ProposalState, set[ProposalState]] = {
    ProposalState.WAITING: {
        ProposalState.WAITING,
        ProposalState.APPROVED,
        ProposalState.REJECTED,
        ProposalState.MERGED,
    },
    ProposalState.APPROVED: {ProposalState.RELEASED},
}


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a run read, and what it did not."""

    start: datetime
    end: datetime
    messages: int = 0
    chats: int = 0
    unread: int = 0
    caveats: tuple[Caveat, ...] = ()
    usage: Usage = field(default_factory=Usage)
    why_unread: str = ""  # the commonest reason
    reactions: int = 0

    def after(self, earlier: "Coverage") -> "Coverage":
        return replace(
            self,
            start=min(self.start, earlier.start),
            end=max(self.end, earlier.end),
            messages=self.messages + earlier.messages,
            chats=max(self.chats, earlier.chats),
            unread=self.unread + earlier.unread,
            why_unread=self.why_unread or earlier.why_unread,
            reactions=self.reactions + earlier.reactions,
        )


@dataclass(frozen=True, slots=True)
class HeldChange:
    """A change that was kept back at approval, because of a newer message or else because somebody edited the todo."""

    todo: str
    because: Evidence | None = None


@dataclass(frozen=True, slots=True)
class DirectChange:
    """A todo that somebody closed, reopened or moved by button or command. It needed no approval."""

    todo: str
    title: str
    actor: str
    status: Status | None = None  # None when only its date moved
    was_due: date | None = None
    due: date | None = None


class RemarkKind(StrEnum):
    ADDED = "added"
    REJECTED = "rejected"
    CORRECTED = "corrected"
    REOPENED = "reopened"
    LEARNED = "learned"


@dataclass(frozen=True, slots=True)
class Remark:
    """One line of a digest's review of the previous digest."""

    kind: RemarkKind
    count: int
    examples: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A candidate too weak to be a change, shown under "Possibly". Approval leaves it out unless it was taken in."""

    number: int  # within its proposal; it stays when others are taken in
    change: Change  # new work has no id yet

    @property
    def label(self) -> str:
        return f"P-{self.number}"


@dataclass(frozen=True, slots=True)
class Proposal:
    team: str
    made: datetime
    live: bool  # an export's proposal is only ever previewed
    changes: tuple[Change, ...] = ()
    coverage: Coverage | None = None  # None when it came from a person's request, not from a digest
    asked_by: str | None = None
    overdue: tuple[Todo, ...] = ()
    carried: tuple[Todo, ...] = ()  # the oldest of them
    carried_count: int = 0
    notes: tuple[Note, ...] = ()
    routes: Mapping[str, str] = field(default_factory=dict)  # todo id to chat, as the approver sees them
    dropped: frozenset[str] = frozenset()
    held: tuple[HeldChange, ...] = ()
    id: int = 0
    revision: int = 1
    state: ProposalState = ProposalState.WAITING
    last_actor: str | None = None
    stale: tuple[str, ...] = ()  # those of `overdue` and `carried` that the approver is asked to keep or drop
    direct_changes: tuple[DirectChange, ...] = ()  # the first of those since the last digest
    direct_count: int = 0
    look_back: tuple[Remark, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    # For a todo with several owners, the chat of each. `routes` has the first of these.
    owner_routes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    early: bool = False  # it holds new work that falls due before the next digest
    midweek: bool = False  # one of several digests a week, and not the one that sums the week up
    # Like the routes, it is fixed with each revision. None for an export, and while the team had no tracker.
    issue_destination: IssueDestination | None = None

    @property
    def as_of(self) -> datetime:
        """The moment from which a todo's age, and whether it is overdue, are counted."""
        return self.coverage.end if self.coverage else self.made

    @property
    def kept(self) -> tuple[Change, ...]:
        return tuple(change for change in self.changes if change.id not in self.dropped)

    @property
    def approvable(self) -> tuple[Change, ...]:
        """The changes that `Approve all` applies: the doubtful too, but nothing invalid."""
        held = {item.todo for item in self.held}
        return tuple(change for change in self.kept if not change.findings and change.id not in held)

    @property
    def new_issues(self) -> tuple[str, ...]:
        """The ids of the todos for which approval creates an issue. The card has to say so."""
        place = self.issue_destination
        return tuple(change.id for change in self.approvable if place and creates_issue(place.tracker, change))

    @property
    def needs_approval(self) -> bool:
        """Whether anything depends on a decision. Nothing does in a digest that has only suggestions."""
        return bool(self.changes or self.overdue or self.stale)

    def routes_of(self, todo: Todo) -> Mapping[str, str]:
        """The chat in which each owner is to be sent this todo."""
        chat = self.routes.get(todo.id)
        return self.owner_routes.get(todo.id) or ({todo.owner: chat} if chat and todo.owner else {})

    def chats_of(self, todo: str) -> list[str]:
        chats = (self.routes.get(todo), *self.owner_routes.get(todo, {}).values())
        return list(dict.fromkeys(filter(None, chats)))

    def change(self, todo: str) -> Change | None:
        return next((change for change in self.changes if change.id == todo), None)

    @property
    def stale_todos(self) -> dict[str, Todo]:
        """The todos without news that the approver is asked to keep or drop, by id."""
        return {todo.id: todo for todo in (*self.overdue, *self.carried) if todo.id in self.stale}

    @property
    def with_buttons(self) -> frozenset[str]:
        """The ids and labels of the items that a reviewer is asked about."""
        todos = (*(change.id for change in self.changes), *(todo.id for todo in self.overdue), *self.stale)
        return frozenset((*todos, *(suggestion.label for suggestion in self.suggestions)))

    def is_old(self, todo: Todo) -> bool:
        """Whether a todo has long had no news and was never sent. It stays on the list, but is not dispatched."""
        return not todo.sent_to and self.as_of - todo.last_heard >= OLD_AFTER

    def with_change(self, change: Change) -> "Proposal":
        changes = {known.id: known for known in self.changes} | {change.id: change}
        overdue = tuple(todo for todo in self.overdue if todo.id != change.id)
        carried = tuple(todo for todo in self.carried if todo.id != change.id)
        return replace(
            self,
            changes=tuple(changes.values()),
            dropped=self.dropped - {change.id},
            overdue=overdue,
            carried=carried,
            carried_count=self.carried_count - (len(self.carried) - len(carried)),
        )

    def without_change(self, todo: str) -> "Proposal":
        return replace(
            self,
            changes=tuple(change for change in self.changes if change.id != todo),
            suggestions=tuple(suggestion for suggestion in self.suggestions if suggestion.change.id != todo),
        )


def combine_changes(changes: Iterable[Change]) -> tuple[Change, ...]:
    """Fold changes, given oldest first, into one for each todo."""
    by_todo: dict[str, Change] = {}
    for change in changes:
        by_todo[change.id] = by_todo[change.id].then(change) if change.id in by_todo else change
    return tuple(by_todo.values())


def projected(ledger: Iterable[Todo], changes: Iterable[Change]) -> dict[str, Todo]:
    """The ledger as it would be after these changes."""
    todos = {todo.id: todo for todo in ledger}
    for change in changes:
        todos[change.id] = change.applied_to(todos.get(change.id))
    return todos
