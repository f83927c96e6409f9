import pytest

from tests.support.trackers.adapters import START, Clock, connect
from tests.support.trackers.github import GitHubServer


@pytest.fixture
def clock():
    return Clock(START.replace(microsecond=700_000))  # GitHub's times are cut to whole seconds


@pytest.fixture
def server(clock):
    with GitHubServer(clock) as server:
        for name, login in (("Ana Ruiz", "Ana-R"), ("Bo Lind", "bo"), ("", "cy")):
            server.add_member(name, login)
        yield server


@pytest.fixture
def github(server):
    with connect(server) as adapter:
        yield adapter
