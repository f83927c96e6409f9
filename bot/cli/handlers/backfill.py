"""weekloop import, from its options to its output. It only stores, so it takes no work from a running bot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.cli.handlers.digest import read_attachments
from bot.cli.terminal.screen import Screen
from bot.platforms.opening_exports import open_export
from bot.platforms.telegram.migrated_export import MigratedExport
from bot.wiring import wired
from config.teams_file import load_teams
from domain.errors import InputError
from domain.teams import Team
from pipelines.core.app import App
from pipelines.ingest.importing import ExportSummary, import_chats, summarise_exports
from storage import chats, teams

MAX_NAMED = 5


def run_import(paths: Sequence[Path], name: str | None, db: str | None, config: Path | None) -> None:
    screen = Screen()
    screen.console.soft_wrap = True
    configured = load_teams(config)
    with wired(db) as (app, _):
        wanted = _teams(configured or tuple(app.directory.teams.values()), name)
        with app.db.read() as session:
            moves = chats.moves(session)
        # Old Telegram exports carry no zone, so each team reads them in its own.
        by_zone = {zone: _surveyed(screen, paths, zone, moves) for zone in {team.timezone for team in wanted}}
        found = by_zone[wanted[0].timezone]
        shares = [(team, taken) for team in wanted if (taken := _watched(team, found, moves))]
        if not shares:
            watched = ", ".join(dict.fromkeys(chat for team in wanted for chat in team.watch))
            raise InputError(
                f"No watched chat is in the export, so nothing was stored. "
                f"It holds {_named(found, list(found.chats))}; the bot watches {watched}. "
                "Add the chat to watch in the config, or export a watched one."
            )
        added = sum(_backfill(app, screen, team, by_zone[team.timezone], taken) for team, taken in shares)
    _tell_skipped(screen, found, {chat for _, taken in shares for chat in taken})
    if added:
        screen.say('The next digest reads them. To have it now, mention the bot with "digest".')


def _teams(known: Sequence[Team], name: str | None) -> list[Team]:
    watching = [team for team in known if team.watch]
    if not watching:
        raise InputError(
            "import fills the chats that the bot watches, and no team watches any. Run `weekloop init`, or give "
            "--config. To read an export without the bot, use `weekloop digest`."
        )
    if chosen := [team for team in watching if name in (None, team.name)]:
        return chosen
    raise InputError(f'There is no team "{name}". The teams are: {", ".join(team.name for team in watching)}.')


def _surveyed(screen: Screen, paths: Sequence[Path], zone: str, moves: Mapping[str, str]) -> ExportSummary:
    with screen.progress("Checking the export") as advance:
        return summarise_exports([MigratedExport(open_export(path, ZoneInfo(zone)), moves) for path in paths], advance)


def _watched(team: Team, found: ExportSummary, moves: Mapping[str, str]) -> list[str]:
    """The config and the export may each know a group by its id from before or after it became a supergroup."""
    watched = {moves.get(chat, chat) for chat in team.watch}
    return [chat for chat in found.chats if moves.get(chat, chat) in watched]


def _backfill(app: App, screen: Screen, team: Team, found: ExportSummary, taken: Sequence[str]) -> int:
    with app.db.write() as session:
        teams.add(session, team)
    total = sum(found.events.get(chat, 0) for chat in taken)
    with screen.progress("Storing messages", total) as advance:
        added = import_chats(app, team.name, _news_for(app, team, found, taken), taken, advance)
    read_attachments(app, screen, team.name, found, taken)
    known = sum(found.messages[chat] for chat in taken) - added
    screen.say(
        f"{team.name}: stored {_count(added, 'new message')} of {_named(found, taken)}; {known:,} already stored."
    )
    return added


def _news_for(app: App, team: Team, found: ExportSummary, taken: Sequence[str]) -> ExportSummary:
    """An export is older than what the bot knows of names and leavers, and may hold people of other chats."""
    involved = {account for chat in taken for account in found.involved[chat]}
    with app.transaction(team.name, write=False) as tx:
        strangers = {key: p for key, p in found.people.items() if key in involved and not tx.roster.get(key)}
        return replace(found, people=strangers, chats=found.chats | chats.of_team(tx.session, team.name))


def _tell_skipped(screen: Screen, found: ExportSummary, taken: set[str]) -> None:
    skipped = [chat for chat in found.chats.values() if chat.id not in taken and found.messages[chat.id]]
    if groups := [chat.id for chat in skipped if not chat.direct]:
        screen.say(f"Skipped {_count(len(groups), 'unwatched chat')}: {_named(found, groups)}.")
    if direct := len(skipped) - len(groups):
        screen.say(f"Skipped {_count(direct, 'direct chat')}.")
    if found.malformed:
        screen.say(f"Skipped {_count(found.malformed, 'malformed message')}.")


def _named(found: ExportSummary, ids: Sequence[str]) -> str:
    names = ", ".join(f"{found.chats[chat].name} ({chat})" for chat in ids[:MAX_NAMED]) or "no chat"
    return f"{names} and {len(ids) - MAX_NAMED:,} more" if len(ids) > MAX_NAMED else names


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
