"""Runs `weekloop digest`: stores the exports, drafts a proposal, and has it reviewed in the terminal."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from uuid import uuid4

from bot.cli.handlers.export_loading import check_exports, store_exports
from bot.cli.team_selection import choose_team
from bot.cli.terminal.review_prompt import review_digest
from bot.cli.terminal.screen import Screen
from bot.output.formats.ledger_json import print_ledger
from bot.output.json_printing import print_json
from bot.platforms.registry import PLATFORMS
from bot.platforms.spec import PlatformSpec
from bot.wiring import wired
from config.catalogue import Catalogue
from config.settings import Settings
from config.teams_file import load_teams
from config.values import read_day, read_language, read_zone
from domain.errors import InputError
from domain.events import platform_of
from domain.extraction import Caveat
from domain.proposals import Coverage, Proposal
from domain.teams import Team
from pipelines.core.app import App
from pipelines.core.digest_request import DigestRequest
from pipelines.core.jobs import Job
from pipelines.ingest.importing import ExportSummary
from pipelines.runtime.worker_monitor import running
from pipelines.runtime.workflows import run_inline
from storage import chats, runs, teams
from storage.teams import EXPORTS_TEAM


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


def run_digest(options: DigestOptions) -> None:
    screen = Screen(quiet=options.json)
    since, until = _parse_period(options)
    zone = read_zone(options.timezone) if options.timezone is not None else None
    language = read_language(options.language) if options.language is not None else None
    configured = load_teams(options.config)
    likely_zone = zone or (configured[0].timezone if configured else "UTC")
    summary = check_exports(screen, options.exports, likely_zone)

    with wired(options.db) as (app, _), ExitStack() as stack:
        team, live = _choose_run_team(app, screen, configured, options, summary)
        team = replace(team, timezone=zone or team.timezone, language=language or team.language)
        if not live:
            with app.db.write() as session:
                teams.save(session, team)
        if team.timezone != likely_zone:  # known from an earlier run; old Telegram exports' times depend on it
            summary = check_exports(screen, options.exports, team.timezone)
        chat_ids = _chats_to_read(team, configured, summary, options.direct)
        request = DigestRequest(
            key=f"digest:{team.name}:{uuid4()}",
            live=live,
            since=team.midnight(since) if since else None,
            until=team.midnight(until) if until else None,
            caveats=(Caveat("bot_off"),) if live and not running(app) else summary.caveats(chat_ids),
        )
        _warn_of_empty_period(screen, team, summary, request)
        fetch = None
        if options.fetch_files:
            connection = _file_host(summary, app.settings).connect(app.settings)
            fetch = stack.enter_context(closing(connection)).platform.download
        store_exports(app, screen, team.name, summary, chat_ids, (request.since, request.until), fetch)
        if options.estimate:
            _print_estimate(app, screen, team, request, as_json=options.json)
            return
        proposal, coverage = draft_proposal(app, screen, team.name, request)
        reviewed = review_digest(app, screen, proposal, coverage, yes=options.yes)
        if options.json:
            print_ledger(app, team.name, reviewed, coverage)


def draft_proposal(app: App, screen: Screen, team: str, request: DigestRequest) -> tuple[Proposal, Coverage]:
    with screen.progress("Looking for todos"):
        run_inline(app, Job.DIGEST, team, request.encode())
    with app.db.read() as session:
        return runs.result(session, request.key)


def _file_host(summary: ExportSummary, settings: Settings) -> PlatformSpec:
    """The platform from which --fetch-files downloads the files that an export only links to."""
    hosts = [spec for spec in PLATFORMS.values() if spec.export and spec.export.links_to_files]
    host = next((spec for spec in hosts if spec.name in map(platform_of, summary.chats)), hosts[0])
    if not host.is_enabled(settings):
        raise InputError(f"--fetch-files needs {host.tokens[0].variable}. Set it in the environment or in .env.")
    return host


def _warn_of_empty_period(screen: Screen, team: Team, summary: ExportSummary, request: DigestRequest) -> None:
    """Warn when the period lies outside the exports, so that a mistyped year does not pass for a quiet week."""
    if summary.span:
        first, last = summary.span
        if (request.since and request.since > last) or (request.until and request.until <= first):
            screen.warn(Catalogue(team.language)("period_misses", first=team.day_of(first), last=team.day_of(last)))


def _parse_period(options: DigestOptions) -> tuple[date | None, date | None]:
    since, until = (read_day(text) if text is not None else None for text in (options.since, options.until))
    if since and until and since >= until:
        raise InputError(f"--since {since} is not before --until {until}. --until is the first day that is not read.")
    return since, until


def _choose_run_team(
    app: App, screen: Screen, configured: Sequence[Team], options: DigestOptions, summary: ExportSummary
) -> tuple[Team, bool]:
    """The team, and whether the run is a live one."""
    team = choose_team(app, configured, options.team, summary.chats)
    with app.db.read() as session:
        if not any(row.name == team.name and row.first_served for row in teams.every(session)):
            if not options.exports and not chats.of_team(session, team.name):
                raise InputError("There is nothing to read yet. Name an export: weekloop digest PATH.")
            return team, False
    if not options.exports:
        return team, True
    # An export's deliveries are only previewed, so digesting it here would cost the live team its dispatch.
    screen.warn(
        f'The bot runs the team "{team.name}", so this preview is kept apart, as --team {EXPORTS_TEAM}. '
        "To add an export to the live team, use weekloop import."
    )
    return replace(team, name=EXPORTS_TEAM), False


def _chats_to_read(team: Team, configured: Sequence[Team], summary: ExportSummary, direct: bool) -> list[str]:
    """Every chat of the exports, unless the config's team watches some of them: then just those."""
    watched = [chat for chat in summary.chats if chat in team.watch] if configured else []
    groups = watched or [chat.id for chat in summary.chats.values() if not chat.direct]
    return groups + [chat.id for chat in summary.chats.values() if chat.direct and direct and chat.id not in groups]


def _print_estimate(app: App, screen: Screen, team: Team, request: DigestRequest, *, as_json: bool) -> None:
    from pipelines.digest.estimate import estimate

    result, say = estimate(app, team.name, request), Catalogue(team.language)
    usage, model = result.usage, app.settings.weekloop_model
    if as_json:
        counts = {"messages": result.messages, "builtin_messages": result.left_out, **asdict(usage)}
        print_json({"estimate": {"model": model, **counts, "cost": result.cost, "passed_over": result.passed_over}})
    elif model is None:
        screen.say(say("estimate_no_model"))
    else:
        tokens = {"prompt": f"{usage.prompt_tokens:,}", "completion": f"{usage.completion_tokens:,}"}
        screen.say(say("estimate", messages=f"{result.messages:,}", calls=usage.model_calls, **tokens))
        screen.say(say("estimate_no_price") if result.cost is None else say("estimate_cost", cost=f"{result.cost:.4f}"))
        if result.left_out:
            screen.say(say("estimate_left_out", n=result.left_out))
        if result.passed_over:
            screen.say(say("estimate_passed_over", n=result.passed_over))
