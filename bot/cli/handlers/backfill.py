"""Runs `weekloop import`: stores the watched chats of exports. It runs no job, so it takes none from a running bot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bot.cli.handlers.export_loading import check_exports, store_exports
from bot.cli.team_selection import unknown_team
from bot.cli.terminal.screen import Screen
from bot.output.text import counted
from bot.service.renamed_teams import refuse_renamed
from bot.wiring import wired
from config.teams_file import load_teams
from domain.errors import InputError
from domain.teams import Team
from pipelines.core.app import App
from pipelines.ingest.importing import ExportSummary
from storage import chats, teams

MAX_NAMED = 5


def run_import(paths: Sequence[Path], name: str | None, db: str | None, config: Path | None) -> None:
    screen = Screen(wrap=False)
    configured = load_teams(config)
    with wired(db) as (app, _):
        refuse_renamed(app.db, configured)
        wanted = _watching_teams(configured or tuple(app.directory.teams.values()), name)
        with app.db.read() as session:
            moves = chats.moves(session)
        # Old Telegram exports carry no zone, so each team reads them in its own.
        by_zone = {zone: check_exports(screen, paths, zone, moves) for zone in {team.timezone for team in wanted}}
        summary = by_zone[wanted[0].timezone]
        chats_by_team = [(team, chat_ids) for team in wanted if (chat_ids := _watched_chats(team, summary, moves))]
        if not chats_by_team:
            watched = ", ".join(dict.fromkeys(chat for team in wanted for chat in team.watch))
            raise InputError(
                f"No watched chat is in the export, so nothing was stored. "
                f"It holds {_chat_names(summary, list(summary.chats))}; the bot watches {watched}. "
                "Add the chat to watch in the config, or export a watched one."
            )
        added = sum(_backfill(app, screen, team, by_zone[team.timezone], chat_ids) for team, chat_ids in chats_by_team)
    _print_skipped(screen, summary, {chat for _, chat_ids in chats_by_team for chat in chat_ids})
    if added:
        screen.say('The next digest reads them. To have it now, mention the bot with "digest".')


def _watching_teams(known: Sequence[Team], name: str | None) -> list[Team]:
    watching = [team for team in known if team.watch]
    if not watching:
        raise InputError(
            "import fills the chats that the bot watches, and no team watches any. Run `weekloop init`, or give "
            "--config. To read an export without the bot, use `weekloop digest`."
        )
    if chosen := [team for team in watching if name in (None, team.name)]:
        return chosen
    raise unknown_team(name, [team.name for team in watching])


def _watched_chats(team: Team, summary: ExportSummary, moves: Mapping[str, str]) -> list[str]:
    """The exported chats that a team watches. Either side may know a moved chat by its old id or its new."""
    watched = {moves.get(chat, chat) for chat in team.watch}
    return [chat for chat in summary.chats if moves.get(chat, chat) in watched]


def _backfill(app: App, screen: Screen, team: Team, summary: ExportSummary, chat_ids: Sequence[str]) -> int:
    with app.db.write() as session:
        teams.add(session, team)
    added = store_exports(app, screen, team.name, _keep_stored_names(app, team, summary, chat_ids), chat_ids)
    known = sum(summary.messages[chat] for chat in chat_ids) - added
    names = _chat_names(summary, chat_ids)
    screen.say(f"{team.name}: stored {counted(added, 'new message')} of {names}; {known:,} already stored.")
    return added


def _keep_stored_names(app: App, team: Team, summary: ExportSummary, chat_ids: Sequence[str]) -> ExportSummary:
    """Limit a summary to these chats' unknown people: what the bot has stored of names and leavers is newer."""
    involved = {account for chat in chat_ids for account in summary.involved[chat]}
    with app.transaction(team.name, write=False) as tx:
        new_people = {key: p for key, p in summary.people.items() if key in involved and not tx.roster.get(key)}
        return replace(summary, people=new_people, chats=summary.chats | chats.of_team(tx.session, team.name))


def _print_skipped(screen: Screen, summary: ExportSummary, chat_ids: set[str]) -> None:
    skipped = [chat for chat in summary.chats.values() if chat.id not in chat_ids and summary.messages[chat.id]]
    if groups := [chat.id for chat in skipped if not chat.direct]:
        screen.say(f"Skipped {counted(len(groups), 'unwatched chat')}: {_chat_names(summary, groups)}.")
    if direct := len(skipped) - len(groups):
        screen.say(f"Skipped {counted(direct, 'direct chat')}.")
    if summary.malformed:
        screen.say(f"Skipped {counted(summary.malformed, 'malformed message')}.")


def _chat_names(summary: ExportSummary, ids: Sequence[str]) -> str:
    names = ", ".join(f"{summary.chats[chat].name} ({chat})" for chat in ids[:MAX_NAMED]) or "no chat"
    return f"{names} and {len(ids) - MAX_NAMED:,} more" if len(ids) > MAX_NAMED else names
