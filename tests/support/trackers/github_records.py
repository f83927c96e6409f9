"""What the local GitHub server keeps, and the JSON in which it shows that."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime

from domain.todos import Status
from tests.support.trackers.server import StoredIssue

DUE_LINE = re.compile(r"(?m)^Due: (\d{4}-\d\d-\d\d)\s*$")
_LONG_AGO = "2020-01-01T00:00:00Z"
_USER_URLS = "avatar events followers following gists html organizations received_events repos starred subscriptions"
_REPOSITORY_URLS = """
    archive assignees blobs branches clone collaborators comments commits compare contents contributors deployments
    downloads events forks git git_commits git_refs git_tags hooks html issue_comment issue_events issues keys labels
    languages merges milestones mirror notifications pulls releases ssh stargazers statuses subscribers subscription svn
    tags teams trees"""
_REPOSITORY_COUNTS = """
    forks forks_count network_count open_issues open_issues_count size stargazers_count subscribers_count watchers
    watchers_count"""


def _each(names, value, suffix=""):
    return {name + suffix: value for name in names.split()}


@dataclass
class User:
    id: int
    login: str
    name: str | None = None
    email: str | None = None

    def as_json(self, address):
        url = f"{address}/users/{self.login}"
        identity = {"id": self.id, "node_id": f"U_{self.id}", "login": self.login, "type": "User", "url": url}
        return identity | _each(_USER_URLS, url, "_url") | {"gravatar_id": "", "site_admin": False}

    def as_profile(self, address):
        return (
            self.as_json(address)
            | _each("bio blog company hireable location", None)
            | _each("followers following public_gists public_repos", 0)
            | _each("created_at updated_at", _LONG_AGO)
            | {"name": self.name, "email": self.email, "user_view_type": "public"}
        )


@dataclass(eq=False)
class Repository:
    id: int
    name: str
    private: bool = True
    has_issues: bool = True
    archived: bool = False
    is_visible: bool = True  # to the token
    can_write_issues: bool = True  # the token's permission
    can_push: bool = True  # its account's; without it, assignees are dropped
    former_names: list = field(default_factory=list)
    items: dict = field(default_factory=dict)  # by number, also those that were deleted or moved away

    def as_json(self, address):
        url, (owner, name) = f"{address}/repos/{self.name}", self.name.split("/")
        return (
            {"id": self.id, "node_id": f"R_{self.id}", "name": name, "full_name": self.name, "url": url}
            | {"owner": User(1, owner).as_json(address), "default_branch": "main"}
            | {"private": self.private, "has_issues": self.has_issues, "archived": self.archived}
            | _each(_REPOSITORY_URLS, url, "_url")
            | _each(_REPOSITORY_COUNTS, 0)
            | _each("disabled fork has_discussions has_downloads has_pages has_projects has_wiki", False)
            | _each("description homepage language license", None)
            | _each("created_at pushed_at updated_at", _LONG_AGO)
        )


@dataclass(eq=False)
class Item:
    """An issue or a pull request."""

    id: int
    repository: Repository
    number: int
    author: User
    created_at: datetime
    updated_at: datetime
    title: str = ""
    body: str | None = None
    assignees: list = field(default_factory=list)
    state: str = "open"
    state_reason: str | None = None
    is_pull_request: bool = False
    is_deleted: bool = False
    moved_to: "Item | None" = None
    revision: int = 0  # orders the changes of one second
    is_unlisted: bool = False  # it was created while lists lag
    listed_as: "Item | None" = None  # the copy that a lagging list shows

    @property
    def key(self):
        return f"{self.repository.name}#{self.number}"

    @property
    def exists(self):
        return not self.is_deleted and not self.moved_to

    def web_address(self, address):
        return f"{address}/{self.repository.name}/{'pull' if self.is_pull_request else 'issues'}/{self.number}"

    def as_stored(self, address):
        due = DUE_LINE.search(self.body or "")
        closed = Status.DONE if self.state_reason in (None, "completed") else Status.CANCELLED
        return StoredIssue(
            self.key,
            self.web_address(address),
            self.title,
            self.body or "",
            f"github:{self.assignees[0].login.lower()}" if self.assignees else None,
            date.fromisoformat(due[1]) if due else None,
            closed if self.state == "closed" else Status.OPEN,
        )

    def as_json(self, address):
        repository = f"{address}/repos/{self.repository.name}"
        url, updated_at = f"{repository}/issues/{self.number}", f"{self.updated_at:%Y-%m-%dT%H:%M:%SZ}"
        assignees = [user.as_json(address) for user in self.assignees]
        shown = (
            {"id": self.id, "node_id": f"I_{self.id}", "number": self.number, "user": self.author.as_json(address)}
            | {"url": url, "repository_url": repository, "html_url": self.web_address(address)}
            | _each("comments events labels", url, "_url")
            | {"title": self.title, "body": self.body, "state": self.state, "state_reason": self.state_reason}
            | {"assignees": assignees, "assignee": assignees[0] if assignees else None}
            | {"labels": [], "milestone": None, "locked": False, "comments": 0}
            | {"created_at": f"{self.created_at:%Y-%m-%dT%H:%M:%SZ}", "updated_at": updated_at}
            | {"closed_at": updated_at if self.state == "closed" else None}
        )
        if self.is_pull_request:
            shown["pull_request"] = {"url": url} | _each("diff html patch", url, "_url")
        return shown
