"""What is remembered between two syncs: of each todo's issue, and of a team's tracker."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from domain.changes import Change
from domain.clock import is_future
from domain.issue_merge import Sides
from domain.todos import Todo
from domain.trackers import IssueFields, Member, Project, TrackerSettings

LONGEST_PAUSE = timedelta(days=1)  # that a tracker may ask for


class LinkState(StrEnum):
    TO_CREATE = "to_create"
    CREATING = "creating"  # the request may have been sent
    UNCERTAIN = "uncertain"  # a person has been asked whether the issue exists
    UNSEEN = "unseen"  # a person has said that it exists, and it is still looked for
    CLOSED_FIRST = "closed_first"  # the todo was closed before its issue was created; reopening it sends it
    TO_LOOK_UP = "to_look_up"  # somebody has named an existing issue
    LINKED = "linked"
    DELETED = "deleted"  # in the tracker
    SUSPENDED = "suspended"  # the config now names another tracker
    UNLINKED = "unlinked"  # or kept out; the todo gets no issue unless somebody asks for one


UNCONFIRMED = (LinkState.CREATING, LinkState.UNCERTAIN, LinkState.UNSEEN)  # the issue may exist


@dataclass(frozen=True, slots=True)
class IssueLink:
    todo: str
    state: LinkState
    tracker: TrackerSettings  # as they were when the link was made
    key: str = ""
    issue_id: str = ""
    marker: str = ""  # see NewIssue
    attempted: datetime | None = None  # when the issue's creation was last tried
    # Each side's fields when the two last agreed. They differ where the tracker cannot hold a value.
    ours: IssueFields | None = None
    theirs: IssueFields | None = None
    sending: IssueFields | None = None  # what `ours` becomes if the write that is under way arrives
    pending: bool = False  # one side may have changed since
    problem: str = ""  # why the tracker last refused a request about this issue
    failures: int = 0  # failed attempts in a row
    retry_at: datetime | None = None
    reply: str = ""  # the key of the bot's answer to `link`, which is to say what the look-up found
    first_attempted: datetime | None = None
    question: str = ""  # the key of the alert that asks whether the issue exists

    @property
    def base(self) -> Sides:
        if self.ours is None or self.theirs is None:
            raise ValueError(f"{self.todo} has no issue yet")
        return Sides(self.ours, self.theirs)

    def with_base(self, base: Sides) -> "IssueLink":
        return replace(self, ours=base.ours, theirs=base.theirs)

    def with_news(self) -> "IssueLink":
        """The link after a change on either side. That is tried at once, even if an earlier one was refused."""
        return replace(self, pending=True, retry_at=None)

    def resumed(self) -> "IssueLink":
        """The link when its issue is wanted again. One that an earlier attempt may have made is looked for first."""
        return replace(self.settled(), state=LinkState.CREATING if self.attempted else LinkState.TO_CREATE)

    def settled(self) -> "IssueLink":
        return replace(self, pending=False, problem="", failures=0, retry_at=None)


@dataclass(frozen=True, slots=True)
class Trouble:
    """Why a tracker cannot be synced."""

    cause: str
    since: datetime
    needs_person: bool = False  # as for an expired token; otherwise it should pass


@dataclass(frozen=True, slots=True)
class TrackerState:
    tracker: TrackerSettings  # those that the rest was learned under
    since: datetime  # when the team began to use this project
    cursor: str | None = None
    rechecked: int = 0  # the number of the todo whose issue was last checked for a deletion or a move
    rechecked_away: int = 0  # likewise, among the issues in other projects
    accounts: Mapping[str, str] | None = None  # Roster.tracker_accounts, when the links were last adapted to it
    synced: datetime | None = None  # when the last complete pass began
    paused_until: datetime | None = None  # the tracker asked for this pause, so no request is sent before its end
    retry_at: datetime | None = None  # after a failure; `weekloop sync` does not wait for it
    failures: int = 0  # passes in a row
    trouble: Trouble | None = None
    project: Project | None = None
    members: tuple[Member, ...] = ()
    matches: tuple[tuple[str, str], ...] = ()  # a chat account and a member's, for people whom the config does not name
    described: datetime | None = None  # when the project and its members were read
    public_accepted: bool = False  # an approver has agreed to send todos there, having been told that it is public
    question: str = ""  # the key of the alert that asks for that

    def as_of(self, now: datetime) -> "TrackerState":
        """The state without the times that a clock running ahead has left, which would hold up the sync."""
        is_misdated = is_future(self.since, now)  # and so is the cursor, which starts from there
        return replace(
            self,
            since=now if is_misdated else self.since,
            cursor=None if is_misdated else self.cursor,
            synced=None if is_future(self.synced, now) else self.synced,
            described=None if is_future(self.described, now) else self.described,
            paused_until=None if is_future(self.paused_until, now + LONGEST_PAUSE) else self.paused_until,
            retry_at=None if is_future(self.retry_at, now + LONGEST_PAUSE) else self.retry_at,
        )

    @property
    def is_public(self) -> bool:
        return bool(self.project and self.project.is_public)

    @property
    def awaits_consent(self) -> bool:
        return self.is_public and not self.public_accepted


@dataclass(frozen=True, slots=True)
class IssueDestination:
    """Where a proposal's card says that new issues will be created. Its approval covers no other."""

    tracker: TrackerSettings
    is_public: bool = False


def is_wanted(tracker: TrackerSettings, todo: Todo) -> bool:
    """Whether a todo is to get a new issue, by the reviewer's choice or else the team's."""
    is_chosen = not tracker.only_picked if todo.to_tracker is None else todo.to_tracker
    return is_chosen and todo.is_open and todo.issue is None


def creates_issue(tracker: TrackerSettings, change: Change) -> bool:
    """Whether approving a change creates an issue. Of the todos already listed, only one that it picks gets one."""
    is_offered = change.before is None or bool(change.after.to_tracker and not change.before.to_tracker)
    return is_offered and is_wanted(tracker, change.after)
