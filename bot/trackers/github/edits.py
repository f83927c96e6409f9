"""Works out the requests that change some fields of an issue and leave the rest as people made it."""

from collections.abc import Collection
from typing import Any

from bot.trackers.github.body import with_due, with_note
from bot.trackers.github.escaping import escape_title
from bot.trackers.github.replies import ACCOUNT_PREFIX, GitHubIssue
from domain.todos import Status
from domain.trackers import IssueFields, SyncedField

_STATES = {
    Status.OPEN: {"state": "open", "state_reason": "reopened"},
    Status.DONE: {"state": "closed", "state_reason": "completed"},
    Status.CANCELLED: {"state": "closed", "state_reason": "not_planned"},
}


def logins_of(account: str | None) -> list[str]:
    return [account.removeprefix(ACCOUNT_PREFIX)] if account else []


def patches(issue: GitHubIssue, fields: IssueFields, changed: Collection[SyncedField]) -> list[dict[str, Any]]:
    """The bodies of the PATCH requests, in order."""
    patch: dict[str, Any] = {}
    body = issue.body or ""
    if "title" in changed:
        patch["title"] = escape_title(fields.title)
    if "due" in changed:
        body = with_due(body, fields.due)
    if "assignee" in changed:
        # The list is replaced whole, and comes back in an order of GitHub's choosing.
        owner, former = logins_of(fields.assignee), issue.owner
        others = [user.login for user in issue.assignees or () if user != former and user.account != fields.assignee]
        patch["assignees"] = owner + others
        body = with_note(body, "owner", owner[0] if owner and others else None)
    if "status" in changed:
        body = with_note(body, "was", None)
        if issue.state == "open" or fields.status is not issue.status:
            patch |= _STATES[fields.status]
    if issue.state == patch.get("state") == "closed":
        # The reason is ignored unless the state changes. If only the first request gets through, the note
        # keeps the issue from being read as reopened.
        reopening = _STATES[Status.OPEN] | {"body": with_note(issue.body or "", "was", issue.status)}
        return [reopening, patch | {"body": body}]
    if body != (issue.body or ""):
        patch["body"] = body
    return [patch] if patch else []
