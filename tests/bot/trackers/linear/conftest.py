import pytest

from tests.support.trackers.adapters import Clock, connect
from tests.support.trackers.linear import LinearServer


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def server(clock):
    with LinearServer(clock) as server:
        yield server


@pytest.fixture
def linear(server):
    with connect(server) as tracker:
        yield tracker
