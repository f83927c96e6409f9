"""The other platform, beside a stage's own."""

from contextlib import contextmanager

from tests.support.slack.server import SlackServer
from tests.support.telegram.server import TelegramServer


@contextmanager
def other_platform(stage):
    """Yields its server, a chat there that the stage's team watches, and a member of that chat."""
    with {"slack": TelegramServer, "telegram": SlackServer}[stage.platform]() as server:
        member = server.add_user("Wei Wang")
        chat = server.add_chat("abroad")
        stage.env |= server.env
        stage.team["watch"].append(chat)
        try:
            yield server, chat, member
        finally:
            stage.close()
        assert not server.violations


@contextmanager
def outage(server):
    if isinstance(server, TelegramServer):
        with server.outage():
            yield
        return
    server.go_down()
    yield
    server.come_back()
