"""Reads a repository's list of issues: what has changed lately, and the page that holds a given number."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from statistics import median_low

from bot.trackers.github.api import PAGE_SIZE, GitHubApi, InvalidRequestError
from bot.trackers.github.replies import ISSUES, GitHubIssue

OVERLAP = timedelta(minutes=10)  # for a list that lags, and for clocks that differ
_NEWEST_FIRST = {"state": "all", "direction": "desc", "per_page": PAGE_SIZE}


@dataclass(frozen=True, slots=True)
class Page:
    """A hundred issues and pull requests, by their time of creation."""

    items: dict[int, GitHubIssue]  # by number
    is_first: bool
    is_last: bool

    def should_hold(self, number: int) -> bool:
        numbers = list(self.items)
        # An issue that was moved here stands among those of its age, with a far higher number.
        is_older_than_top = self.is_first or number <= min(numbers[:3])
        return is_older_than_top and (self.is_last or number >= min(numbers))


class IssueList:
    def __init__(self, api: GitHubApi, repository: str) -> None:
        self._api, self._path = api, f"repos/{repository}/issues"
        self._last_read: tuple[int, int] | None = None  # a page, and the number in its middle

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

    def page_near(self, number: int) -> Page | None:
        """The page that holds the number, or one near it. Numbers have gaps, so it is estimated, in two tries."""
        index = self._estimate(number)
        page = self._page(index)
        if page is None:  # beyond the end: go half of the way back
            second = (index + min(self._last_read[0] if self._last_read else 1, index - 1)) // 2
        elif number in page.items or page.should_hold(number):
            return page
        elif (second := self._estimate(number)) == index:
            second += 1 if number < min(page.items) else -1
        return self._page(second) if second > 0 else page

    def _estimate(self, number: int) -> int:
        index, middle = self._last_read or (1, number)
        return max(index + (middle - number + PAGE_SIZE // 2 - 1) // PAGE_SIZE, 1)

    def _page(self, index: int) -> Page | None:
        try:
            reply = self._api.get(self._path, _NEWEST_FIRST | {"sort": "created", "page": index})
        except InvalidRequestError:  # GitHub does not count pages that far
            return None
        if not (items := {item.number: item for item in self._api.parse(reply, ISSUES)}):
            return None
        self._last_read = index, median_low(items)
        return Page(items, is_first=index == 1, is_last="next" not in reply.links)
