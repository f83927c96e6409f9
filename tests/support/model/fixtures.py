from contextlib import ExitStack

import pytest

from bot.wiring import wired
from config.settings import Settings
from tests.support.model.server import ModelServer
from tests.support.settings import as_settings


@pytest.fixture
def closing():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def serve(closing):
    return lambda *args, **options: closing(ModelServer(*args, **options))


@pytest.fixture
def start(closing, database_url):
    """Starts Weekloop against a server. Started twice, it has the same database, as after a restart."""

    def started(server, **settings):
        values = as_settings(server.env) | settings
        return closing(wired(database_url, Settings(**values)))[0]

    return started
