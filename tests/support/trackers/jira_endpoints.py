"""What each of Jira's endpoints does for a request that has passed the schema."""

from datetime import date

from tests.support.trackers.jira_fields import effects_of, field_errors
from tests.support.trackers.jira_search import matching
from tests.support.trackers.jira_site import BOT
from tests.support.trackers.server import Reply

NO_PROJECT = "No project could be found with that key."


def refusal(status, *messages, **errors):
    return Reply(status, {"errorMessages": list(messages), "errors": errors})


def myself(site, request):
    return Reply(200, site.users[BOT]) if site.signed_in else refusal(401, "Client must be authenticated.")


def server_info(site, request):
    return Reply(200, {"baseUrl": site.address, "deploymentType": "Cloud"})


def permissions(site, request):
    if "projectKey" in request.query and not (
        site.may("BROWSE_PROJECTS") and request.query["projectKey"] in site.projects
    ):
        return refusal(404, NO_PROJECT)
    asked = request.query["permissions"].split(",")
    return Reply(200, {"permissions": {key: {"key": key, "havePermission": site.may(key)} for key in asked}})


def projects(site, request):
    visible = site.projects if site.may("BROWSE_PROJECTS") else {}
    return _page(site, request, "values", [{"key": key, "name": name} for key, name in visible.items()])


def assignable_users(site, request):
    if request.query.get("project") not in site.projects:
        return refusal(404, NO_PROJECT)
    prefix = request.query.get("query", "").lower()
    users = [
        user
        for user in site.users.values()
        if site.signed_in
        and any(user.get(name, "").lower().startswith(prefix) for name in ("displayName", "emailAddress"))
    ]
    return Reply(200, _page(site, request, "users", users).body["users"])


def issue_types(site, request, project):
    if project not in site.projects or not site.may("BROWSE_PROJECTS"):
        return refusal(404, NO_PROJECT)
    types = [
        {"id": type_id, "name": kind.name, "subtask": kind.level < 0, "hierarchyLevel": kind.level}
        for type_id, kind in site.types.items()
        if site.may("CREATE_ISSUES")
    ]
    return _page(site, request, "issueTypes", types)


def create_fields(site, request, project, type_id):
    kind = site.types[type_id]
    fields = {name: _field(name, name in kind.required) | {"fieldId": name} for name in kind.screen}
    fields["project"]["allowedValues"] = [{"key": project, "name": site.projects[project]}]
    return _page(site, request, "fields", list(fields.values()))


def create(site, request):
    fields = request.body.get("fields", {})
    project, type_id = fields.get("project", {}).get("key"), fields.get("issuetype", {}).get("id")
    if project not in site.projects or not site.may("CREATE_ISSUES"):
        return refusal(400, project="The project does not exist, or you may not create issues in it.")
    if type_id not in site.types:
        return refusal(400, issuetype="Specify a valid issue type")
    if errors := field_errors(site, fields, site.types[type_id].screen, site.types[type_id].required):
        return refusal(400, **errors)
    properties = {one["key"]: one["value"] for one in request.body.get("properties", ())}
    issue = site.new_issue(project, creator=BOT, type_id=type_id, properties=properties, assignee=site.default_assignee)
    _store(site, issue, fields)
    return Reply(201, {"id": issue.id, "key": issue.key, "self": f"{site.address}/rest/api/3/issue/{issue.id}"})


def read(site, request, issue):
    return Reply(200, site.issue_json(issue, request.query.get("fields", "").split(",")))


def edit(site, request, issue):
    fields = request.body["fields"]
    locked = site.locks_closed_issues and site.workflow.categories[issue.status] == "done"
    if errors := field_errors(site, fields, () if locked else site.edit_screen):
        return refusal(400, **errors)
    _store(site, site.touch(issue), fields)
    return Reply(204)


