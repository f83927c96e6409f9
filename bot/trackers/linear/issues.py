"""Translates between Linear's issues and workflow states and our records."""

from collections.abc import Collection
from datetime import date, datetime

from bot.trackers.linear.api import Json
from bot.trackers.linear.text import escape_title, unescape_title
from domain.errors import RefusedError
from domain.todos import Status
from domain.trackers import Issue, IssueFields, SyncedField

ACCOUNT_PREFIX = "linear:"
# Teams name their states freely, so only the types count. For a write, the first type that the team has is taken.
_STATE_TYPES = {
    Status.OPEN: ("unstarted", "backlog", "started", "triage"),
    Status.DONE: ("completed",),
    Status.CANCELLED: ("canceled", "duplicate"),
}
_STATUSES = {kind: status for status, kinds in _STATE_TYPES.items() for kind in kinds}


def issue_of(node: Json) -> Issue:
    assignee, state = node["assignee"], node["state"]
    fields = IssueFields(
        title=unescape_title(node["title"]),
        assignee=ACCOUNT_PREFIX + assignee["id"] if assignee else None,
        due=date.fromisoformat(node["dueDate"]) if node["dueDate"] else None,
        status=_STATUSES.get(state["type"], Status.OPEN),
    )
    name = assignee["name"] if assignee else ""
    return Issue(node["id"], node["identifier"], node["url"], fields, state["name"], name)


def unless_trashed(node: Json | None) -> Issue | None:
    return issue_of(node) if node and not node["trashed"] else None


def changed_at(node: Json) -> datetime:
    """Archiving and trashing leave `updatedAt` alone."""
    return max(datetime.fromisoformat(time) for time in (node["updatedAt"], node["archivedAt"]) if time)


def input_of(fields: IssueFields, names: Collection[SyncedField]) -> Json:
    """The named fields except the status. A null clears its field."""
    inputs: dict[SyncedField, tuple[str, str | None]] = {
        "title": ("title", escape_title(fields.title)),
        "assignee": ("assigneeId", fields.assignee and fields.assignee.removeprefix(ACCOUNT_PREFIX)),
        "due": ("dueDate", fields.due.isoformat() if fields.due else None),
    }
    return dict(inputs[name] for name in names if name in inputs)


def state_id(team: Json, status: Status) -> str:
    for kind in _STATE_TYPES[status]:
        if states := [state for state in team["states"]["nodes"] if state["type"] == kind]:
            return str(min(states, key=lambda state: state["position"])["id"])
    raise RefusedError(f"The Linear team {team['key']} has no status for {status} issues. Add one in its settings.")
