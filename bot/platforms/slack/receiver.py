"""Receives Slack's events and interactions over Socket Mode.

Left to itself, Bolt acknowledges an event before it is stored, and a press only once a listener's thread is free.
Here an event is acknowledged after it is stored, and a press at once.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

import structlog
from slack_bolt import BoltRequest
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.platforms.fields import as_fields
from bot.platforms.slack.api import SlackRefusedError
from bot.platforms.slack.events import EventHandler
from bot.platforms.slack.interactions import InteractionHandler
from bot.platforms.slack.platform import SlackPlatform
from bot.platforms.slack.socket_mode import SocketConnection
from domain.errors import PlatformError, ThrottledError
from domain.extraction import Caveat
from domain.platforms import Inbox

CHECK_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 30
STOP_SECONDS = 5
MAX_BATCH = 200
PRESS_THREADS = 8

log = structlog.get_logger()


class SlackReceiver:
    def __init__(self, platform: SlackPlatform, inbox: Inbox, after_outage: Callable[[], None]) -> None:
        self._directory = platform.directory
        self._socket_api = platform.socket_api()
        self._inbox = inbox
        self._after_outage = after_outage
        self._events = EventHandler(platform, inbox)
        self._app = InteractionHandler(platform, inbox).bolt_app()
        self._connection: SocketConnection | None = None
        self._unstored: SimpleQueue[SocketModeRequest | None] = SimpleQueue()
        self._press_pool = ThreadPoolExecutor(PRESS_THREADS, "slack-press")
        self._threads: list[Thread] = []
        self._stopping = Event()

    def start(self) -> None:
        self._connection = SocketConnection(self._app, self._socket_api, self._receive)
        for work in (self._store_loop, self._reconnect_loop):
            self._threads.append(Thread(target=work, args=[self._connection], name="slack-receiver", daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        """Stop receiving. Acknowledged presses are finished; unacknowledged events will come again, or be pulled."""
        self._stopping.set()
        self._unstored.put(None)
        for thread in self._threads:
            thread.join(STOP_SECONDS)
        if self._connection:
            self._connection.close()
        self._press_pool.shutdown()

    def _receive(self, envelope: SocketModeRequest) -> None:
        if envelope.type == "events_api":
            self._unstored.put(envelope)
        elif self._connection:
            self._connection.acknowledge(envelope)
            self._press_pool.submit(self._app.dispatch, BoltRequest(body=envelope.payload, mode="socket_mode"))

    def _store_loop(self, connection: SocketConnection) -> None:
        while batch := self._next_batch():
            try:
                self._events.store([as_fields(envelope.payload.get("event")) for envelope in batch])
            except Exception:
                log.exception("events not stored; Slack will send them again", events=len(batch))
                continue
            for envelope in batch:
                connection.acknowledge(envelope)

    def _next_batch(self) -> list[SocketModeRequest]:
        """Wait for an event, and return all that are queued. Empty when stopping."""
        batch: list[SocketModeRequest] = []
        with suppress(Empty):
            while len(batch) < MAX_BATCH and (envelope := self._unstored.get(block=not batch)):
                batch.append(envelope)
        return [] if self._stopping.is_set() else batch

    def _reconnect_loop(self, connection: SocketConnection) -> None:
        last_session, pause = None, 0.0
        while not self._stopping.wait(pause):
            try:
                last_session = self._connect(connection, last_session)
                pause = CHECK_SECONDS
            except Exception as error:
                pause = min(max(2 * pause, CHECK_SECONDS), LONGEST_PAUSE_SECONDS)
                pause = max(pause, error.seconds) if isinstance(error, ThrottledError) else pause
                is_expected = isinstance(error, PlatformError)
                log.warning("not connected to Slack", error=str(error), retry_seconds=pause, exc_info=not is_expected)

    def _connect(self, connection: SocketConnection, last_session: str | None) -> str | None:
        self._directory.identity()  # without it, a mention cannot be told from any other message
        try:
            session = connection.ensure_connected()
        except SlackRefusedError as error:
            self._inbox.trouble("slack", Caveat("slack_app_token", error.code))
            raise
        if session != last_session:
            if last_session:
                self._directory.clear()
            log.info("connected to Slack")
            self._inbox.trouble("slack", None)
            if not (connection.was_planned_reconnect() and last_session):
                self._after_outage()
        return session
