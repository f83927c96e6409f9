"""The test Telegram's HTTP side: long polls, downloads, and the faults of a network."""

import asyncio
import contextlib
import copy
import json
import socket
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web

from domain.files import File
from tests.support.telegram import spec
from tests.support.telegram.methods import METHODS, ApiError, MisuseError
from tests.support.telegram.world import BOT

TOKEN = f"{BOT['id']}:invented-token-for-the-loopback-server"
_STRINGS = ("text", "caption", "callback_query_id", "file_id", "parse_mode")  # a form's other values are JSON


@dataclass
class Fault:
    """Strikes the next `times` matching calls, or all of them when that is None, until released."""

    method: str
    chat: int | None
    times: int | None
    error: ApiError | None = None  # without one, the reply is lost
    accepted: bool = False  # the call takes effect first
    hangs: bool = False  # the connection stays open until the release
    hits: int = 0
    released: threading.Event = field(default_factory=threading.Event)

    def release(self):
        self.released.set()

    def strikes(self, method, asked):
        spent = self.released.is_set() or (self.times is not None and self.hits >= self.times)
        return not spent and method == self.method and self.chat in (None, asked.get("chat_id"))


@dataclass(frozen=True)
class Call:
    method: str
    parameters: dict
    at: float  # time.monotonic()


class Transport:
    def __init__(self, world, changed):
        self.token = TOKEN
        self.faults = []
        self.calls = []
        self._world = world
        self._changed = changed
        self._poll = None  # the event that wakes the newest long poll
        self._runner = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="telegram-server", daemon=True)
        # Bound but never listening, this keeps the port ours through an outage.
        self._port_holder = socket.socket()
        self._port_holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        self._port_holder.bind(("127.0.0.1", 0))
        self.port = self._port_holder.getsockname()[1]
        world.on_update = lambda: self._loop.call_soon_threadsafe(self._wake)
        self._thread.start()
        self.listen()

    def listen(self):
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()

    def hang_up(self):
        asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()

    def close(self):
        self.hang_up()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._port_holder.close()

    async def _listen(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.router.add_route("*", "/bot{token}/{method}", self._serve_method)
        app.router.add_get("/file/bot{token}/files/{name}", self._serve_file)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, reuse_port=True).start()

    async def _hang_up(self):
        if runner := self._runner:
            self._runner = None
            await runner.cleanup()

    async def _serve_file(self, request):
        content = self._world.files.get(request.match_info["name"])
        if content is None or request.match_info["token"] != self.token:
            return web.json_response(ApiError(404, "Not Found").body, status=404)
        return web.Response(body=content, content_type="application/octet-stream")

    async def _serve_method(self, request):
        method, asked = request.match_info["method"], await _parameters(request)
        with self._changed:
            self.calls.append(Call(method, asked, time.monotonic()))
            fault = next((fault for fault in self.faults if fault.strikes(method, asked)), None)
        try:
            if request.match_info["token"] != self.token:
                raise ApiError(401, "Unauthorized")
            if fault is None:
                return web.json_response({"ok": True, "result": await self._run(method, asked)})
            return await self._misbehave(request, fault, method, asked)
        except ApiError as error:
            if isinstance(error, MisuseError):
                self._world.violations.append(f"{method}: {error.body['description']}")
            return web.json_response(error.body, status=error.code)
        finally:
            with self._changed:
                self._changed.notify_all()

    async def _misbehave(self, request, fault, method, asked):
        if fault.accepted:
            await self._run(method, asked)
        fault.hits += 1
        while fault.hangs and not fault.released.is_set():
            await asyncio.sleep(0.01)
        if fault.error:
            raise fault.error
        request.transport.abort()
        return web.Response()

    async def _run(self, method, asked):
        self._world.violations += spec.problems(method, asked)
        if method == "getUpdates":
            result = await self._get_updates(asked)
        elif method in METHODS:
            with self._changed:
                result = copy.deepcopy(METHODS[method](self._world, asked))
        else:
            self._world.violations.append(f"{method} is not served")
            raise ApiError(404, "Not Found")
        self._world.violations += spec.problems(method, asked, result)
        return result

    async def _get_updates(self, asked):
        if self._world.webhook:
            raise ApiError(409, "Conflict: can't use getUpdates method while webhook is active")
        self._wake()
        self._poll = poll = asyncio.Event()
        with self._changed:
            self._world.allowed = asked.get("allowed_updates", self._world.allowed)
            updates = self._world.pending(asked.get("offset", 0))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(asked.get("timeout", 0)):
                while not updates:
                    await poll.wait()
                    poll.clear()
                    if self._poll is not poll:
                        raise ApiError(409, "Conflict: terminated by other getUpdates request")
                    with self._changed:
                        updates = self._world.pending(asked.get("offset", 0))
        return updates[: min(asked.get("limit", 100), 100)]

    def _wake(self):
        if self._poll:
            self._poll.set()


async def _parameters(request):
    if request.content_type == "application/json":
        return await request.json()
    form = {**request.query, **await request.post()}
    return {name: value if name in _STRINGS else _decoded(value) for name, value in form.items()}


def _decoded(value):
    if isinstance(value, web.FileField):
        with value.file:
            return File(value.filename, value.file.read())
    try:
        return json.loads(value)
    except ValueError:
        return value
