"""What the stages of one pass share: the tracker, its stored state, and the handling of a refused issue."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count
from typing import Any

from domain.cards import Card
from domain.clock import is_waiting
from domain.errors import RefusedError, TokenError, UnconfirmedError, UnreachableError
from domain.excerpts import shortened
from domain.issue_links import IssueLink, LinkState, TrackerState
from domain.trackers import Tracker, TrackerSettings
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import LONGEST_DELAY
from storage import issue_links

MAX_CAUSE = 300
FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(minutes=15)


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
    may_create: bool = True  # not at the terminal, until somebody has agreed to the preview

    def transaction(self, *, write: bool = True) -> AbstractContextManager[TeamTransaction]:
        return self.app.transaction(self.team, write=write)

    def state(self) -> TrackerState:
        with self.transaction(write=False) as tx:
            return state_of(tx, self.settings)

    def links(self, *states: LinkState) -> list[IssueLink]:
        with self.transaction(write=False) as tx:
            return issue_links.in_state(tx.session, self.team, *states)

    def is_due(self, link: IssueLink) -> bool:
        is_put_off = is_waiting(link.retry_at, self.app.clock(), LONGEST_DELAY) and not self.is_asked_for
        return not is_put_off and link.tracker.is_same_service(self.settings)

    def for_each(self, links: Iterable[IssueLink], step: Callable[["SyncPass", IssueLink], None]) -> None:
        """Run a step for each link. One that the tracker refuses is reported and put off, and the others go on."""
        for link in sorted(links, key=lambda link: link.failures):  # so that one broken issue cannot stop every pass
            if not self.is_due(link):
                continue
            try:
                step(self, link)
            except TokenError:
                raise
            except RefusedError as error:
                self._note_failure(link.todo, refusal=str(error))
            except (UnconfirmedError, UnreachableError):
                self._note_failure(link.todo)
                raise

    def _note_failure(self, todo: str, refusal: str = "") -> None:
        with self.transaction() as tx:
            if (link := issue_links.get(tx.session, self.team, todo)) is None:
                return
            link = replace(link, failures=link.failures + 1)
            if refusal:
                if not link.problem:
                    tell(tx, "tracker_refused", todo, tracker=self.settings.title, cause=shortened(refusal, MAX_CAUSE))
                link = replace(link, problem=refusal, retry_at=tx.now + back_off(link.failures))
            issue_links.save(tx.session, self.team, link)


def state_of(tx: TeamTransaction, settings: TrackerSettings) -> TrackerState:
    return issue_links.tracker_state(tx.session, tx.team, tx.now) or TrackerState(settings, tx.now)


def update_state(tx: TeamTransaction, settings: TrackerSettings, **fields: Any) -> None:
    issue_links.save_tracker_state(tx.session, tx.team.name, replace(state_of(tx, settings), **fields))


def is_current(tx: TeamTransaction, link: IssueLink) -> bool:
    """Whether a link is still as it was read before a request. A person or another pass may have altered it."""
    stored = issue_links.get(tx.session, tx.team.name, link.todo)
    return stored is not None and stored.settled() == link.settled()


def tell(tx: TeamTransaction, message: str, todo: str = "", **values: object) -> None:
    """Tell the review chat, in the transaction that records the news. What one minute brings makes one message."""
    news = notice(tx.say(message, todo=todo, **values))
    keys = (f"tracker:{tx.now:%Y-%m-%dT%H:%M}:{number}" for number in count())
    while posted := outbox.posted(tx, key := next(keys)):
        if (longer := Card((*posted.card.blocks, *news.blocks))).fits:
            outbox.redraw(tx, posted, longer)
            return
    outbox.tell_approvers(tx, key, news)
