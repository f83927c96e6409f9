from contextlib import closing

import pytest

from bot.platforms.telegram.platform import TelegramPlatform
from bot.platforms.telegram.receiver import TelegramReceiver
from config.settings import Settings
from domain.platforms import Address
from tests.support.recording_inbox import RecordingInbox
from tests.support.settings import as_settings
from tests.support.telegram.server import TelegramServer


@pytest.fixture
def server():
    with TelegramServer() as server:
        yield server
    assert server.violations == []


@pytest.fixture
def platform(server):
    settings = Settings(**as_settings(server.env))
    with closing(TelegramPlatform(settings)) as platform:
        yield platform


@pytest.fixture
def ana(server):
    return server.add_user("Ana Ruiz", username="ana_r")


@pytest.fixture
def chat(server):
    return server.add_chat("Launch")


@pytest.fixture
def inbox():
    return RecordingInbox()


@pytest.fixture
def listen(platform, inbox):
    receivers = []

    def start():
        receivers.append(receiver := TelegramReceiver(platform, inbox))
        receiver.start()
        return receiver

    yield start
    for receiver in receivers:
        receiver.stop()


@pytest.fixture
def show(server, platform, chat):
    """Post a card, and return it as the chat sees it."""

    def post(card, **place):
        platform.post(Address(chat, **place), card, "key")
        return server.posts(chat)[-1]

    return post
