"""Fetches the history of watched chats, and records why when that is not possible."""

from contextlib import suppress

import structlog

from domain.deliveries import Purpose
from domain.errors import PlatformError
from domain.events import platform_of
from domain.extraction import Caveat
from domain.platforms import Address
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App
from pipelines.inbox.team_inbox import TeamInbox
from storage import chats

log = structlog.get_logger()


def catch_up(app: App, team: str, *_: str) -> None:
    """Pull a team's chats before its digest. A terminal command has no platforms, and digests what is stored."""
    if app.platforms and (served := app.directory.teams.get(team)):
        for chat in served.watch:
            pull(app, chat)


def fetch_latest(app: App, team: str) -> None:
    """Fetch what a team's chats have said while the bot was not listening. Nothing is posted."""
    if served := app.directory.teams.get(team):
        for chat in served.watch:
            _fetch(app, chat)


def pull(app: App, chat: str) -> None:
    if _fetch(app, chat):
        _introduce(app, chat)
        _name_groups(app, chat)


def _fetch(app: App, chat: str) -> bool:
    """Pull a chat's history. False when that fails, and then the cause is recorded for the digest."""
    if not app.directory.watching(chat):
        app.directory.refresh()  # a worker may hear of a new chat from this very job
    inbox = TeamInbox(app, catching_up=True)
    platform = app.platforms.get(platform_of(chat))
    if platform is None:
        inbox.trouble(chat, Caveat("no_token", platform_of(chat), chat))
        return False
    try:
        platform.pull(inbox, chat)
    except PlatformError as error:
        log.warning("pull_failed", chat=chat, error=str(error))
        with app.db.read() as session:
            reported = chats.troubles(session).get(chat)
        if reported is None or reported.code in ("not_pulled", "no_token"):  # the platform's own words name the fix
            inbox.trouble(chat, Caveat("not_pulled", str(error), chat))
        return False
    return True


def _name_groups(app: App, watched: str) -> None:
    """Fetch the names of owners' groups, which are not read, so that an approver sees where a todo would go."""
    for team in app.directory.watching(watched):
        with app.transaction(team, write=False) as tx:
            groups = {person.group for person in tx.roster if person.group} | {tx.team.review or watched}
            unnamed = groups - tx.view.chats.keys()
        for group in sorted(unnamed):
            with suppress(PlatformError):  # its id stands in until the next pull
                if (platform := app.platforms.get(platform_of(group))) and (named := platform.describe(group)):
                    TeamInbox(app).meet(named, ())


def _introduce(app: App, chat: str) -> None:
    """Tell a watched chat, once, what is read there. It waits until the bot has been let in."""
    for team in app.directory.watching(chat):
        with app.transaction(team) as tx:
            if chats.troubles(tx.session).keys() & {chat, platform_of(chat)}:
                continue
            first_id = next((old for old, new in tx.moves.items() if new == chat), tx.resolve_chat(chat))
            outbox.post(tx, f"introduction:{first_id}", Purpose.NOTICE, Address(chat), notice(tx.say("introduction")))
