from contextlib import ExitStack
from datetime import date

import pytest

from bot.wiring import wired
from config.settings import Settings
from tests.support.house import House
from tests.support.model.server import ModelServer
from tests.support.office import DESIGN, PRIYA, TOM, WEI, Office, new_todo
from tests.support.room import Room
from tests.support.team import Team


@pytest.fixture
def office(database_url):
    with wired(database_url) as (app, _):
        yield Office(app)


@pytest.fixture
def draft(office):
    """A waiting proposal of three new todos."""
    return office.digest(
        new_todo(office.hear(PRIYA, "I'll send the budget by Thursday."), "Send the budget", due=date(2026, 3, 12)),
        new_todo(office.hear(TOM, "I'll fix the signup redirect."), "Fix the signup redirect"),
        new_todo(office.hear(WEI, "I'll update the screenshots.", chat=DESIGN), "Update the screenshots"),
    )


@pytest.fixture
def open_room(database_url):
    with ExitStack() as stack:

        def opened(*, window=16_384, tools=True, **settings):
            server = stack.enter_context(ModelServer(window=window, tools=tools))
            values = {name.lower(): value for name, value in server.env.items()} | settings
            return Room(stack.enter_context(wired(database_url, Settings(**values)))[0], server)

        yield opened


@pytest.fixture
def room(open_room):
    return open_room()


@pytest.fixture
def team(database_url):
    with wired(database_url, Settings()) as (app, _):
        yield Team(app)


@pytest.fixture
def house(database_url):
    with wired(database_url) as (app, _):
        yield House(app)
