"""A strict local GitHub: its REST API, with the refusals and surprises of the real one."""

import math
import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlencode

from domain.trackers import TrackerSettings
from tests.support.trackers import github_schema
from tests.support.trackers.github_lists import error, page_of, selected
from tests.support.trackers.github_rendering import effects_of_body, effects_of_title
from tests.support.trackers.github_site import GitHubSite
from tests.support.trackers.server import Reply

TOKEN = "github_pat_11INVENTED0forTheLocalServer0123456789"
NOT_FOUND = error(404, "Not Found")


def _invalid(field, code="invalid"):
    return error(422, "Validation Failed", errors=[{"resource": "Issue", "field": field, "code": code}])


class GitHubServer(GitHubSite):
    variables = {"GITHUB_TOKEN": TOKEN}  # noqa: RUF012

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.prefix = ""  # Enterprise Server has /api/v3
        self.links_to = self.address  # the server that Link and Location name
        self.throttles_by = "retry-after"  # or "quota", or "message"
        self.checks_pace = False  # whether a write within a second of the last one is a violation
        self._last_write = None

    @property
    def settings(self):
        return TrackerSettings("github", "acme/launch", self.address + self.prefix)

    def operation_of(self, request):
        return {"POST": "create", "PATCH": "update"}.get(request.method, "read")

    def throttled(self):
        seconds = math.ceil((self.paused_until - self.clock()).total_seconds())
        if self.throttles_by == "quota":
            headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(self.paused_until.timestamp())}
            return replace(error(403, "API rate limit exceeded for user ID 1."), headers=headers)
        headers = {"X-RateLimit-Remaining": 4000, "X-RateLimit-Reset": int(self.clock().timestamp()) + 3000}
        if self.throttles_by == "retry-after":
            return replace(error(429, "Too many requests"), headers=headers | {"Retry-After": seconds})
        return replace(error(403, "You have exceeded a secondary rate limit."), headers=headers)

    def answer(self, request):
        path = request.path.removeprefix(self.prefix)
        reply = self._refusal(request) or self._route(request, path)
        self.violations += github_schema.problems(request, re.sub(r"^/repositories/", "/repos/id/", path), reply)
        return reply

    def _refusal(self, request):
        headers = request.headers
        if not request.path.startswith(self.prefix):
            return self._violation(NOT_FOUND, f"{request.path} is outside the API")
        if not headers.get("User-Agent"):
            return self._violation(error(403, "Request forbidden by administrative rules."), "no User-Agent")
        if headers.get("X-GitHub-Api-Version") not in ("2022-11-28", "2026-03-10"):
            return self._violation(error(400, "That API version is not supported."), "no known API version")
        if self.token_expired or headers.get("Authorization") != f"Bearer {TOKEN}":
            return error(401, "Bad credentials")
        return None

    def _violation(self, reply, problem):
        self.violations.append(problem)
        return reply

    def _route(self, request, path):
        if path == "/user/repos":
            return self._page([each for each in self.repositories if each.is_visible], request, path)
        if path.startswith("/users/"):
            user = self.users.get(path.removeprefix("/users/").lower())
            return Reply(200, user.as_profile(self.address)) if user else NOT_FOUND
        if not (named := re.fullmatch(r"/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(.*)", path)):
            return self._violation(NOT_FOUND, f"{path} is not served")
        name, number, rest = named.groups()
        repository = self._named(name) if name else next(each for each in self.repositories if each.id == int(number))
        if not repository or not repository.is_visible:
            return NOT_FOUND
        if name and name.lower() != repository.name.lower():
            return self._redirect(request, 301 if request.method == "GET" else 307, repository, rest)
        if request.method != "GET" and (refusal := self._write_refusal(repository)):
            return refusal
        return self._in_repository(request, repository, rest)

    def _in_repository(self, request, repository, rest):
        path = f"/repositories/{repository.id}{rest}"
        match request.method, rest.split("/")[1:]:
            case "GET", []:
                return Reply(200, repository.as_json(self.address))
            case "GET", ["assignees"]:
                return self._page(list(self.users.values()), request, path)
            case "GET", ["issues"]:
                return self._page(selected(self._listed(repository), request.query), request, path)
            case _, ["issues", *_] if not repository.has_issues:
                return error(410, "Issues are disabled for this repo")
            case "POST", ["issues"]:
                if refusal := self._field_refusal(repository, {"title": ""} | request.body):
                    return refusal
                return self._write(self._new_item(repository, self.bot), request.body, 201)
            case "GET" | "PATCH", ["issues", number] if number.isdigit():
                return self._on_issue(request, repository.items.get(int(number)))
        return self._violation(NOT_FOUND, f"{request.method} {rest} is not served")

    def _on_issue(self, request, item):
        if item is None or (item.moved_to and not item.moved_to.repository.is_visible):
            return NOT_FOUND
        if moved := item.moved_to:
            return self._redirect(request, 301, moved.repository, f"/issues/{moved.number}")
        if item.is_deleted:
            return error(410, "This issue was deleted")
        if request.method == "GET":
            return Reply(200, item.as_json(self.address))
        return self._field_refusal(item.repository, request.body) or self._write(item, request.body, 200)

    def _write_refusal(self, repository):
        last, self._last_write = self._last_write, self.clock()
        if self.checks_pace and last and self.clock() - last < timedelta(seconds=1):
            self.violations.append("two writes within a second")
        if repository.archived:
            return error(403, "Repository was archived so is read-only.")
        return None if repository.can_write_issues else error(403, "Resource not accessible by personal access token")

    def _field_refusal(self, repository, fields):
        logins = fields.get("assignees", ()) if repository.can_push else ()
        if "title" in fields and not 0 < len(fields["title"].strip()) <= 256:
            return _invalid("title")
        if len(fields.get("body") or "") > 65_536:
            return _invalid("body", "custom")
        if len(logins) > 10 or any(login.lower() not in self.users for login in logins):
            return _invalid("assignees")
        return None

    def _write(self, item, fields, status):
        self._touch(item)
        before = Counter(effects_of_title(item.title) + effects_of_body(item.body))
        item.title, item.body = fields.get("title", item.title), fields.get("body", item.body) or None
        self.side_effects += (Counter(effects_of_title(item.title) + effects_of_body(item.body)) - before).elements()
        if "assignees" in fields and item.repository.can_push:
            item.assignees = [
                user for login, user in self.users.items() if login in map(str.lower, fields["assignees"])
            ]
        if fields.get("state", item.state) != item.state:
            item.state = fields["state"]
            item.state_reason = "reopened" if item.state == "open" else fields.get("state_reason") or "completed"
        return Reply(status, item.as_json(self.address))

    def _page(self, items, request, path):
        return page_of(items, request, self.address, f"{self.links_to}{self.prefix}{path}")

    def _redirect(self, request, status, repository, rest):
        query = f"?{urlencode(request.query)}" if request.query else ""
        location = f"{self.links_to}{self.prefix}/repositories/{repository.id}{rest}{query}"
        return replace(error(status, "Moved Permanently", url=location), headers={"Location": location})
