import os
import select
import socket
import threading
from contextlib import closing
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest

from bot.cli.setup.doctor import CHECKS
from bot.platforms.slack.downloads import download
from domain.errors import UnreachableError
from domain.events import Attachment, Modality
from tests.support.telegram.server import TelegramServer


class Socks5(BaseRequestHandler):
    """Relays to a port of this machine, whatever host is asked for."""

    def handle(self):
        client = self.request
        client.recv(16)
        client.sendall(b"\5\0")
        port = int.from_bytes(client.recv(300)[-2:])
        self.server.ports.add(port)
        client.sendall(b"\5\0\0\1" + bytes(6))
        with closing(socket.create_connection(("127.0.0.1", port))) as server:
            while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                (server if source is client else client).sendall(data)


@pytest.fixture
def servers(serve, monkeypatch):
    with TelegramServer() as telegram:
        model = serve(script={"ready": True})
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        for name, value in (model.env | telegram.env).items():
            monkeypatch.setenv(name, value)
        monkeypatch.delitem(CHECKS, "Media")  # slow, and offline
        yield model


def test_the_model_and_telegram_are_reached_through_a_socks_proxy(servers, weekloop, monkeypatch):
    with ThreadingTCPServer(("127.0.0.1", 0), Socks5) as proxy:
        proxy.ports, proxy.daemon_threads = set(), True
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        weekloop("doctor")
        proxy.shutdown()
    assert (len(proxy.ports), len(servers.requests)) == (2, 1)


@pytest.mark.parametrize("proxy", ["socks://me:hunter2@127.0.0.1", "http://127.0.0.1:hunter2"])
def test_an_unusable_proxy_is_explained_without_its_password(servers, weekloop, monkeypatch, tmp_path, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    shown = weekloop("doctor").out
    assert (shown.count("The proxy in ALL_PROXY cannot be used"), "hunter2" in shown) == (2, False)
    with pytest.raises(UnreachableError, match="ALL_PROXY"):
        download(Attachment("1", Modality.FILE, source=servers.url), tmp_path / "file", 100, servers.url, "token")