def assign(site, request, issue):
    fields = {"assignee": request.body if request.body["accountId"] else None}
    if not site.may("ASSIGN_ISSUES"):
        return refusal(403, "You do not have permission to assign issues.")
    if errors := field_errors(site, fields, fields):
        return refusal(400, **errors)
    _store(site, site.touch(issue), fields)
    return Reply(204)


def transitions(site, request, issue):
    listed = [
        {"id": step_id, "name": step.to, "to": site.status_json(step.to)}
        | ({"fields": _step_fields(site, step)} if request.query.get("expand") == "transitions.fields" else {})
        for step_id, step in _offered(site, issue).items()
    ]
    return Reply(200, {"transitions": listed})


def transition(site, request, issue):
    if not (step := _offered(site, issue).get(request.body["transition"]["id"])):
        return refusal(400, "The transition is not valid for this issue.")
    fields, screen = request.body.get("fields", {}), _step_fields(site, step)
    if errors := field_errors(site, fields, screen, [name for name in screen if screen[name]["required"]]):
        return refusal(400, **errors)
    resolution = site.workflow.resolutions[int(fields["resolution"]["id"])] if "resolution" in fields else None
    site.set_status(site.touch(issue), step.to, resolution)
    return Reply(204)


def bulk_fetch(site, request):
    wanted = request.body["issueIdsOrKeys"]
    if not 0 < len(wanted) <= 100:
        return refusal(400, "Between 1 and 100 issues must be given.")
    found = [issue for issue in map(site.find, wanted) if issue and site.may("BROWSE_PROJECTS")]
    issues = [site.issue_json(one, request.body.get("fields", ())) for one in found if one.key not in site.unloadable]
    errors = [{"id": one.id, "errorMessage": "Try again."} for one in found if one.key in site.unloadable]
    return Reply(200, {"issues": issues, "issueErrors": errors})


def search(site, request):
    asked = request.body
    try:
        found = matching(site.indexed() if site.may("BROWSE_PROJECTS") else [], asked.get("jql", ""))
    except ValueError as error:
        site.violations.append(str(error))
        return refusal(400, str(error))
    start = int(asked.get("nextPageToken", "after-0").removeprefix("after-"))
    end = start + min(asked.get("maxResults", 50), site.search_page_size)
    issues = [site.issue_json(one, asked.get("fields", ()), asked.get("properties", ())) for one in found[start:end]]
    if end < len(found) or site.repeats_page_token:
        return Reply(
            200, {"issues": issues, "isLast": False, "nextPageToken": f"after-{end if end < len(found) else start}"}
        )
    return Reply(200, {"issues": issues, "isLast": True})


def _page(site, request, name, items):
    start, size = int(request.query.get("startAt", 0)), min(int(request.query.get("maxResults", 50)), site.page_size)
    return Reply(200, {name: items[start : start + size], "startAt": start, "maxResults": size, "total": len(items)})


def _field(name, required):
    described = {"key": name, "name": name.capitalize(), "operations": ["set"], "schema": {"type": "any"}}
    return described | {"required": required, "hasDefaultValue": False}


def _offered(site, issue):
    return site.workflow.offered(issue.status) if site.may("TRANSITION_ISSUES") else {}


def _step_fields(site, step):
    fields = {"customfield_10001": _field(step.requires, required=True)} if step.requires else {}
    if step.resolution:
        allowed = [{"id": str(number), "name": name} for number, name in enumerate(site.workflow.resolutions)]
        fields["resolution"] = _field("resolution", step.resolution == "required") | {"allowedValues": allowed}
    return fields


def _store(site, issue, fields):
    issue.summary = fields.get("summary", issue.summary).strip()
    if "description" in fields:
        issue.description = fields["description"]
        site.side_effects += effects_of(issue.description)
    if "assignee" in fields:
        issue.assignee = fields["assignee"] and fields["assignee"]["accountId"]
    if "duedate" in fields:
        issue.duedate = fields["duedate"] and date.fromisoformat(fields["duedate"])
