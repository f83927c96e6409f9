"""Sets the room up on a Monday morning, in a database that is thrown away afterwards."""

import logging
from datetime import timedelta
from tempfile import TemporaryDirectory

import structlog

from bot.cli.demo.script import invented_names
from bot.cli.playground.platform import CHAT
from bot.cli.playground.session import ChatSession
from bot.cli.terminal.screen import Screen
from bot.wiring import wired
from config.catalogue import Catalogue
from domain.people import Person
from domain.teams import Language, Team
from pipelines.digest import schedule
from pipelines.runtime.workflows import QUEUES


def open_room(language: Language) -> None:
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    screen, say, names = Screen(), Catalogue(language), invented_names(language)
    people = [Person((f"terminal:{number}",), name) for number, name in enumerate(names, 1)]
    team = Team("chat", language=language, watch=(CHAT.id,), review=CHAT.id, approvers=(people[0].id,))
    screen.say(say("chat_opening", people=say("list_gap").join(names), approver=names[0]))
    screen.say(say("chat_keys"), "dim")
    with TemporaryDirectory() as folder, wired(f"{folder}/chat.db") as (app, engine):
        today = team.day_of(app.clock())
        monday = team.midnight(today - timedelta(days=today.weekday())) + timedelta(hours=9)
        room = ChatSession(app, engine, screen, team, people, monday)
        schedule.register_teams(app, [team])
        with engine.running(app, queues=QUEUES):
            room.converse()
