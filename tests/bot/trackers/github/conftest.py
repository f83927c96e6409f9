from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.trackers.github.spec import GITHUB
from config.settings import Settings
from tests.support.trackers.github import TOKEN, GitHubServer


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 9, 9, 0, 0, 700_000, tzinfo=UTC)

    def __call__(self):
        return self.now

    def wait(self, **duration):
        self.now += timedelta(**duration)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def server(clock):
    with GitHubServer(clock) as server:
        for name, login in (("Ana Ruiz", "Ana-R"), ("Bo Lind", "bo"), ("", "cy")):
            server.add_member(name, login)
        yield server


@pytest.fixture
def connect(server):
    """Makes an adapter that remembers nothing, with the server's settings as they are by then."""
    return lambda: closing(GITHUB.connect(server.settings, Settings(github_token=TOKEN)))


@pytest.fixture
def github(connect):
    with connect() as adapter:
        yield adapter
