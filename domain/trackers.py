"""An issue tracker that a team's todos are kept in step with: its settings, its issues and its interface."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, Protocol

from domain.todos import Status

TrackerKind = Literal["linear", "github", "jira"]
SyncedField = Literal["title", "assignee", "due", "status"]

TRACKER_TITLES: Mapping[TrackerKind, str] = {"linear": "Linear", "github": "GitHub", "jira": "Jira"}


@dataclass(frozen=True, slots=True)
class TrackerSettings:
    kind: TrackerKind
    project: str  # "acme/launch" on GitHub, a team's key on Linear, a project's key on Jira
    url: str | None = None  # the API's address; by default the hosted service's
    only_picked: bool = False  # a todo is sent only if the reviewer picks it
    quotations: bool = False  # an issue quotes the messages behind its todo

    @property
    def title(self) -> str:
        return TRACKER_TITLES[self.kind]

    def is_same_service(self, other: "TrackerSettings") -> bool:
        """Whether an issue's id means the same under both settings. Letter case and a final slash do not count."""
        address, other_address = ((each.url or "").lower().rstrip("/") for each in (self, other))
        return self.kind == other.kind and address == other_address

    def is_same_project(self, other: "TrackerSettings") -> bool:
        return self.is_same_service(other) and self.project.lower() == other.project.lower()

    def holds(self, key: str) -> bool:
        """Whether an issue's key is one of this project's."""
        return key.lower().startswith(f"{self.project.lower()}{'#' if self.kind == 'github' else '-'}")


def is_tracker_account(account: str) -> bool:
    return ":" in account and account.partition(":")[0].strip().lower() in TRACKER_TITLES


@dataclass(frozen=True, slots=True)
class Project:
    key: str  # as in TrackerSettings.project
    name: str
    is_public: bool = False
    has_due_dates: bool = True


@dataclass(frozen=True, slots=True)
class Member:
    """Somebody who can be given a project's issues."""

    account: str  # "github:ana-r", in lower case; on Linear and Jira, the kind and the user's id
    name: str
    handle: str = ""
    email: str = ""


@dataclass(frozen=True, slots=True)
class IssueFields:
    """What travels in both directions. Text is as people read it: an adapter adds and removes any escaping."""

    title: str
    assignee: str | None = None  # a Member.account
    due: date | None = None
    status: Status = Status.OPEN


@dataclass(frozen=True, slots=True)
class Issue:
    id: str  # what the adapter needs to find it again
    key: str  # "ENG-431" or "acme/launch#26"
    url: str
    fields: IssueFields
    state: str  # in the tracker's own words, such as "In Review"
    assignee_name: str = ""


@dataclass(frozen=True, slots=True)
class NewIssue:
    marker: str  # a UUID v4, stored before the first attempt, by which the issue is found after a lost reply
    fields: IssueFields  # its status is always open
    paragraphs: tuple[str, ...] = ()  # the description, as plain text that may not mention, link or format
    source: str | None = None  # the address of the message behind it


@dataclass(frozen=True, slots=True)
class IssueUpdates:
    issues: Sequence[Issue]  # may hold issues that have not changed, and ones that no todo is linked to
    cursor: str
    deleted: Sequence[str] = ()  # ids, where the tracker lists deletions


class Tracker(Protocol):
    """One project of a tracker. Calls block, never repeat a write, and raise PlatformError.

    A RefusedError will recur until a person acts, and a TokenError is one that concerns every call.
    """

    creates_once: bool  # whether `create` may be repeated with the same marker

    def project(self) -> Project: ...

    def projects(self) -> list[Project]:
        """Every project that the token can reach."""

    def members(self) -> list[Member]: ...

    def create(self, issue: NewIssue) -> Issue:
        """Create an issue, and return it as the tracker kept it, which may be without its assignee or its date."""

    def find_created(self, marker: str, since: datetime) -> Issue | None:
        """Look for an issue whose creation was not confirmed. Searches lag, so None proves nothing."""

    def look_up(self, key: str) -> Issue | None:
        """The issue with this key, or None if the token sees none."""

    def get(self, issue_id: str) -> Issue | None:
        """An issue as it is now, under its new id and key if it has moved. None if it was deleted."""

    def update(self, issue: Issue, fields: IssueFields, changed: Collection[SyncedField]) -> Issue:
        """Write the changed fields of an issue that was just read, and return it as the tracker kept it."""

    def updates(self, cursor: str | None, since: datetime) -> IssueUpdates:
        """The project's issues that have changed since the cursor, or without one since that time."""

    def recheck(self, issue_ids: Sequence[str]) -> dict[str, Issue | None]:
        """As `get`, for as many of the first of these as one request can tell: `updates` misses deletions and moves."""

    def close(self) -> None: ...
