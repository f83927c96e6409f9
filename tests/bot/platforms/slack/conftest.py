import pytest

from bot.platforms.slack.platform import SlackPlatform
from config.settings import Settings
from tests.support.slack.inbox import RecordingInbox, ago
from tests.support.slack.server import SlackServer


@pytest.fixture
def slack():
    with SlackServer() as server:
        yield server
    assert not server.violations


@pytest.fixture
def platform(slack):
    return SlackPlatform(Settings(**{name.lower(): value for name, value in slack.env.items()}))


@pytest.fixture
def ana(slack):
    return slack.add_user("Ana Ruiz")


@pytest.fixture
def ben(slack):
    return slack.add_user("Ben Okafor")


@pytest.fixture
def launch(slack, ana, ben):
    return slack.add_chat("launch")


@pytest.fixture
def inbox(launch):
    inbox = RecordingInbox()
    inbox.watching[launch] = ago(days=14)
    return inbox
