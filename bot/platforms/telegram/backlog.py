"""Lets a digest or a reminder wait until the updates that Telegram kept while the bot was off have been stored."""

import math
import threading
import time

from bot.platforms.fields import as_fields, as_integer
from bot.platforms.telegram.api import BotApi

# In seconds.
LONGEST_WAIT = 120
_BETWEEN_LOOKS = 0.5
_AFTER_GIVING_UP = 30 * 60  # `serve` may be off, and then each of many chats must not cost the longest wait


class Backlog:
    def __init__(self, api: BotApi) -> None:
        self._api = api
        self._stored: threading.Event | None = None
        self._gave_up = -math.inf

    def received_here(self) -> threading.Event:
        """For this process's receiver, which sets the event once it has stored what waited for it."""
        self._stored = threading.Event()
        return self._stored

    def wait(self) -> None:
        if self._stored:
            self._stored.wait(LONGEST_WAIT)
        elif time.monotonic() - self._gave_up > _AFTER_GIVING_UP:
            self._wait_for_another_process()

    def _wait_for_another_process(self) -> None:
        """A worker has no receiver, so it asks Telegram. The receiver confirms an update only once it is stored."""
        deadline = time.monotonic() + LONGEST_WAIT
        while as_integer(as_fields(self._api.call("getWebhookInfo")).get("pending_update_count")):
            if time.monotonic() >= deadline:
                self._gave_up = time.monotonic()
                return
            time.sleep(_BETWEEN_LOOKS)
