"""weekloop digest, from its options to its output."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from uuid import uuid4
from zoneinfo import ZoneInfo

from bot.cli.team_selection import EXPORTS_TEAM, choose_team, is_served
from bot.cli.terminal.review_prompt import review_after_digest
from bot.cli.terminal.screen import Screen
from bot.output.formats.ledger_json import print_ledger
from bot.platforms.opening_exports import open_export
from bot.wiring import slack_downloads, wired
from config.catalogue import Catalogue
from config.teams_file import load_teams
from config.values import read_day, read_language, read_zone
from domain.errors import InputError
from domain.extraction import Caveat
from domain.proposals import Coverage, Proposal
from domain.teams import Team
from pipelines.core.app import App
from pipelines.core.digest_request import DigestRequest
from pipelines.core.jobs import Job
from pipelines.ingest.export_media import files_within, read_files
from pipelines.ingest.importing import ExportSummary, import_chats, summarise_exports
from pipelines.runtime.worker_monitor import running
from pipelines.runtime.workflows import run_inline
from storage import chats, runs, teams


@dataclass(frozen=True, slots=True)
class DigestOptions:
    exports: Sequence[Path]
    since: str | None
    until: str | None
    timezone: str | None
    language: str | None
    direct: bool
    fetch_files: bool
    yes: bool
    json: bool
    estimate: bool
    team: str | None
    db: str | None
    config: Path | None


def run_digest(asked: DigestOptions) -> None:
    screen = Screen(quiet=asked.json)
    since, until = _period(asked)
    zone = read_zone(asked.timezone) if asked.timezone is not None else None
    language = read_language(asked.language) if asked.language is not None else None
    configured = load_teams(asked.config)
    likely_zone = zone or (configured[0].timezone if configured else "UTC")
    found = surveyed(screen, asked.exports, likely_zone)

    with wired(asked.db) as (app, _):
        team, live = _team(app, screen, configured, asked, found)
        team = replace(team, timezone=zone or team.timezone, language=language or team.language)
        if not live:
            with app.db.write() as session:
                teams.save(session, team)
        if team.timezone != likely_zone:  # known from an earlier run; old Telegram exports' times depend on it
            found = surveyed(screen, asked.exports, team.timezone)
        taken = _chats(team, configured, found, asked.direct)
        digest_request = DigestRequest(
            key=f"digest:{team.name}:{uuid4()}",
            live=live,
            since=team.midnight(since) if since else None,
            until=team.midnight(until) if until else None,
            caveats=(Caveat("bot_off"),) if live and not running(app) else found.caveats(taken),
        )
        _warn_of_empty_period(screen, team, found, digest_request)
        if asked.fetch_files:
            found.fetch = slack_downloads(app.settings)
        if asked.estimate:
            from bot.cli.terminal.cost_estimate import show_estimate

            take_in(app, screen, team.name, found, taken, digest_request)
            show_estimate(app, screen, team, digest_request, as_json=asked.json)
            return
        proposal, coverage = import_and_digest(app, screen, team.name, found, taken, digest_request)
        reviewed = review_after_digest(app, screen, proposal, coverage, yes=asked.yes)
        if asked.json:
            print_ledger(app, team.name, reviewed, coverage)


def surveyed(screen: Screen, paths: Sequence[Path], zone: str) -> ExportSummary:
    with screen.progress("Checking the export") as advance:
        return summarise_exports([open_export(path, ZoneInfo(zone)) for path in paths], advance)


def take_in(
    app: App, screen: Screen, team: str, found: ExportSummary, taken: Sequence[str], digest_request: DigestRequest
) -> None:
    with screen.progress("Storing messages", sum(found.events.get(chat, 0) for chat in taken)) as advance:
        import_chats(app, team, found, taken, advance)
    read_attachments(app, screen, team, found, taken, digest_request)


def import_and_digest(
    app: App, screen: Screen, team: str, found: ExportSummary, taken: Sequence[str], digest_request: DigestRequest
) -> tuple[Proposal, Coverage]:
    take_in(app, screen, team, found, taken, digest_request)
    with screen.progress("Looking for todos"):
        run_inline(app, Job.DIGEST, team, digest_request.encode())
    with app.db.read() as session:
        return runs.result(session, digest_request.key)


def read_attachments(
    app: App,
    screen: Screen,
    team: str,
    found: ExportSummary,
    taken: Sequence[str],
    digest_request: DigestRequest | None = None,
) -> None:
    files = (
        files_within(found, taken, digest_request.since, digest_request.until)
        if digest_request
        else files_within(found, taken)
    )
    app.announce = screen.warn
    with screen.progress("Reading attachments", len(files)) as advance:
        read_files(app, team, files, found.fetch, advance)


def _warn_of_empty_period(screen: Screen, team: Team, found: ExportSummary, digest_request: DigestRequest) -> None:
    """A slip in the year must not pass for a quiet week."""
    if found.span:
        first, last = found.span
        if (digest_request.since and digest_request.since > last) or (
            digest_request.until and digest_request.until <= first
        ):
            screen.warn(Catalogue(team.language)("period_misses", first=team.day_of(first), last=team.day_of(last)))


def _period(asked: DigestOptions) -> tuple[date | None, date | None]:
    since, until = (read_day(text) if text is not None else None for text in (asked.since, asked.until))
    if since and until and since >= until:
        raise InputError(f"--since {since} is not before --until {until}. --until is the first day that is not read.")
    return since, until


def _team(
    app: App, screen: Screen, configured: Sequence[Team], asked: DigestOptions, found: ExportSummary
) -> tuple[Team, bool]:
    """The team, and whether the run is a live one."""
    team = choose_team(app, configured, asked.team, found.chats)
    if not is_served(app, team.name):
        with app.db.read() as session:
            if not asked.exports and not chats.of_team(session, team.name):
                raise InputError("There is nothing to read yet. Name an export: weekloop digest PATH.")
        return team, False
    if not asked.exports:
        return team, True
    # An export's deliveries are only previewed, so digesting it here would cost the live team its dispatch.
    screen.warn(
        f'The bot runs the team "{team.name}", so this preview is kept apart, as --team {EXPORTS_TEAM}. '
        "To add an export to the live team, use weekloop import."
    )
    return replace(team, name=EXPORTS_TEAM), False


def _chats(team: Team, configured: Sequence[Team], found: ExportSummary, direct: bool) -> list[str]:
    """Every chat of the exports, unless the config's team watches some of them: then just those."""
    watched = [chat for chat in found.chats if chat in team.watch] if configured else []
    groups = watched or [chat.id for chat in found.chats.values() if not chat.direct]
    return groups + [chat.id for chat in found.chats.values() if chat.direct and direct and chat.id not in groups]
