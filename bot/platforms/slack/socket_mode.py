"""The Socket Mode connection over which Slack sends events. It is reopened whenever it is lost."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf

from slack_bolt import App
from slack_bolt.adapter.socket_mode.builtin import SocketModeHandler
from slack_sdk.errors import SlackClientError
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from bot.platforms.fields import as_name
from bot.platforms.slack.api import SlackApi
from domain.errors import UnreachableError

OLD_SOCKET_TIMEOUT_SECONDS = 0.1
WARNING_SECONDS = 10  # Slack warns this long before it closes a socket
PING_SECONDS = 3  # the SDK gives up on a socket after four pings without an answer
# The SDK's reader recurses until a read ends with a frame, which in a burst a small read never does.
RECEIVE_BYTES = 1 << 20


class SocketConnection(SocketModeHandler):
    """Passes envelopes to `on_envelope` one at a time, in order and without acknowledging them."""

    def __init__(self, app: App, api: SlackApi, on_envelope: Callable[[SocketModeRequest], None]) -> None:
        self._api = api
        self._on_envelope = on_envelope
        self._asked_to_reconnect = -inf
        super().__init__(
            app,
            api.client.token,
            web_client=api.client,
            auto_reconnect_enabled=False,  # the SDK never retries a first attempt, nor says why one failed
            ping_interval=PING_SECONDS,
            receive_buffer_size=RECEIVE_BYTES,
            concurrency=1,
        )
        self.client.on_message_listeners.append(self._note_disconnect)

    def handle(self, client: object, req: SocketModeRequest) -> None:
        self._on_envelope(req)

    def ensure_connected(self) -> str | None:
        """Connect unless connected, and return an id that changes with each connection. Raises PlatformError."""
        with self.client.connect_operation_lock:
            if not self.client.is_connected():
                self.client.wss_uri = as_name(self._api.get("apps.connections.open").get("url"))
                self.client.connect()
            if not self.client.is_connected():
                raise UnreachableError("Slack's socket did not open.")
            return self.client.session_id()

    def was_planned_reconnect(self) -> bool:
        """Whether the new connection is one that Slack has just asked for, as it does every few hours. True once."""
        asked, self._asked_to_reconnect = self._asked_to_reconnect, -inf
        return time.monotonic() - asked < WARNING_SECONDS

    def acknowledge(self, envelope: SocketModeRequest) -> None:
        with suppress(SlackClientError):  # Slack sends an event again, and storing it twice is harmless
            self.client.send_socket_mode_response(SocketModeResponse(envelope.envelope_id))

    def close(self) -> None:
        """Close the socket, waking the SDK's threads first so that they do not wait out their time-outs."""
        self.client.closed = True
        self.client.message_queue.put(None)
        if open_socket := self._socket():
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
        self.client.close()

    def _note_disconnect(self, frame: str) -> None:
        """Prepare for the next connection when Slack announces that it will close this one."""
        if '"disconnect"' not in frame or '"envelope_id"' in frame:
            return
        self._asked_to_reconnect = time.monotonic()
        # The SDK reads the new socket only after a read of the old one has timed out: too late for a press.
        if old_socket := self._socket():
            with suppress(OSError):
                old_socket.settimeout(OLD_SOCKET_TIMEOUT_SECONDS)

    def _socket(self) -> socket.socket | None:
        return self.client.current_session.sock if self.client.current_session else None
