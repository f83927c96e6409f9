from itertools import count

import pytest

from bot.platforms.slack.platform import SlackPlatform
from config.settings import Settings
from tests.support.recording_inbox import RecordingInbox
from tests.support.settings import as_settings
from tests.support.slack import posts
from tests.support.slack.server import SlackServer, ago


@pytest.fixture
def slack():
    with SlackServer() as server:
        yield server
    assert not server.violations


@pytest.fixture
def platform(slack):
    return SlackPlatform(Settings(**as_settings(slack.env)))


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


@pytest.fixture
def digest(weekloop, tmp_path):
    """Digests an export of these messages, and gives the ledger as (title, owner, day of March, status)."""
    folders = (tmp_path / f"export-{number}" for number in count())

    def run(*messages, **other_channels):
        folder = posts.export(next(folders), *messages, **other_channels)
        ran = weekloop("digest", folder, "--timezone", "UTC", "--yes", "--json")
        todos = ran.todos("title", "owner", "due", "status")
        return [
            (title, owner, due and int(due.removeprefix("2026-03-")), status) for title, owner, due, status in todos
        ]

    return run
