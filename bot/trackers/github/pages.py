"""Finds the page of a repository's list that holds an issue, so that a hundred can be checked with one request."""

from dataclasses import dataclass
from statistics import median_low
from typing import Literal

from bot.trackers.github.api import PAGE_SIZE, GitHubApi, InvalidRequestError
from bot.trackers.github.replies import ISSUES, GitHubIssue

TRIES = 3

Direction = Literal["asc", "desc"]


@dataclass(frozen=True, slots=True)
class Page:
    """Issues and pull requests, by their time of creation. Their numbers have gaps, such as for discussions."""

    direction: Direction
    index: int
    items: dict[int, GitHubIssue]  # by number, the oldest first
    has_oldest: bool
    has_newest: bool

    @property
    def lowest(self) -> int:
        return min(self.items)

    @property
    def highest(self) -> int:
        """The lowest of the last three numbers, since an issue that was moved here has a far higher one."""
        return min(list(self.items)[-3:])

    def should_hold(self, number: int) -> bool:
        is_between = (self.has_oldest or number >= self.lowest) and (self.has_newest or number <= self.highest)
        return is_between or number in self.items

    def estimate(self, number: int) -> tuple[Direction, int]:
        """The page with this number: counted from this one, or from the oldest if that is nearer."""
        numbers_per_page = max((self.highest - self.lowest) * PAGE_SIZE / max(len(self.items) - 3, 1), PAGE_SIZE)
        distance = number - median_low(self.items)
        if self.should_hold(number):
            return self.direction, self.index
        if number < -distance:
            return "asc", int((number - 1) / numbers_per_page) + 1
        pages = round(distance / numbers_per_page) or (1 if distance > 0 else -1)
        return self.direction, max(self.index + (pages if self.direction == "asc" else -pages), 1)


class PageFinder:
    """It starts from the page that it read last, so going through the issues in order takes one request a page."""

    def __init__(self, api: GitHubApi, repository: str) -> None:
        self._api, self._path = api, f"repos/{repository}/issues"
        self._last: Page | None = None

    def page_with(self, number: int) -> Page | None:
        """The page on which this number should be, or failing that the last one tried."""
        tried: set[tuple[Direction, int]] = set()
        while len(tried) < TRIES:
            place: tuple[Direction, int] = self._last.estimate(number) if self._last else ("desc", 1)
            if place in tried:
                break
            tried.add(place)
            self._last = self._read(*place)
            if self._last and self._last.should_hold(number):
                break
        return self._last

    def _read(self, direction: Direction, index: int) -> Page | None:
        query = {"state": "all", "sort": "created", "direction": direction, "per_page": PAGE_SIZE, "page": index}
        try:
            reply = self._api.get(self._path, query)
        except InvalidRequestError:  # GitHub does not number its pages that far
            return None
        items, is_first, is_last = self._api.parse(reply, ISSUES), index == 1, "next" not in reply.links
        if direction == "desc":
            items, is_first, is_last = items[::-1], is_last, is_first
        return Page(direction, index, {item.number: item for item in items}, is_first, is_last) if items else None
