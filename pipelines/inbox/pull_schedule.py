"""Decides which watched chats are pulled between digests: active ones often, idle ones seldom, and few at a time.

Nothing depends on it, because a digest or a reminder first pulls all of its team's chats. It only finds missed
messages sooner. So it keeps its state in memory, and after a start every chat is due.
"""

from collections import Counter
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from math import inf
from threading import Lock

from domain.events import platform_of
from pipelines.core.app import App
from pipelines.core.jobs import Job
from storage import chats, events

SHORTEST_INTERVAL = timedelta(minutes=15)
LONGEST_INTERVAL = timedelta(days=1)
SHARE_OF_SILENCE = 1 / 8  # a chat that has been silent for a day is pulled every three hours
PER_MINUTE = 30  # on each platform; Slack allows 50 pages of history
PER_MINUTE_BESIDE_DIGESTS = 3  # while a digest or a reminder runs, since its own pulls are more urgent
NEVER = datetime.min.replace(tzinfo=UTC)


class PullSchedule:
    def __init__(self, app: App) -> None:
        self._app = app
        self._lock = Lock()  # the timer and the receivers call from their own threads
        self._pulled: dict[str, datetime] = {}  # by chat; one that is missing may have missed messages
        self._last_active: dict[str, datetime] = {}
        self._last_event = 0  # the id up to which `_last_active` is known
        self._minute = NEVER
        self._queued_this_minute: Counter[str] = Counter()  # by platform

    def tick(self) -> None:
        """Queue the most pressing of the pulls that are due, as many as this minute allows."""
        with self._lock:
            now = self._app.clock()
            chosen = self._within_allowance(self._due(now), now)
            if chosen:
                with self._app.db.write() as session:
                    for chat in chosen:
                        self._app.jobs.enqueue(session, Job.PULL, chat)
            self._pulled |= dict.fromkeys(chosen, now)
            self._queued_this_minute.update(map(platform_of, chosen))

    def after_outage(self, platform: str) -> None:
        """Make all of a platform's chats due, since any of them may have been written in."""
        with self._lock:
            self._pulled = {chat: time for chat, time in self._pulled.items() if platform_of(chat) != platform}
        self.tick()

    def _due(self, now: datetime) -> list[str]:
        """The most overdue first, and among equals the most recently active."""
        with self._app.db.read() as session:
            troubled = chats.troubles(session)
            for chat, time, event in events.latest_by_chat(session, after=self._last_event):
                self._last_active[chat] = max(min(time, now), self._last_active.get(chat, NEVER))
                self._last_event = max(event, self._last_event)
        watched = dict.fromkeys(chat for team in self._app.directory.teams.values() for chat in team.watch)
        waited = {chat: count for chat in watched if (count := self._intervals_waited(chat, now, troubled)) >= 1}
        return sorted(waited, key=lambda chat: (waited[chat], self._last_active.get(chat, NEVER)), reverse=True)

    def _intervals_waited(self, chat: str, now: datetime, troubled: Collection[str]) -> float:
        pulled = self._pulled.get(chat)
        if pulled is None or pulled > now:  # the clock may have been set back
            return inf
        interval = (now - self._last_active.get(chat, NEVER)) * SHARE_OF_SILENCE
        if chat in troubled or platform_of(chat) in troubled:  # its silence means nothing, and a fix should be noticed
            interval = SHORTEST_INTERVAL
        return (now - pulled) / min(max(interval, SHORTEST_INTERVAL), LONGEST_INTERVAL)

    def _within_allowance(self, due: list[str], now: datetime) -> list[str]:
        if not due:
            return []
        if (minute := now.replace(second=0, microsecond=0)) != self._minute:
            self._minute, self._queued_this_minute = minute, Counter()
        jobs = self._app.jobs
        allowance = PER_MINUTE_BESIDE_DIGESTS if jobs.any_unfinished(Job.DIGEST, Job.REMIND) else PER_MINUTE
        waiting = jobs.waiting(Job.PULL)
        used = self._queued_this_minute | Counter(map(platform_of, waiting))  # the greater, so that no backlog grows
        chosen = []
        for chat in due:
            if chat not in waiting and used[platform_of(chat)] < allowance:
                used[platform_of(chat)] += 1
                chosen.append(chat)
        return chosen
