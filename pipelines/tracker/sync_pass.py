"""What the stages of one pass share: the tracker, its stored state, and the handling of a refused issue."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from domain.errors import RefusedError, TokenError
from domain.issue_links import IssueLink, LinkState, TrackerState
from domain.trackers import Tracker, TrackerSettings
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from storage import issue_links

FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(minutes=30)


def back_off(failures: int) -> timedelta:
    return min(FIRST_WAIT * (1 << min(failures - 1, 10)), LONGEST_WAIT)


@dataclass(frozen=True, slots=True)
class SyncPass:
    """No transaction may be open during a request. So a step reads its link again before it writes."""

    app: App
    team: str
    settings: TrackerSettings
    tracker: Tracker
    is_asked_for: bool = False  # at the terminal, so it does not wait for a back-off

    def transaction(self, *, write: bool = True) -> AbstractContextManager[TeamTransaction]:
        return self.app.transaction(self.team, write=write)

    def state(self) -> TrackerState:
        with self.transaction(write=False) as tx:
            return state_of(tx, self.settings)

    def links(self, *states: LinkState) -> list[IssueLink]:
        with self.transaction(write=False) as tx:
            return issue_links.in_state(tx.session, self.team, *states)

    def for_each(self, links: Iterable[IssueLink], step: Callable[["SyncPass", IssueLink], None]) -> None:
        """Run a step for each link. One that the tracker refuses is reported and put off, and the others go on."""
        for link in links:
            is_put_off = link.retry_at and link.retry_at > self.app.clock() and not self.is_asked_for
            if is_put_off or not link.tracker.is_same_service(self.settings):
                continue
            try:
                step(self, link)
            except TokenError:
                raise
            except RefusedError as error:
                self._put_off(link.todo, str(error))

    def _put_off(self, todo: str, cause: str) -> None:
        with self.transaction() as tx:
            if (link := issue_links.get(tx.session, self.team, todo)) is None:
                return
            if not link.failures:
                tell(tx, "tracker_refused", todo, tracker=self.settings.title, cause=cause)
            retry_at = tx.now + back_off(link.failures + 1)
            put_off = replace(link, problem=cause, failures=link.failures + 1, retry_at=retry_at)
            issue_links.save(tx.session, self.team, put_off)


def state_of(tx: TeamTransaction, settings: TrackerSettings) -> TrackerState:
    return issue_links.tracker_state(tx.session, tx.team, tx.now) or TrackerState(settings, tx.now)


def update_state(tx: TeamTransaction, settings: TrackerSettings, **fields: Any) -> None:
    issue_links.save_tracker_state(tx.session, tx.team.name, replace(state_of(tx, settings), **fields))


def tell(tx: TeamTransaction, message: str, todo: str, **values: object) -> None:
    """Tell the review chat something about a todo's issue."""
    key = f"{message}:{todo}:{tx.now.isoformat()}"
    outbox.tell_approvers(tx, key, notice(tx.say(message, todo=todo, **values)))
