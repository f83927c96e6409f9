"""What the local Linear, GitHub and Jira servers have in common, so that one scenario runs on each."""

import json
import threading
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from domain.todos import Status

PAUSE = timedelta(seconds=60)  # that a throttled client is asked for


@dataclass
class StoredIssue:
    key: str
    url: str
    title: str  # exactly as stored, with any escaping
    description: str = ""
    assignee: str | None = None  # a Member.account
    due: date | None = None
    status: Status = Status.OPEN


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: object


@dataclass
class Reply:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


class TrackerServer(ABC):
    """A tracker on a loopback port, inside a `with` block. Leaving the block fails if a request broke a rule."""

    variables: dict  # the tokens, by the name of their environment variable

    def __init__(self, clock=lambda: datetime.now(UTC)):
        self.clock = clock
        self.requests = []
        self.violations = []  # requests that broke the schema, or came during a pause
        self.side_effects = []  # the mentions, links and formatting that text sent here has caused
        self.token_expired = False
        self.search_lags = False  # while it has one true value, lists and searches miss the issues created meanwhile
        self.pause, self.paused_until = PAUSE, None
        self.struck = Counter()  # the faults that a request has met
        self.lock = threading.RLock()
        self._faults = defaultdict(deque)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.tracker = self
        self.address = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, kind, *_):
        self._http.shutdown()
        self._http.server_close()
        assert kind or self.violations == [], self.violations

    def fail_next(self, operation, fault, times=1):
        """Make the next requests to "create", "update" or "read" fail.

        The faults "lost_reply" and "server_error" come after the request has taken effect. "dropped_request",
        "outage" (a 503) and "throttled" come in its place.
        """
        self._faults[operation].extend([fault] * times)

    def clear_faults(self):
        self._faults.clear()
        self.paused_until = None

    def receive(self, request):
        """The reply, or None to drop the connection."""
        with self.lock:
            self.requests.append(request)
            if self.paused_until and self.clock() < self.paused_until:
                self.violations.append(f"{request.method} {request.path} came during a pause")
                return self.throttled()
            waiting = self._faults[self.operation_of(request)]
            fault = waiting.popleft() if waiting else None
            self.struck.update(filter(None, [fault]))
            if fault == "throttled":
                self.paused_until = self.clock() + self.pause
                return self.throttled()
            reply = None if fault in ("dropped_request", "outage") else self.answer(request)
            return {None: reply, "server_error": Reply(502), "outage": Reply(503)}.get(fault)

    @property
    @abstractmethod
    def settings(self):
        """The TrackerSettings of its main project."""

    @abstractmethod
    def operation_of(self, request):
        """Whether a request is a "create", an "update" or a "read"."""

    @abstractmethod
    def answer(self, request):
        """Check a request, carry it out and return the Reply."""

    @abstractmethod
    def throttled(self):
        """The Reply that asks for a pause until `paused_until`."""

    @abstractmethod
    def add_member(self, name, handle, email=""):
        """Return the new member's account."""

    @abstractmethod
    def add_issue(self, title, **fields):
        """Create an issue as a person would, and return the StoredIssue."""

    @abstractmethod
    def issues(self):
        """Every StoredIssue that is not deleted, in any project, the oldest first."""

    @abstractmethod
    def edit(self, key, **fields):
        """Change an issue's title, assignee, due or status as a person would."""

    @abstractmethod
    def move(self, key):
        """Move an issue to another project, and return its new key."""

    @abstractmethod
    def delete(self, key): ...


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the drill has killed the client
            super().handle()

    def _serve(self):
        address, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = {name: ",".join(values) for name, values in parse_qs(address.query, keep_blank_values=True).items()}
        request = Request(self.command, address.path, query, self.headers, json.loads(sent) if sent else None)
        if (reply := self.server.tracker.receive(request)) is None:
            self.close_connection = True
            return
        body = b"" if reply.body is None else json.dumps(reply.body).encode()
        self.send_response_only(reply.status)
        self.send_header("Date", self.date_time_string(self.server.tracker.clock().timestamp()))
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve  # noqa: N815

    def log_message(self, *_):
        pass
