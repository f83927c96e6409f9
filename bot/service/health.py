"""An HTTP server for /health and /metrics, on the loopback interface only."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from domain.errors import InputError, StorageError
from pipelines.core.app import App
from pipelines.runtime.engine import Engine
from pipelines.runtime.status import InstallationStatus, status
from storage import workers


@contextmanager
def health_endpoint(app: App, engine: Engine, port: int) -> Iterator[None]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            try:
                code, mime, body = _page(app, engine, self.path.partition("?")[0])
            except StorageError:
                code, mime, body = (HTTPStatus.SERVICE_UNAVAILABLE, "text/plain", b"the database is out of reach\n")
            self.send_response(code)
            self.send_header("Content-Type", mime)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Log nothing: a line for each probe would drown the log."""

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {error.strerror}. Change WEEKLOOP_HEALTH_PORT.") from None
    with server:
        threading.Thread(target=server.serve_forever, name="health", daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _page(app: App, engine: Engine, path: str) -> tuple[HTTPStatus, str, bytes]:
    if path == "/metrics":
        return HTTPStatus.OK, CONTENT_TYPE_LATEST, _metrics(status(app, engine))
    if path in ("/health", "/healthz"):
        with app.db.read() as session:
            workers.every(session)  # any query shows that the database answers
        return HTTPStatus.OK, "text/plain", b"ok\n"
    return HTTPStatus.NOT_FOUND, "text/plain", b"try /health or /metrics\n"


def _metrics(now: InstallationStatus) -> bytes:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, labels: tuple[str, ...], values: Mapping[Any, float]) -> None:
        metric = Gauge(f"weekloop_{name}", meaning, labels, registry=registry)
        for key, value in values.items():
            (metric.labels(*key) if key else metric).set(value)

    chats = {(team.name, chat.id): chat for team in now.teams for chat in team.chats}
    gauge("processes", "Running serve and worker processes", (), {(): len(now.processes)})
    gauge("jobs", "Jobs waiting or running", ("queue",), {(name,): n for name, n in now.queues.items()})
    gauge("deliveries", "Outgoing messages", ("state",), {(name,): n for name, n in now.deliveries.items()})
    waiting = {(team.name,): team.waiting_proposals for team in now.teams}
    gauge("waiting_proposals", "Proposals that wait for approval", ("team",), waiting)
    last_runs = {(team.name,): team.last_run.timestamp() for team in now.teams if team.last_run}
    gauge("last_run_timestamp_seconds", "When the last digest ended", ("team",), last_runs)
    last_messages = {key: chat.last_message.timestamp() for key, chat in chats.items() if chat.last_message}
    gauge("last_message_timestamp_seconds", "The newest stored message", ("team", "chat"), last_messages)
    troubled = {key: bool(chat.trouble) for key, chat in chats.items()}
    gauge("chat_trouble", "1 while a chat cannot be read", ("team", "chat"), troubled)
    trackers = {(team.name,): team.tracker for team in now.teams if team.tracker}
    syncs = {key: tracker.last_sync.timestamp() for key, tracker in trackers.items() if tracker.last_sync}
    gauge("last_sync_timestamp_seconds", "When the last complete sync with the tracker began", ("team",), syncs)
    failing = {key: bool(tracker.trouble) for key, tracker in trackers.items()}
    gauge("tracker_trouble", "1 while the tracker cannot be synced", ("team",), failing)
    links = {(*key, state): n for key, tracker in trackers.items() for state, n in tracker.links.items()}
    gauge("issue_links", "Links between todos and issues", ("team", "state"), links)
    refused = {key: len(tracker.refused) for key, tracker in trackers.items()}
    gauge("refused_issues", "Issues about which the tracker refuses a request", ("team",), refused)
    return generate_latest(registry)
