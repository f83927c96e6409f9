"""Every client trusts certifi's authorities and the system's. The server is on loopback, with a made-up certificate."""

import ssl
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address
from threading import Thread

import certifi
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from agent.model.transport import OpenAITransport
from bot.platforms.slack import downloads as slack_downloads
from bot.platforms.slack.api import SlackApi
from bot.platforms.telegram import downloads as telegram_downloads
from bot.platforms.telegram.api import BotApi
from bot.trackers.http import TrackerHttp
from config.certificates import tls_context
from config.settings import Settings
from domain.errors import UnreachableError
from domain.events import Attachment, Modality

CALLS = 7  # that `call_everything` makes


def write_certificate(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={path.stem}")
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    addresses = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = unsigned.add_extension(addresses, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return str(path)


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.calls += 1
        self.send_response(200)
        self.send_header("content-length", len(body := b'{"ok": true, "result": {"file_path": "a"}}'))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = answer  # noqa: N815


def call_everything(url, target):
    file = Attachment("F1", Modality.FILE, source=f"{url}/file")
    with closing(BotApi(url, "1:a")) as telegram, closing(TrackerHttp("Jira", url, {})) as tracker:
        for call in (
            lambda: SlackApi(url, "xoxb-a").get("auth.test"),
            lambda: slack_downloads.download(file, target, 1000, url, "xoxb-a"),
            lambda: telegram.call("getMe"),
            lambda: telegram_downloads.download(telegram, file, target, 1000),
            lambda: tracker.send("GET", "/", writes=False),
            lambda: OpenAITransport(Settings(openai_base_url=url, weekloop_model="m")).send({"messages": []}),
        ):
            with suppress(UnreachableError):
                call()


@pytest.mark.parametrize(("known_to", "calls"), [("certifi", CALLS), ("system", CALLS), ("nobody", 0)])
def test_a_server_is_reached_if_either_store_knows_its_authority(known_to, calls, tmp_path, monkeypatch, request):
    ours, other = write_certificate(tmp_path / "ours.pem"), write_certificate(tmp_path / "other.pem")
    stores = {"certifi": other, "system": other, known_to: ours}

    def system_context(*, cafile=None):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(cafile or stores["system"])
        return context

    monkeypatch.setattr(certifi, "where", lambda: stores["certifi"])
    monkeypatch.setattr(ssl, "create_default_context", system_context)
    monkeypatch.setattr("agent.model.transport.sys", type("OnLinux", (), {"platform": "linux"}))
    tls_context.cache_clear()
    request.addfinalizer(tls_context.cache_clear)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(ours)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket, server.calls = serving.wrap_socket(server.socket, server_side=True), 0
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        call_everything(f"https://127.0.0.1:{server.server_port}", tmp_path / "file")
        server.shutdown()

    assert server.calls == calls
