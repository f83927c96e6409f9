"""Translates between Jira's issues and people and the shared records."""

from collections.abc import Collection
from datetime import date

from bot.trackers.jira.api import Json
from bot.trackers.jira.text import summary_of
from bot.trackers.jira.workflow import status_of
from domain.trackers import Issue, IssueFields, Member, SyncedField

FIELDS = ["summary", "assignee", "duedate", "status", "resolution"]

_ACCOUNT_PREFIX = "jira:"


def issue_of(found: Json, site_address: str) -> Issue:
    fields = found["fields"]
    assignee, due = fields.get("assignee"), fields.get("duedate")  # a project may hide either
    return Issue(
        id=found["id"],
        key=found["key"],
        url=url_of(found["key"], site_address),
        fields=IssueFields(
            title=fields["summary"],
            assignee=member_of(assignee).account if assignee else None,
            due=date.fromisoformat(due) if due else None,
            status=status_of(fields["status"], fields.get("resolution")),
        ),
        state=fields["status"]["name"],
        assignee_name=member_of(assignee).name if assignee else "",
    )


def url_of(key: str, site_address: str) -> str:
    return f"{site_address}/browse/{key}"


def member_of(user: Json) -> Member:
    """People may hide their e-mail address."""
    email = user.get("emailAddress") or ""
    return Member(_ACCOUNT_PREFIX + user["accountId"], user.get("displayName") or "", email=email)


def values_of(fields: IssueFields, wanted: Collection[SyncedField]) -> Json:
    """The wanted fields as Jira takes them, where null clears one. The status is not among them."""
    values: Json = {}
    if "title" in wanted:
        values["summary"] = summary_of(fields.title)
    if "assignee" in wanted:
        values["assignee"] = {"accountId": fields.assignee.removeprefix(_ACCOUNT_PREFIX)} if fields.assignee else None
    if "due" in wanted:
        values["duedate"] = fields.due.isoformat() if fields.due else None
    return values
