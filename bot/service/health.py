"""/health and /metrics, on the loopback interface only."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric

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
                code, kind, body = _page(app, engine, self.path.partition("?")[0])
            except StorageError:
                code, kind, body = HTTPStatus.SERVICE_UNAVAILABLE, "text/plain", b"the database is out of reach\n"
            self.send_response(code)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """A line for each probe would drown the log."""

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
        return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(_Gauges(status(app, engine)))
    if path in ("/health", "/healthz"):
        with app.db.read() as session:
            workers.every(session)
        return HTTPStatus.OK, "text/plain", b"ok\n"
    return HTTPStatus.NOT_FOUND, "text/plain", b"try /health or /metrics\n"


class _Gauges:
    def __init__(self, status: InstallationStatus) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        now, teams = self._status, self._status.teams
        chats = {(team.name, chat.id): chat for team in teams for chat in team.chats}
        yield _gauge("processes", "Running serve and worker processes", (), {(): len(now.processes)})
        yield _gauge("jobs", "Jobs waiting or running", ("queue",), {(name,): n for name, n in now.queues.items()})
        yield _gauge("deliveries", "Outgoing messages", ("state",), {(name,): n for name, n in now.deliveries.items()})
        waiting = {(team.name,): team.waiting_proposals for team in teams}
        yield _gauge("waiting_proposals", "Proposals that wait for approval", ("team",), waiting)
        ran = {(team.name,): team.last_run.timestamp() for team in teams if team.last_run}
        yield _gauge("last_run_timestamp_seconds", "When the last digest ended", ("team",), ran)
        heard = {key: chat.last_message.timestamp() for key, chat in chats.items() if chat.last_message}
        yield _gauge("last_message_timestamp_seconds", "The newest stored message", ("team", "chat"), heard)
        troubled = {key: bool(chat.trouble) for key, chat in chats.items()}
        yield _gauge("chat_trouble", "1 while a chat cannot be read", ("team", "chat"), troubled)


def _gauge(name: str, meaning: str, labels: tuple[str, ...], values: Mapping[Any, float]) -> Metric:
    gauge = GaugeMetricFamily(f"weekloop_{name}", meaning, labels=labels)
    for key, value in values.items():
        gauge.add_metric(key, value)
    return gauge
