"""The loopback Slack's HTTP side, in a thread of its own, and the faults that can be put in its way."""

import asyncio
import math
import threading
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.slack import specs
from tests.support.slack.sockets import Sockets
from tests.support.slack.web_api import WebApi
from tests.support.slack.workspace import BOT_TOKEN, ApiError, Workspace, bare

SIGN_IN_PAGE = '<!DOCTYPE html><html><title>Slack</title><form id="signin_form">Sign in to Example</form></html>'
# Calls a minute, by the methods' tiers. Slack tolerates bursts above these, and `enforce_limits` does not.
RATE_LIMITS = {
    **dict.fromkeys(("conversations.list", "users.list"), 20),
    **dict.fromkeys(("conversations.history", "conversations.replies", "conversations.info"), 50),
    **dict.fromkeys(("conversations.members", "users.info"), 100),
}


@dataclass(frozen=True)
class Call:
    method: str
    arguments: dict
    at: float  # monotonic


@dataclass
class Fault:
    method: str
    chat: str | None = None
    times: float = 1
    after: int = 0  # matching calls to let through first
    accepted: bool = False  # the call takes effect all the same
    error: str | None = None  # without one, the connection is dropped
    status: int = 200
    seconds: int = 0  # Retry-After
    hangs: bool = False
    reached: threading.Event = field(default_factory=threading.Event)

    def clear(self):
        """Stop failing, and drop whatever hangs."""
        self.times, self.hangs = 0, False


