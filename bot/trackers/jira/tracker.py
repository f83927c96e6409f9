"""One Jira Cloud project, behind the Tracker interface. Issues are known by their id, which a move leaves alone."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from urllib.parse import quote

from bot.trackers.jira import search, writing
from bot.trackers.jira.api import JiraApi, Json
from bot.trackers.jira.errors import BadRequestError, ForbiddenError, NotFoundError
from bot.trackers.jira.issues import FIELDS, issue_of, member_of, url_of, values_of
from bot.trackers.jira.screens import CreateScreen, create_screen
from bot.trackers.jira.workflow import change_status
from domain.errors import PlatformError, RefusedError, ThrottledError
from domain.todos import Status
from domain.trackers import Issue, IssueFields, IssueUpdates, Member, NewIssue, Project, SyncedField

BULK_LIMIT = 100
USER_LIMIT = 1000  # Jira looks no further into a site's users

_KEY = re.compile(r"[A-Z][A-Z0-9_]+-[0-9]+")


class JiraTracker:
    creates_once = False

    def __init__(self, api: JiraApi, project: str) -> None:
        self._api, self._project = api, project.upper()
        self._screen: CreateScreen | None = None

    def project(self) -> Project:
        screen = self._read_screen()
        is_public = _may_browse(self._api.get_anonymously("/mypermissions", **self._browse_query()))
        return Project(self._project, screen.project_name or self._project, is_public, "duedate" in screen.fields)

    def projects(self) -> list[Project]:
        projects = [Project(found["key"], found["name"]) for found in self._api.listed("/project/search", "values")]
        if not projects:
            self._api.check_token()
        return projects

    def members(self) -> list[Member]:
        users: dict[str, Json] = {}
        while len(users) < USER_LIMIT:
            start = len(users)
            page = self._api.get(
                "/user/assignable/search", project=self._project, startAt=start, maxResults=USER_LIMIT - start
            )
            users |= {user["accountId"]: user for user in page}
            if len(users) == start:
                break
        if not users:
            self._api.check_token()
        return [member_of(user) for user in users.values() if user.get("active") and user.get("accountType") != "app"]

    def create(self, issue: NewIssue) -> Issue:
        site_address, screen = self._api.browser_address, self._screen or self._read_screen()
        try:
            created, taken = writing.create_issue(self._api, self._project, screen, issue)
        except BadRequestError:
            used, screen = screen, self._read_screen()  # an admin may have changed it since it was read
            if screen == used:
                raise
            created, taken = writing.create_issue(self._api, self._project, screen, issue)
        try:
            if issue.fields.assignee and "assignee" not in screen.fields:
                writing.assign(self._api, created["id"], values_of(issue.fields, ["assignee"])["assignee"])
            return self._read(created["id"])
        except PlatformError as error:
            return self._as_sent(issue, created, taken, site_address, error)

    def find_created(self, marker: str, since: datetime) -> Issue | None:
        issue_id = search.created_with(self._api, marker, since)
        return self.get(issue_id) if issue_id else None

    def look_up(self, key: str) -> Issue | None:
        return self.get(key.upper()) if _KEY.fullmatch(key.upper()) else None

    def get(self, issue_id: str) -> Issue | None:
        try:
            return self._read(issue_id)
        except NotFoundError:
            self._check_access()
            return None

    def update(self, issue: Issue, fields: IssueFields, changed: Collection[SyncedField]) -> Issue:
        steps = [partial(writing.edit_issue, self._api, issue.id, values_of(fields, changed))]
        if "status" in changed and fields.status is not issue.fields.status:
            steps.append(partial(change_status, self._api, issue, fields.status))
        if fields.status is Status.OPEN:
            steps.reverse()  # a closed issue may be locked against edits
        refusals = []
        for step in steps:
            try:
                step()
            except (NotFoundError, BadRequestError, ForbiddenError) as refusal:
                refusals.append(refusal)  # a refused title must not hold up a closure
        if refusals:
            self._api.check_token()
            raise refusals[0]
        return self._read(issue.id)

    def updates(self, cursor: str | None, since: datetime) -> IssueUpdates:
        ids, mark = search.changed_since(self._api, self._project, int(cursor or search.milliseconds(since)))
        fetched = (self._fetch(ids[start : start + BULK_LIMIT]) for start in range(0, len(ids), BULK_LIMIT))
        return IssueUpdates([issue for some in fetched for issue in some.values() if issue], str(mark))

    def recheck(self, issue_ids: Sequence[str]) -> dict[str, Issue | None]:
        found = self._fetch(issue_ids[:BULK_LIMIT]) if issue_ids else {}
        if None in found.values():
            self._check_access()
        return found

    def close(self) -> None:
        self._api.close()

    def _read(self, id_or_key: str) -> Issue:
        return issue_of(self._api.get(f"/issue/{id_or_key}", fields=",".join(FIELDS)), self._api.browser_address)

    def _fetch(self, issue_ids: Sequence[str]) -> dict[str, Issue | None]:
        """Jira silently leaves out issues that are gone or hidden, and lists those that it could not load just now."""
        reply = self._api.query("/issue/bulkfetch", {"issueIdsOrKeys": list(issue_ids), "fields": FIELDS})
        found = {one["id"]: issue_of(one, self._api.browser_address) for one in reply.get("issues", ())}
        unknown = {error["id"] for error in reply.get("issueErrors", ())}
        return {issue_id: found.get(issue_id) for issue_id in issue_ids if issue_id not in unknown}

    def _as_sent(self, issue: NewIssue, created: Json, taken: Json, site_address: str, error: PlatformError) -> Issue:
        """A new issue that could not be read back. It exists, so raising the error would have it created again."""
        if isinstance(error, ThrottledError):
            self._api.postponed = error
        fields = replace(
            issue.fields,
            title=taken["summary"],
            assignee=issue.fields.assignee if taken.get("assignee") else None,
            due=issue.fields.due if "duedate" in taken else None,
        )
        return Issue(created["id"], created["key"], url_of(created["key"], site_address), fields, state="")

    def _read_screen(self) -> CreateScreen:
        try:
            self._screen = create_screen(self._api, quote(self._project, safe=""))
        except (NotFoundError, BadRequestError):
            self._check_access()
            raise
        return self._screen

    def _check_access(self) -> None:
        """Without its token or its project, the account would find every issue deleted."""
        self._api.check_token()
        try:
            permissions = self._api.get("/mypermissions", **self._browse_query())
        except NotFoundError:
            permissions = {}
        if not _may_browse(permissions):
            raise RefusedError(
                f"Jira shows the account of JIRA_EMAIL no project {self._project}. Check the tracker's `project`, "
                "and that the account has the permission Browse Projects there."
            )

    def _browse_query(self) -> dict[str, str]:
        return {"projectKey": self._project, "permissions": "BROWSE_PROJECTS"}


def _may_browse(reply: Json) -> bool:
    return bool(reply.get("permissions", {}).get("BROWSE_PROJECTS", {}).get("havePermission"))
