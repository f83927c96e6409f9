"""The projects, people and issues of an invented Jira site, and what people do to them."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta, timezone

from domain.todos import Status
from tests.support.trackers.jira_workflows import USUAL
from tests.support.trackers.server import StoredIssue, TrackerServer

ACCOUNT_ZONE = timezone(timedelta(hours=-8))
BOT = "712020:00000000-0000-4000-8000-000000000000"
SCREEN = ("project", "issuetype", "summary", "description", "assignee", "duedate", "labels", "reporter")


@dataclass
class IssueType:
    name: str
    level: int = 0  # -1 for a subtask, 1 for an epic
    screen: list = field(default_factory=lambda: list(SCREEN))
    required: list = field(default_factory=lambda: ["project", "issuetype", "summary"])


@dataclass
class JiraIssue:
    id: str
    key: str
    status: str
    created: datetime
    updated: datetime
    creator: str = "someone"
    summary: str = ""
    type_id: str = "4"
    description: dict | None = None
    assignee: str | None = None  # an account's id
    duedate: date | None = None
    resolution: str | None = None
    properties: dict = field(default_factory=dict)
    archived: bool = False

    @property
    def project(self):
        return self.key.partition("-")[0]


class JiraSite(TrackerServer):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.projects = {"ENG": "Engineering", "OPS": "Operations"}
        self.types = {"1": IssueType("Epic", 1), "2": IssueType("Subtask", -1), "3": IssueType("Bug")}
        self.types["4"] = self.task = IssueType("Task")
        self.edit_screen = list(SCREEN)
        self.workflow = USUAL
        self.default_assignee = None
        self.users = {BOT: {"accountId": BOT, "accountType": "app", "displayName": "Weekloop", "active": True}}
        self.stored = {}  # by id
        self._ids = {}  # by every key that an issue has had
        self._numbers = Counter()
        self._index = {}  # what search knows while it lags: a changed issue as it was, and None for a new one
        self._last_change = None

    def add_member(self, name, handle, email=""):
        """Without an address, the member has hidden it. Jira has no handles."""
        account_id = f"712020:00000000-0000-4000-8000-{len(self.users):012}"
        user = {"accountId": account_id, "accountType": "atlassian", "displayName": name, "active": True}
        self.users[account_id] = user | ({"emailAddress": email} if email else {})
        return f"jira:{account_id}"

    def add_issue(self, title, **fields):
        with self.lock:
            issue = self.new_issue("ENG")
            self.edit(issue.key, title=title, **fields)
            return self._as_stored(issue)

    def issues(self):
        with self.lock:
            return [self._as_stored(issue) for issue in self.stored.values()]

    def edit(self, key, **fields):
        with self.lock:
            issue = self.touch(self.find(key))
            issue.summary, issue.duedate = fields.pop("title", issue.summary), fields.pop("due", issue.duedate)
            if "assignee" in fields:
                issue.assignee = (fields.pop("assignee") or "").removeprefix("jira:") or None
            if text := fields.pop("description", ""):
                issue.description = {"type": "paragraph", "content": [{"type": "text", "text": text}]}
            if status := fields.pop("status", None):
                self.set_status(
                    issue, *((self.workflow.first,) if status is Status.OPEN else self.workflow.closed[status])
                )
            assert not fields

    def move(self, key):
        with self.lock:
            issue = self.touch(self.find(key))
            issue.key = self._next_key("OPS" if issue.project == "ENG" else "ENG", issue.id)
            return issue.key

    def delete(self, key):
        with self.lock:
            del self.stored[self.find(key).id]

    def find(self, id_or_key):
        return self.stored.get(self._ids.get(id_or_key.upper(), id_or_key))

    def new_issue(self, project, **fields):
        issue_id, now = str(10_000 + len(self._ids)), self._now()
        issue = JiraIssue(issue_id, self._next_key(project, issue_id), self.workflow.first, now, now, **fields)
        self.stored[issue_id] = issue
        if self.search_lags:
            self._index[issue_id] = None
        return issue

    def touch(self, issue):
        """Call this before changing an issue."""
        if self.search_lags:
            self._index.setdefault(issue.id, replace(issue))
        else:
            self._index.clear()
        issue.updated = self._now()
        return issue

    def set_status(self, issue, status, resolution=None):
        issue.status = status
        if resolution or self.workflow.clears_resolution:
            issue.resolution = resolution

    def indexed(self):
        """The issues as search sees them."""
        if not self.search_lags:
            self._index.clear()
        seen = (self._index.get(issue.id, issue) for issue in self.stored.values())
        return [issue for issue in seen if issue and not issue.archived]

    def status_json(self, status):
        return {"name": status, "statusCategory": {"key": self.workflow.categories[status]}}

    def issue_json(self, issue, fields, properties=()):
        values = {
            "summary": issue.summary,
            "description": issue.description,
            "assignee": self.users.get(issue.assignee),
            "duedate": issue.duedate and issue.duedate.isoformat(),
            "status": self.status_json(issue.status),
            "resolution": issue.resolution and {"name": issue.resolution},
            "created": _time_text(issue.created) if "created" in fields else None,
            "updated": _time_text(issue.updated) if "updated" in fields else None,
        }
        found = {"id": issue.id}
        if wanted := {name: value for name, value in values.items() if name in fields}:
            found |= {"key": issue.key, "fields": wanted}
        if properties:
            found["properties"] = {name: value for name, value in issue.properties.items() if name in properties}
        return found

    def _now(self):
        """The clock's time in whole milliseconds, and later than the last change even if the clock stands still."""
        now = self.clock()
        now -= timedelta(microseconds=now.microsecond % 1000)
        self._last_change = max(now, self._last_change or now) + timedelta(milliseconds=1)
        return self._last_change

    def _next_key(self, project, issue_id):
        self._numbers[project] += 1
        self._ids[key := f"{project}-{self._numbers[project]}"] = issue_id
        return key

    def _as_stored(self, issue):
        return StoredIssue(
            issue.key,
            f"{self.address}/browse/{issue.key}",
            issue.summary,
            text_in(issue.description).strip() if issue.description else "",
            issue.assignee and f"jira:{issue.assignee}",
            issue.duedate,
            self.workflow.meaning(issue.status, issue.resolution),
        )


def text_in(node):
    ending = {"paragraph": "\n\n", "hardBreak": "\n"}.get(node["type"], "")
    return node.get("text", "") + "".join(map(text_in, node.get("content", ()))) + ending


def _time_text(moment):
    """Such as 2024-11-29T10:44:51.887-0800."""
    return re.sub(r":(\d\d)$", r"\1", moment.astimezone(ACCOUNT_ZONE).isoformat(timespec="milliseconds"))