class Transport:
    def __init__(self):
        self.workspace = Workspace()
        self.page_size = 999
        self.violations = []  # what a correct client would never have sent
        self.calls = []
        self.over_limit = Counter()  # the calls that `enforce_limits` refused, by method
        self.lock = threading.RLock()
        self._loop = asyncio.new_event_loop()
        self.sockets = Sockets(self._loop, self.violations)
        self._api = WebApi(self)
        self._faults = []
        self._throttled_until = {}
        self._limits_clock, self._allowed_at = None, defaultdict(deque)
        self._port = 0
        self._runner = None
        self._thread = threading.Thread(target=self._loop.run_forever, name="loopback-slack", daemon=True)

    @property
    def url(self):
        return f"http://127.0.0.1:{self._port}"

    def start(self):
        self._thread.start()
        self.come_back()
        return self

    def stop(self):
        self.go_down()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def fail(self, method, error, *, chat=None, times=math.inf, after=0, status=200, accepted=False):
        """Answer with an error until the returned fault is cleared, or so many `times`."""
        return self._inject(Fault(method, chat, times, after, accepted, error, status))

    def throttle(self, method, seconds=1, *, chat=None, times=1, after=0):
        """Answer 429, and again to whoever comes back too early."""
        return self._inject(Fault(method, chat, times, after, error="ratelimited", status=429, seconds=seconds))

    def enforce_limits(self, clock):
        """Answer 429 to a call that would exceed RATE_LIMITS within any 60 of the seconds that `clock` counts."""
        self._limits_clock = clock

    def lose_reply(self, method="chat.postMessage", *, chat=None, times=1, after=0):
        """Do what is asked, then drop the connection."""
        return self._inject(Fault(method, chat, times, after, accepted=True))

    def hang(self, method="chat.postMessage", *, accepted, chat=None, after=0):
        """Never answer one call. The fault's `reached` is set when it arrives: the moment to kill the bot."""
        return self._inject(Fault(method, chat, 1, after, accepted, hangs=True))

    def revoke_token(self, token=BOT_TOKEN):
        self.workspace.tokens[token] = "token_revoked"

    def restore_token(self, token=BOT_TOKEN):
        self.workspace.tokens[token] = None

    def socket_down(self):
        """The Web API stays up. Events of this time are never delivered."""
        self.sockets.accepting = False
        self._run(self.sockets.close())

    def socket_up(self):
        self.sockets.accepting = True

    def refresh_socket(self):
        self._run(self.sockets.ask_to_reconnect())

    def go_down(self):
        """Refuse every connection."""
        for fault in self._faults:
            fault.hangs = False
        if self._runner:
            self.socket_down()
            self._run(self._runner.cleanup())
            self._runner = None

    def come_back(self):
        self._run(self._listen())
        self.socket_up()

    def calls_to(self, method):
        return [call for call in self.calls if call.method == method]

    def _inject(self, fault):
        self._faults.append(fault)
        return fault

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _listen(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_route("*", "/api/{method}", self._serve_api)
        app.router.add_get("/link/", self.sockets.serve)
        app.router.add_get("/files-pri/{id}", self._serve_file)
        app.router.add_post("/upload/v1/{id}", self._take_upload)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self._port = self._runner.addresses[0][1]

    async def _serve_file(self, request):
        authorization = request.headers.get("Authorization")
        self.calls.append(Call("download", {"id": request.match_info["id"], "auth": authorization}, time.monotonic()))
        file = self.workspace.files.get(request.match_info["id"])
        if file and file.get("redirect"):
            raise web.HTTPFound(file["redirect"])
        allowed = authorization == f"Bearer {BOT_TOKEN}" and "files:read" in self.workspace.scopes
        if not (file and file.get("public")) and (not allowed or self.workspace.tokens[BOT_TOKEN]):
            return web.Response(text=SIGN_IN_PAGE, content_type="text/html")
        return web.Response(body=file["content"], content_type=file["mime"]) if file else web.Response(status=404)

    async def _take_upload(self, request):
        """Faults strike it as the method "upload"."""
        upload, content = self.workspace.uploads[request.match_info["id"]], await request.read()
        if fault := self._fault_for("upload", None):
            return web.Response(status=fault.status)
        if len(content) != upload["length"]:
            self.violations.append("upload: not the length that was announced")
        upload["content"] = content
        return web.Response(text=f"OK - {len(content)}")

    async def _serve_api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json" and request.can_read_body
        arguments = {**request.query, **(await request.json() if is_json else await request.post())}
        token = arguments.pop("token", None) or request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.calls.append(Call(method, arguments, time.monotonic()))
        self.violations.extend(specs.problems_with(method, arguments))

        fault = self._fault_for(method, arguments.get("channel") or arguments.get("channel_id"))
        body = self._answer(method, token, arguments) if fault is None or fault.accepted else None
        if fault is None:
            return web.json_response(body, headers={"x-oauth-scopes": ",".join(sorted(self.workspace.scopes))})
        fault.reached.set()
        while fault.hangs:
            await asyncio.sleep(0.02)
        if fault.error is None and request.transport:
            request.transport.abort()
        headers = {"Retry-After": str(fault.seconds)} if fault.status == 429 else {}
        return web.json_response({"ok": False, "error": fault.error}, status=fault.status, headers=headers)

    def _answer(self, method, token, arguments):
        try:
            with self.lock:
                return self._api.call(method, token, arguments)
        except ApiError as error:
            if error.violation:
                self.violations.append(f"{method}: {error.violation}")
            return error.body

    def _wait_for_limit(self, method):
        """The seconds until this call would be within its limit. If it is so now, it is counted."""
        if self._limits_clock is None or method not in RATE_LIMITS:
            return 0
        now, allowed = self._limits_clock(), self._allowed_at[method]
        while allowed and allowed[0] <= now - 60:
            allowed.popleft()
        if len(allowed) >= RATE_LIMITS[method]:
            return math.ceil(allowed[0] + 60 - now)
        allowed.append(now)
        return 0

    def _fault_for(self, method, channel):
        if (wait := self._throttled_until.get((method, channel), 0) - time.monotonic()) > 0:
            return Fault(method, error="ratelimited", status=429, seconds=math.ceil(wait))
        if wait := self._wait_for_limit(method):
            self.over_limit[method] += 1
            return Fault(method, error="ratelimited", status=429, seconds=wait)
        for fault in self._faults:
            chats = (bare(fault.chat), self.workspace.channel(fault.chat).id) if fault.chat else (channel,)
            if fault.method != method or fault.times <= 0 or channel not in chats:
                continue
            if fault.after:
                fault.after -= 1
                continue
            fault.times -= 1
            self._throttled_until[method, channel] = time.monotonic() + fault.seconds
            return fault
        return None
