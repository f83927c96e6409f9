"""Implements the Inbox: passes whatever a platform reports to the teams that it concerns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from config.catalogue import Catalogue
from domain.cards import Card
from domain.errors import StorageError
from domain.events import Chat, platform_of
from domain.extraction import Caveat
from domain.people import Person
from domain.platforms import Heard, Outcome, Press, ReactionUpdate, Tick
from pipelines.buttons import route
from pipelines.core.app import App, TeamTransaction
from pipelines.delivery import moved_chats
from pipelines.inbox import home_page, mentions, shortcut
from pipelines.ingest import reactions, storing
from pipelines.reminders import closing
from pipelines.todos import unmatched_owners
from storage import chats, events, skipped_messages


class TeamInbox:
    def __init__(self, app: App, *, catching_up: bool = False) -> None:
        """With `catching_up` the messages come from history, so mentions may be too old to answer."""
        self._app = app
        self._catching_up = catching_up

    def watched(self, platform: str) -> Mapping[str, datetime]:
        reach: dict[str, datetime] = {}
        now = self._app.clock()
        for team in self._app.directory.teams.values():
            for chat in team.watch:
                if platform_of(chat) == platform:
                    reach[chat] = min(reach.get(chat, now), now - timedelta(days=team.backfill_days))
        return reach

    def readers(self, chat: str) -> Sequence[str]:
        return self._app.directory.watching(chat)

    def hear(self, messages: Sequence[Heard]) -> None:
        by_team = defaultdict(list)
        for heard in messages:
            for team in self._app.directory.watching(heard.chat.id):
                by_team[team].append(heard)
        for team, offered in by_team.items():
            with self._app.transaction(team) as tx:
                watched = _within_backfill(tx, offered) if self._catching_up else offered
                for chat in {heard.chat for heard in watched}:
                    chats.save(tx.session, team, chat)
                unmatched_owners.store_people(tx, (person for heard in watched for person in heard.people))
                storing.store(tx, [event for heard in watched for event in (heard.event, *heard.shared)], live=True)
        for heard in messages:
            mentions.handle_message(self._app, heard, catching_up=self._catching_up)

    def deleted(self, chat: str, message: str) -> None:
        for team in self._app.directory.watching(chat):
            with self._app.transaction(team) as tx:
                storing.mark_deleted(tx, chat, message)

    def press(self, press: Press) -> Outcome:
        return route.handle_press(self._app, press)

    def not_saved(self, chat: str, *, restarted: bool = False) -> Outcome:
        say, directory = Catalogue("en"), self._app.directory
        with suppress(StorageError):
            if teams := directory.taking_commands(chat):
                say = Catalogue(directory.teams[teams[0]].language)
        return Outcome(say("press_before_restart" if restarted else "press_not_saved"))

    def ticked(self, tick: Tick) -> None:
        closing.handle_tick(self._app, tick)

    def reacted(self, chat: str, updates: Sequence[ReactionUpdate]) -> None:
        for team in self._app.directory.watching(chat):
            with self._app.transaction(team) as tx:
                unmatched_owners.store_people(tx, (person for update in updates for person in update.people))
                reactions.apply_updates(tx, updates)

    def track(self, account: str, chat: str, message: Heard | None) -> Outcome:
        return shortcut.track(self._app, account, chat, message)

    def home(self, account: str) -> Card:
        return home_page.home_page(self._app, account)

    def meet(self, chat: Chat, members: Sequence[Person]) -> None:
        for team in self._app.directory.taking_commands(chat.id):
            with self._app.transaction(team) as tx:
                chats.save(tx.session, team, chat)
                unmatched_owners.store_people(tx, members)

    def moved(self, old_chat: str, new_chat: str) -> None:
        moved_chats.apply_move(self._app, old_chat, new_chat)

    def trouble(self, where: str, caveat: Caveat | None) -> None:
        with self._app.db.read() as session:
            known = chats.troubles(session).get(where)
        is_ours = ":" not in where or self._app.directory.taking_commands(where)
        if caveat != known and (is_ours or caveat is None):
            with self._app.db.write() as session:
                chats.set_trouble(session, where, caveat)

    def skipped(self, chat: str, message: str) -> None:
        for team in self._app.directory.watching(chat):
            with self._app.transaction(team) as tx:
                if not events.rows_of(tx.session, team, [(chat, message)]):  # it may have failed only as a request
                    skipped_messages.add(tx.session, team, f"{chat}/{message}")

    def gap(self, platform: str, since: datetime, until: datetime) -> None:
        affected = [team for team in self._app.directory.teams.values() if platform in map(platform_of, team.watch)]
        with self._app.db.write() as session:
            for team in affected:
                chats.record_gap(session, team.name, since, until)

    def cursor(self, name: str) -> str | None:
        with self._app.db.read() as session:
            return chats.cursor(session, name)

    def cursors_ending(self, suffix: str) -> Mapping[str, str]:
        with self._app.db.read() as session:
            return chats.cursors_ending(session, suffix)

    def advance(self, name: str, position: str) -> None:
        if position != self.cursor(name):
            with self._app.db.write() as session:
                chats.set_cursor(session, name, position)


def _within_backfill(tx: TeamTransaction, pulled: Sequence[Heard]) -> list[Heard]:
    """The messages within this team's backfill. A chat is pulled once for all teams, and some reach further back."""
    start = (tx.row.first_served or tx.now) - timedelta(days=tx.team.backfill_days)
    return [heard for heard in pulled if heard.event.time >= start]
