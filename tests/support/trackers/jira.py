"""A strict local Jira Cloud: it checks who is asking and what they send, and passes the request to its endpoint."""

import math
import re
from base64 import b64encode
from typing import ClassVar

from domain.trackers import TrackerSettings
from tests.support.trackers import jira_endpoints as endpoints
from tests.support.trackers import jira_schema
from tests.support.trackers.jira_endpoints import refusal
from tests.support.trackers.jira_site import JiraSite
from tests.support.trackers.server import Reply

CLOUD_ID = "11111111-2222-4333-8444-555555555555"
GATEWAY_PATH = f"/ex/jira/{CLOUD_ID}"  # the same port plays the gateway, under this path

_ISSUE = "/issue/{issueIdOrKey}"
_ROUTES = {
    ("GET", "/myself"): endpoints.myself,
    ("GET", "/serverInfo"): endpoints.server_info,
    ("GET", "/mypermissions"): endpoints.permissions,
    ("GET", "/project/search"): endpoints.projects,
    ("GET", "/user/assignable/search"): endpoints.assignable_users,
    ("GET", "/issue/createmeta/{projectIdOrKey}/issuetypes"): endpoints.issue_types,
    ("GET", "/issue/createmeta/{projectIdOrKey}/issuetypes/{issueTypeId}"): endpoints.create_fields,
    ("POST", "/issue"): endpoints.create,
    ("POST", "/issue/bulkfetch"): endpoints.bulk_fetch,
    ("POST", "/search/jql"): endpoints.search,
    ("GET", _ISSUE): endpoints.read,
    ("PUT", _ISSUE): endpoints.edit,
    ("PUT", f"{_ISSUE}/assignee"): endpoints.assign,
    ("GET", f"{_ISSUE}/transitions"): endpoints.transitions,
    ("POST", f"{_ISSUE}/transitions"): endpoints.transition,
}
_NOT_IN_SCHEMA = {"/project/search"}  # the schema at hand is an extract


class JiraServer(JiraSite):
    variables: ClassVar = {
        "JIRA_EMAIL": "bot@example.com",
        "JIRA_API_TOKEN": "ATATT3xFfGF0-invented_for_tests=0A1B2C3D",
    }

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.token_has_scopes = False  # then it works only at the gateway
        self.tells_failed_login = True  # in a header
        self.data_center_reply = None  # makes it a Data Center, which gives visitors this Reply to version 3
        self.allows_unassigned = True
        self.is_public = False
        self.denied = set()  # permissions, such as "TRANSITION_ISSUES"
        self.locks_closed_issues = False
        self.conflicts = 0  # so many of the next edits and transitions get a 409
        self.unloadable = set()  # the keys that a bulk fetch lists as errors
        self.page_size = 50
        self.search_page_size = 100
        self.repeats_page_token = False  # the last page of a search then leads to itself
        self.signed_in = False  # whether the request in hand is

    @property
    def settings(self):
        return TrackerSettings("jira", "ENG", self.address)

    def may(self, permission):
        return permission not in self.denied if self.signed_in else self.is_public and permission == "BROWSE_PROJECTS"

    def operation_of(self, request):
        if request.method == "POST" and request.path.endswith("/issue"):
            return "create"
        return "read" if request.method == "GET" or request.path.endswith(("/jql", "/bulkfetch")) else "update"

    def throttled(self):
        reply = refusal(429, "Rate limit exceeded.")
        seconds = math.ceil((self.paused_until - self.clock()).total_seconds())
        reply.headers = {"Retry-After": seconds, "RateLimit-Reason": "jira-burst-based"}
        return reply

    def answer(self, request):
        if self.data_center_reply:
            return Reply(401) if "Authorization" in request.headers else self.data_center_reply
        if request.path == "/_edge/tenant_info":
            return Reply(200, {"cloudId": CLOUD_ID})
        at_gateway = request.path.startswith(GATEWAY_PATH)
        credentials = b64encode("{JIRA_EMAIL}:{JIRA_API_TOKEN}".format(**self.variables).encode()).decode()
        is_valid = request.headers.get("Authorization") == f"Basic {credentials}" and not self.token_expired
        self.signed_in = is_valid and (at_gateway or not self.token_has_scopes)
        if at_gateway and not self.signed_in:
            return Reply(401, {"code": 401, "message": "Unauthorized"})
        reply = self._route(request, request.path.removeprefix(GATEWAY_PATH))
        if "Authorization" in request.headers and not self.signed_in and self.tells_failed_login:
            reply.headers["X-Seraph-LoginReason"] = "AUTHENTICATED_FAILED"
        return reply

    def _route(self, request, path):
        for (method, route), endpoint in _ROUTES.items():
            match = re.fullmatch("/rest/api/3" + re.sub(r"\{\w+\}", "([^/]+)", route), path)
            if match and method == request.method:
                assert route in _NOT_IN_SCHEMA or jira_schema.describes(route, method)
                if problems := jira_schema.request_problems(route, request):
                    self.violations += [f"{method} {path}: {problem}" for problem in problems]
                    return refusal(400, *problems)
                carry_out = self._on_issue if route.startswith(_ISSUE) else lambda run, *given: run(self, *given)
                reply = carry_out(endpoint, request, *match.groups())
                self.violations += [
                    f"reply to {path}: {one}" for one in jira_schema.reply_problems(route, request, reply)
                ]
                return reply
        self.violations.append(f"{request.method} {path} is not in the API")
        return refusal(410, "The requested API has been removed.") if path.endswith("/search") else refusal(404)

    def _on_issue(self, endpoint, request, id_or_key):
        issue = self.find(id_or_key)
        if not issue or not self.may("BROWSE_PROJECTS"):
            return refusal(404, "Issue does not exist or you do not have permission to see it.")
        if request.method != "GET":
            if issue.archived or not self.signed_in:
                return refusal(400, "You may not edit this issue.")
            if self.conflicts:
                self.conflicts -= 1
                return refusal(409, "The issue was changed by another request.")
        return endpoint(self, request, issue)
