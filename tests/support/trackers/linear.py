"""A strict local Linear with two teams, ENG and OPS: its API, with the errors that each mistake gets."""

import re
from datetime import timedelta
from uuid import uuid4

from domain.trackers import TrackerSettings
from tests.support.trackers.linear_graphql import LinearError, SchemaError, page_of, run
from tests.support.trackers.linear_markdown import effects_of, rewritten
from tests.support.trackers.linear_workspace import LinearWorkspace
from tests.support.trackers.server import Reply

API_KEY = "lin_api_" + "invented" * 5
_UUID_V4 = r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"


class LinearServer(LinearWorkspace):
    variables = {"LINEAR_API_KEY": API_KEY}  # noqa: RUF012

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.authorization = API_KEY
        self.error_status = 200  # for errors in the input, which have also been seen with 400
        self.read_only = False
        self.hidden_teams = set()  # by key

    @property
    def settings(self):
        return TrackerSettings("linear", "ENG", f"{self.address}/graphql")

    def operation_of(self, request):
        query = (request.body or {}).get("query", "")
        return "create" if "issueCreate" in query else "update" if "issueUpdate" in query else "read"

    def answer(self, request):
        if (request.method, request.path) != ("POST", "/graphql"):
            return Reply(404, {"error": "Not found"})
        if (given := request.headers.get("Authorization", "")) != self.authorization or self.token_expired:
            error = LinearError("Authentication required", "AUTHENTICATION_ERROR", "authentication error")
            return Reply(400 if given.startswith("Bearer lin_api_") else 401, {"errors": [error.formatted]})
        try:
            body = run(self._root(), request.body["query"], request.body.get("variables") or {})
        except SchemaError as error:
            self.violations.append(str(error))
            refusal = LinearError(str(error), "GRAPHQL_VALIDATION_FAILED", "graphql error")
            return Reply(400, {"errors": [refusal.formatted]})
        return Reply(self.error_status if "errors" in body else 200, body)

    def throttled(self):
        headers = {
            "X-RateLimit-Requests-Remaining": 0,
            "X-RateLimit-Requests-Reset": round(self.paused_until.timestamp() * 1000),
            "X-RateLimit-Complexity-Remaining": 2_900_000,
            "X-RateLimit-Complexity-Reset": round((self.clock() + timedelta(hours=1)).timestamp() * 1000),
        }
        error = LinearError("Rate limit exceeded", "RATELIMITED", "ratelimited")
        return Reply(400, {"errors": [error.formatted]}, headers)

    def _root(self):
        teams = [team for key, team in self.teams.items() if key not in self.hidden_teams]
        return {
            "teams": lambda _, **paging: page_of(teams, **paging),
            "users": lambda _, **paging: page_of(self.users.values(), **paging),
            "issue": self._issue,
            "issues": self._list,
            "issueCreate": self._create,
            "issueUpdate": self._update,
        }

    def _issue(self, _, id):
        if not re.fullmatch(rf"{_UUID_V4}|[A-Z][A-Z0-9]*-\d+", id):
            raise _invalid("id must be a UUID or an issue identifier")
        record = self.records.get(self._ids_by_key.get(id, id))
        if not record or record["team"]["key"] in self.hidden_teams:
            raise LinearError("Entity not found: Issue", for_people="Could not find referenced Issue.")
        return record

    def _list(self, _, orderBy, includeArchived=False, **paging):  # noqa: N803
        listed = (
            record
            for record in self.records.values()
            if (includeArchived or not record["archivedAt"])
            and record["team"]["key"] not in self.hidden_teams
            and (record["id"], self.search_lags) not in self._unlisted
        )
        return page_of(listed, order=lambda record: record[orderBy] + record["id"], **paging)

    def _create(self, _, input):
        values = {"id": str(uuid4()), "title": ""} | input
        if not re.fullmatch(_UUID_V4, issue_id := values.pop("id")):
            raise _invalid("id must be a UUID")
        if issue_id in self.records:
            raise LinearError("conflict on insert of Issue", for_people=f"Entity Issue with id {issue_id} exists.")
        team = _referenced("Team", self.teams.values(), values.pop("teamId"))
        record = self._blank(issue_id, team)
        return {"success": True, "issue": self._insert(record | self._accepted(team, values))}

    def _update(self, _, id, input):
        record = self._issue(None, id)
        if changes := self._accepted(record["team"], input):
            record.update(changes)
            self._touch(record)
        return {"success": True, "issue": record}

    def _accepted(self, team, values):
        """The changes to a record that this input makes, once all of it has been checked."""
        if self.read_only:
            raise LinearError("Invalid scope: `write` required", "FORBIDDEN", "forbidden")
        changes = {}
        for name, value in values.items():
            match name:
                case "title" if not 0 < len(value.strip().encode("utf-16-le")) // 2 <= 255:
                    raise _invalid("title must have 1 to 255 characters")
                case "title":
                    changes[name] = value.strip()
                case "description":
                    changes[name] = rewritten(value)
                case "dueDate" if value is None or re.fullmatch(r"\d{4}-\d\d-\d\d", value):
                    changes[name] = value
                case "assigneeId":
                    active = (user for user in self.users.values() if user["active"])
                    changes["assignee"] = value and _referenced("User", active, value)
                case "stateId":
                    changes["state"] = _referenced("WorkflowState", team["states_by_name"].values(), value)
                case _:
                    raise SchemaError(f"{name} cannot be {value!r}")
        self.side_effects += effects_of(values.get("title", ""), values.get("description", ""))
        return changes


def _referenced(kind, records, wanted_id):
    if not re.fullmatch(_UUID_V4, wanted_id):
        raise _invalid(f"the id of a {kind} must be a UUID")
    for record in records:
        if record["id"] == wanted_id:
            return record
    raise LinearError(f"Entity not found: {kind}", for_people=f"Could not find referenced {kind}.")


def _invalid(reason):
    return LinearError("Argument Validation Error", "INVALID_INPUT", for_people=reason)
