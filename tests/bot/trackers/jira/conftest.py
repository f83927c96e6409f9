from contextlib import ExitStack, closing

import pytest

from bot.trackers.jira.api import JiraApi
from bot.trackers.jira.site import Site
from bot.trackers.jira.tracker import JiraTracker
from tests.support.trackers.jira import JiraServer


@pytest.fixture
def server():
    with JiraServer() as server:
        yield server


@pytest.fixture
def connect(server):
    with ExitStack() as stack:

        def connect(site=None, project="ENG"):
            api = JiraApi(site or Site.at(server.address), *server.variables.values())
            return stack.enter_context(closing(JiraTracker(api, project)))

        yield connect


@pytest.fixture
def jira(connect):
    return connect()
