"""One repository's issues, as a Tracker."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from typing import Any

from bot.trackers.github.api import PAGE_SIZE, GitHubApi, InvalidRequestError, NotFoundError
from bot.trackers.github.body import new_body, note_in
from bot.trackers.github.edits import logins_of, patches
from bot.trackers.github.escaping import escape_title
from bot.trackers.github.listing import IssueList
from bot.trackers.github.pages import PageFinder
from bot.trackers.github.replies import ISSUE, REPOSITORIES, REPOSITORY, USER, USERS, GitHubIssue, Repository, User
from domain.errors import RefusedError
from domain.trackers import Issue, IssueFields, IssueUpdates, Member, NewIssue, Project, SyncedField

MAX_PROFILES = 100  # each name takes a request, so further members go by their login
MAX_MISSING = 10  # issues that one recheck asks for singly
_KEY = re.compile(r"(?ai)(?:(?P<repository>[\w-]+/(?!\.\.?#)[\w.-]+)?#|gh-)(?P<number>\d{1,10})")


class GitHubTracker:
    creates_once = False

    def __init__(self, api: GitHubApi, repository: str) -> None:
        self._api, self._repository = api, repository
        self._list = IssueList(api, repository)
        self._pages_of = cache(partial(PageFinder, api))
        self._profile_of = cache(self._read_profile)
        self._updated_at: dict[str, datetime] = {}  # by id, for the issues that were read singly or written

    def project(self) -> Project:
        try:
            repository = self._api.parse(self._api.get(f"repos/{self._repository}"), REPOSITORY)
        except NotFoundError:
            raise self._no_such_repository() from None
        if not repository.has_issues:
            raise RefusedError(f"Issues are turned off in {self._repository}. Turn them on in its settings on GitHub.")
        return _project_of(repository)

    def projects(self) -> list[Project]:
        found = self._api.items(self._api.get("user/repos", {"per_page": PAGE_SIZE}), REPOSITORIES)
        return [_project_of(repository) for repository in found if repository.has_issues and not repository.archived]

    def members(self) -> list[Member]:
        try:
            page = self._api.get(f"repos/{self._repository}/assignees", {"per_page": PAGE_SIZE})
        except NotFoundError:
            raise self._no_such_repository() from None
        users = list(self._api.items(page, USERS))
        users[:MAX_PROFILES] = [self._profile_of(user.login) for user in users[:MAX_PROFILES]]
        return [Member(user.account, user.name or user.login, user.login, user.email or "") for user in users]

    def create(self, issue: NewIssue) -> Issue:
        fields: dict[str, Any] = {"title": escape_title(issue.fields.title), "body": new_body(issue)}
        if issue.fields.assignee:
            fields["assignees"] = logins_of(issue.fields.assignee)
        return self._write("POST", f"repos/{self._repository}/issues", fields).as_issue()

    def find_created(self, marker: str, since: datetime) -> Issue | None:
        """The oldest issue with the marker, since a person may have copied its body into another."""
        try:
            recent = self._list.touched_since(since)
        except NotFoundError:
            raise self._no_such_repository() from None
        marked = [item for item in recent if item.is_issue and note_in(item.body or "", "marker") == marker]
        return min(marked, key=lambda item: item.number).as_issue() if marked else None

    def look_up(self, key: str) -> Issue | None:
        return self.get(key)

    def get(self, issue_id: str) -> Issue | None:
        item = self._read(issue_id)
        return item.as_issue() if item else None

    def update(self, issue: Issue, fields: IssueFields, changed: Collection[SyncedField]) -> Issue:
        """The issue is read again first, since its body and its list of assignees can only be replaced whole."""
        if not (item := self._read(issue.id)):
            raise RefusedError(f"{issue.key} is no longer on GitHub.")
        for patch in patches(item, fields, changed):
            item = self._write("PATCH", f"repos/{item.repository}/issues/{item.number}", patch)
        return item.as_issue()

    def updates(self, cursor: str | None, since: datetime) -> IssueUpdates:
        try:
            changed, cursor = self._list.changed(cursor, since)
        except NotFoundError:
            raise self._no_such_repository() from None
        latest = {item.id: item for item in self._without_stale(reversed(changed))}
        return IssueUpdates([item.as_issue() for item in latest.values()], cursor)

    def recheck(self, issue_ids: Sequence[str]) -> dict[str, Issue | None]:
        """Read the page of the list around the first issue, and ask singly for those that are missing from it."""
        if not issue_ids:
            return {}
        repository, _, first = issue_ids[0].partition("#")
        ids = {int(id_.partition("#")[2]): id_ for id_ in issue_ids if id_.startswith(f"{repository}#")}
        page = None
        if len(ids) > 1:
            with suppress(NotFoundError):  # `get` finds out why
                page = self._pages_of(repository).page_with(int(first))
        listed = self._without_stale(page.items.values() if page else ())
        found: dict[str, Issue | None] = {ids[item.number]: item.as_issue() for item in listed if item.number in ids}
        expected = (id_ for n, id_ in ids.items() if n == int(first) or (page and page.should_hold(n)))
        missing = [id_ for id_ in expected if id_ not in found]
        return found | {id_: self.get(id_) for id_ in missing[:MAX_MISSING]}

    def close(self) -> None:
        self._api.close()

    def _read(self, key: str) -> GitHubIssue | None:
        if not (named := _KEY.fullmatch(key)):
            return None
        try:
            reply = self._api.get(f"repos/{named['repository'] or self._repository}/issues/{named['number']}")
        except NotFoundError:
            self.project()  # raises if the token has lost the repository or its issues are off, which is no deletion
            return None
        item = self._remember_version(self._api.parse(reply, ISSUE))
        return item if item.is_issue else None

    def _write(self, method: str, path: str, fields: dict[str, Any]) -> GitHubIssue:
        try:
            return self._remember_version(self._api.parse(self._api.write(method, path, fields), ISSUE))
        except NotFoundError:
            self.project()  # names the cause, if it lies with the repository
            raise
        except InvalidRequestError as refusal:
            if not (refusal.is_about_assignee and "assignees" in fields):
                raise
        return self._write(method, path, {name: value for name, value in fields.items() if name != "assignees"})

    def _remember_version(self, item: GitHubIssue) -> GitHubIssue:
        self._updated_at[item.id] = item.updated_at
        return item

    def _without_stale(self, listed: Iterable[GitHubIssue]) -> list[GitHubIssue]:
        """The issues of a list, less any copy that is older than one already seen: it would undo our last write."""
        known = self._updated_at
        return [item for item in listed if item.is_issue and item.updated_at >= known.get(item.id, item.updated_at)]

    def _read_profile(self, login: str) -> User:
        try:
            return self._api.parse(self._api.get(f"users/{login}"), USER)
        except NotFoundError:
            return User(login=login)

    def _no_such_repository(self) -> RefusedError:
        return RefusedError(
            f"GitHub shows no repository {self._repository}. Check `project`, and that GITHUB_TOKEN has access to it."
        )


def _project_of(repository: Repository) -> Project:
    return Project(repository.full_name, repository.full_name, is_public=not repository.private)
