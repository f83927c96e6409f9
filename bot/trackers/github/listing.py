"""Reads a repository's list of issues for what has changed lately."""

from datetime import UTC, datetime, timedelta
from itertools import takewhile

from bot.trackers.github.api import PAGE_SIZE, GitHubApi
from bot.trackers.github.replies import ISSUES, GitHubIssue

OVERLAP = timedelta(minutes=10)  # for a list that lags, and for clocks that differ
_NEWEST_FIRST = {"state": "all", "direction": "desc", "per_page": PAGE_SIZE}


class IssueList:
    def __init__(self, api: GitHubApi, repository: str) -> None:
        self._api, self._path = api, f"repos/{repository}/issues"

    def changed(self, cursor: str | None, since: datetime) -> tuple[list[GitHubIssue], str]:
        """What has changed, and the next cursor: the time of the latest change, and the first page's ETag.

        The newest come first, so that an edit between two pages pushes nothing out of sight. The address has no
        `since`, so that it stays the same and a quiet repository answers 304, which costs no quota.
        """
        time, _, etag = (cursor or since.astimezone(UTC).isoformat()).partition(" ")
        page = self._api.get(self._path, _NEWEST_FIRST | {"sort": "updated"}, etag)
        if cursor and page.status_code == 304:
            return [], cursor
        start = datetime.fromisoformat(time)
        found = list(takewhile(lambda item: item.updated_at >= start - OVERLAP, self._api.items(page, ISSUES)))
        latest = max((item.updated_at for item in found), default=start)
        return found, f"{latest.isoformat()} {page.headers.get('ETag', '')}"

    def touched_since(self, since: datetime) -> list[GitHubIssue]:
        query = _NEWEST_FIRST | {"since": f"{(since - OVERLAP).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"}
        return list(self._api.items(self._api.get(self._path, query), ISSUES))
