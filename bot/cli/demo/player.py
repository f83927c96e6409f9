"""Runs `weekloop demo`: shows each scripted week and digests it, in a database that is deleted afterwards."""

from datetime import datetime, timedelta
from tempfile import TemporaryDirectory

from bot.cli.demo.script import DemoWeek, demo_weeks
from bot.cli.handlers.digest import draft_proposal
from bot.cli.handlers.export_loading import store_exports
from bot.cli.handlers.recap import print_recap
from bot.cli.terminal.review_prompt import review_proposal
from bot.cli.terminal.screen import Screen
from bot.cli.terminal.tables import print_ledger_table
from bot.wiring import wired
from config.catalogue import Catalogue
from domain.people import Roster
from domain.teams import Language, Team
from pipelines.core.app import App
from pipelines.core.digest_request import DigestRequest
from pipelines.ingest.importing import summarise_exports
from pipelines.todos.progress import team_view
from pipelines.todos.visibility import Visibility
from storage import teams, todos


def play_demo(language: Language, *, voice: bool) -> None:
    screen, say, team = Screen(), Catalogue(language), Team("demo", language=language)
    screen.say(say("demo_opening"))
    with TemporaryDirectory() as folder, wired(f"{folder}/demo.db") as (app, _):
        with app.db.write() as session:
            teams.save(session, team)
        for number, week in enumerate(demo_weeks(team, team.day_of(app.clock()), voice=voice), 1):
            _heading(screen, say("demo_week", n=number))
            _show_chat(screen, team, week)
            if screen.interactive and screen.ask(say("demo_continue")) is None:
                return
            _digest(app, screen, team, week)
        _heading(screen, say("demo_team"))
        with app.transaction(team.name, write=False) as tx:
            screen.blocks(team_view(tx, Visibility.of_everything(tx)).whole().blocks)
        _heading(screen, say("demo_recap"))
        print_recap(app, screen, team.name)
        _heading(screen, say("demo_ledger"))
        with app.transaction(team.name, write=False) as tx:
            print_ledger_table(tx, todos.every(tx.session, team.name))
    screen.say()
    screen.say(say("demo_closing"))


def _heading(screen: Screen, text: str) -> None:
    screen.say()
    screen.console.rule(text, align="left", style="dim")


def _show_chat(screen: Screen, team: Team, week: DemoWeek) -> None:
    say, roster, chats = Catalogue(team.language), Roster(week.people), {chat.id: chat.name for chat in week.chats}
    for event in week.events:
        when = say.weekday_and_time(event.time)
        parts = [event.text, *(say(f"demo_{file.modality}") for file in event.attachments)]
        screen.say(f"{when}  #{chats[event.chat]}  {roster.name_of(event.speaker)}: {' '.join(parts).strip()}")
    screen.say()


def _digest(app: App, screen: Screen, team: Team, week: DemoWeek) -> None:
    summary = summarise_exports([week], lambda _: None)
    since = team.midnight(week.monday)
    until = datetime.combine(week.monday + timedelta(days=team.digest_weekday), team.digest_time, team.zone)
    digest_request = DigestRequest(f"demo:{week.monday}", live=False, since=since, until=until)
    store_exports(app, screen, team.name, summary, list(summary.chats), (since, until))
    proposal, _ = draft_proposal(app, screen, team.name, digest_request)
    review_proposal(app, screen, proposal, yes=not screen.interactive, typed=week.correction)
