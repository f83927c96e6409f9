"""The parts of GitHub's replies that Weekloop reads."""

from typing import Any

from pydantic import AwareDatetime, BaseModel, TypeAdapter

from bot.trackers.github.body import due_in, note_in
from bot.trackers.github.escaping import unescape_title
from domain.todos import Status
from domain.trackers import Issue, IssueFields

ACCOUNT_PREFIX = "github:"


class Refusal(BaseModel):
    message: str = ""
    errors: list[dict[str, Any] | str] = []

    @property
    def fields(self) -> list[str]:
        """Those that failed validation."""
        return [str(error["field"]) for error in self.errors if isinstance(error, dict) and "field" in error]


class User(BaseModel):
    login: str
    name: str | None = None
    email: str | None = None

    @property
    def account(self) -> str:
        return ACCOUNT_PREFIX + self.login.lower()


class Repository(BaseModel):
    full_name: str
    private: bool
    has_issues: bool = True
    archived: bool = False


class GitHubIssue(BaseModel):
    """An issue or a pull request: they share their numbers and their lists."""

    number: int
    repository_url: str
    html_url: str
    title: str
    body: str | None = None
    state: str
    state_reason: str | None = None
    assignees: list[User] | None = None
    updated_at: AwareDatetime
    pull_request: Any = None

    @property
    def is_issue(self) -> bool:
        return self.pull_request is None

    @property
    def repository(self) -> str:
        return "/".join(self.repository_url.split("/")[-2:])

    @property
    def id(self) -> str:
        """Its key in lower case. The REST API cannot fetch an issue by any other id."""
        return f"{self.repository.lower()}#{self.number}"

    @property
    def owner(self) -> User | None:
        """The assignee who counts as the todo's owner: the one whom Weekloop put among others, or else the first."""
        assignees, noted = self.assignees or [], note_in(self.body or "", "owner")
        return min(assignees, key=lambda user: user.login.lower() != noted, default=None)

    @property
    def status(self) -> Status:
        if self.state == "closed":
            return Status.CANCELLED if self.state_reason in ("not_planned", "duplicate") else Status.DONE
        # Open only for a moment, while Weekloop changes the reason for which it is closed.
        was = note_in(self.body or "", "was")
        return Status(was) if was in (Status.DONE, Status.CANCELLED) else Status.OPEN

    def as_issue(self) -> Issue:
        owner = self.owner
        fields = IssueFields(
            unescape_title(self.title), owner.account if owner else None, due_in(self.body or ""), self.status
        )
        reason = {"not_planned": "Not planned", "duplicate": "Duplicate"}.get(self.state_reason or "", "Closed")
        state = reason if self.state == "closed" else "Open"
        key = f"{self.repository}#{self.number}"
        return Issue(self.id, key, self.html_url, fields, state, owner.login if owner else "")


USER, USERS = TypeAdapter(User), TypeAdapter(list[User])
REPOSITORY, REPOSITORIES = TypeAdapter(Repository), TypeAdapter(list[Repository])
ISSUE, ISSUES = TypeAdapter(GitHubIssue), TypeAdapter(list[GitHubIssue])
