"""Creates and edits issues, doing without the fields that the project does not take."""

from contextlib import suppress

from bot.trackers.jira.api import JiraApi, Json
from bot.trackers.jira.errors import BadRequestError, ForbiddenError
from bot.trackers.jira.issues import values_of
from bot.trackers.jira.screens import CreateScreen
from bot.trackers.jira.search import MARKER_PROPERTY
from bot.trackers.jira.text import description_of, plain_description
from domain.trackers import NewIssue

_DISPENSABLE = {"assignee", "duedate", "description"}


def create_issue(api: JiraApi, project: str, screen: CreateScreen, issue: NewIssue) -> tuple[Json, Json]:
    """Returns Jira's reply and the fields that it took. A null assignee keeps the project's default one away."""
    values = values_of(issue.fields, ("title", "assignee", "due") if issue.fields.due else ("title", "assignee"))
    if description := description_of(issue):
        values["description"] = description
    if_required = {
        "description": plain_description(values["summary"]),
        "reporter": {"accountId": api.account_id()},
        "labels": ["weekloop"],
    }
    fields = {
        **{name: value for name, value in if_required.items() if name in screen.required},
        **{name: value for name, value in values.items() if name in screen.fields or name not in _DISPENSABLE},
        "project": {"key": project},
        "issuetype": {"id": screen.type_id},
    }
    properties = [{"key": MARKER_PROPERTY, "value": {"marker": issue.marker}}]
    while True:
        try:
            return api.write("POST", "/issue", {"fields": fields, "properties": properties}), fields
        except BadRequestError as error:
            kept = _without_rejected(fields, error, _DISPENSABLE - screen.required)
            # The owner may be unassignable, or the project may insist on its default assignee: try nobody first.
            fields = {"assignee": None, **kept} if fields.get("assignee") else kept


def edit_issue(api: JiraApi, issue_id: str, fields: Json) -> None:
    taken = fields
    while taken:
        try:
            api.write("PUT", f"/issue/{issue_id}", {"fields": taken})
            break
        except BadRequestError as error:
            taken = _without_rejected(taken, error, _DISPENSABLE)
    if "assignee" in fields and "assignee" not in taken:
        assign(api, issue_id, fields["assignee"])


def assign(api: JiraApi, issue_id: str, assignee: Json | None) -> None:
    """This works even where the assignee is on no screen. If Jira refuses, the issue keeps the one that it has."""
    with suppress(BadRequestError, ForbiddenError):
        api.write("PUT", f"/issue/{issue_id}/assignee", assignee or {"accountId": None})


def _without_rejected(fields: Json, error: BadRequestError, dispensable: set[str]) -> Json:
    """The fields for another attempt, which is safe since a rejected request has no effect. Or else the error."""
    if not error.fields or not error.fields <= dispensable & fields.keys():
        raise error
    return {name: value for name, value in fields.items() if name not in error.fields}
