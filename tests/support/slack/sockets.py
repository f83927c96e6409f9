"""Socket Mode: envelopes, their acks, and redelivery of events that get none."""

import asyncio
import json
import time
import uuid
from dataclasses import dataclass

from aiohttp import WSMsgType, web

from tests.support.slack.workspace import APP

RETRIES = 3


@dataclass
class Envelope:
    id: str
    type: str
    payload: dict
    attempt: int
    sent: float
    ack_seconds: float | None = None  # None until it is acknowledged


class Sockets:
    def __init__(self, loop, violations):
        self.envelopes = {}
        self.connections = 0  # ever made
        self.accepting = True
        self.ack_window = 3.0
        self._loop = loop
        self._violations = violations
        self._tickets = set()
        self._open = []  # (socket, its queue of frames)

    @property
    def connected(self):
        return bool(self._open)

    def new_ticket(self):
        self._tickets.add(ticket := uuid.uuid4().hex)
        return ticket

    def send(self, kind, payload, attempt=0):
        """Safe from any thread. With nobody connected the envelope is lost, and None is returned."""
        try:
            _, frames = self._open[-1]
        except IndexError:
            return None
        envelope = Envelope(str(uuid.uuid4()), kind, payload, attempt, time.monotonic())
        self.envelopes[envelope.id] = envelope
        frame = {"envelope_id": envelope.id, "type": kind, "payload": payload}
        frame["accepts_response_payload"] = payload["type"] == "view_submission"
        if kind == "events_api":
            frame |= {"retry_attempt": attempt, "retry_reason": "timeout" if attempt else ""}
            self._loop.call_soon_threadsafe(self._loop.call_later, self.ack_window, self._retry, envelope)
        self._loop.call_soon_threadsafe(frames.put_nowait, json.dumps(frame))
        return envelope

    def _retry(self, envelope):
        if envelope.ack_seconds is None and envelope.attempt < RETRIES:
            self.send(envelope.type, envelope.payload, envelope.attempt + 1)

    async def ask_to_reconnect(self):
        for _, frames in self._open:
            frames.put_nowait(json.dumps({"type": "disconnect", "reason": "refresh_requested"}))

    async def close(self):
        closing, self._open = self._open, []
        await asyncio.gather(*(socket.close(code=1001) for socket, _ in closing))

    async def serve(self, request):
        ticket = request.query.get("ticket")
        if not self.accepting or ticket not in self._tickets:
            return web.Response(status=503)
        self._tickets.remove(ticket)
        socket, frames = web.WebSocketResponse(timeout=0.2), asyncio.Queue()
        await socket.prepare(request)
        frames.put_nowait(json.dumps({"type": "hello", "connection_info": {"app_id": APP}}))
        self._open.append((socket, frames))
        self.connections += 1
        writer = asyncio.create_task(self._write(socket, frames))
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT:
                    self._acknowledge(frame.json())
        finally:
            writer.cancel()
            self._open = [pair for pair in self._open if pair[0] is not socket]
        return socket

    async def _write(self, socket, frames):
        try:
            while True:
                await socket.send_str(await frames.get())
        except ConnectionError:
            return

    def _acknowledge(self, ack):
        envelope = self.envelopes.get(ack.get("envelope_id"))
        if envelope is None or envelope.ack_seconds is not None:
            self._violations.append(f"an ack for no envelope, or a second one: {ack}")
        else:
            envelope.ack_seconds = time.monotonic() - envelope.sent
