"""Sends one request to a tracker, once, and tells "certainly not done" from "may have been done"."""

from collections.abc import Mapping
from typing import Any

import httpx

from bot.trackers.credentials import require_encryption, without_credentials
from config.certificates import tls_context
from config.proxies import explaining_bad_proxy, proxy_advice
from domain.errors import InputError, UnconfirmedError, UnreachableError

TIMEOUT_SECONDS = 30
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError, httpx.UnsupportedProtocol)


class TrackerHttp:
    """Redirects are not followed, since httpx would turn a POST into a GET. Errors never repeat a header."""

    def __init__(self, title: str, address: str, headers: Mapping[str, str]) -> None:
        self._title = title
        with explaining_bad_proxy(InputError):
            self._client = httpx.Client(
                base_url=address,
                headers={"User-Agent": "Weekloop", **headers},
                timeout=TIMEOUT_SECONDS,
                verify=tls_context(),
                event_hooks={"request": [require_encryption]},
            )

    def send(self, method: str, path: str, *, writes: bool, **options: Any) -> httpx.Response:
        """Return any reply below 500. A write whose reply is lost or is a server error raises UnconfirmedError."""
        failure = UnconfirmedError if writes else UnreachableError
        try:
            reply = self._client.request(method, path, **options)
        except _NOT_SENT:
            raise UnreachableError(f"{self._title} cannot be reached. Check the network.{proxy_advice()}") from None
        except httpx.RequestError:
            raise failure(f"{self._title} did not answer.") from None
        if reply.is_server_error:
            raise failure(f"{self._title} is out of order (HTTP {reply.status_code}).")
        return without_credentials(reply)

    def json(self, reply: httpx.Response, *, writes: bool) -> Any:
        try:
            return reply.json()
        except ValueError:
            failure = UnconfirmedError if writes and reply.is_success else UnreachableError
            raise failure(f"That is not {self._title}'s API (HTTP {reply.status_code}). Check its `url`.") from None

    def close(self) -> None:
        self._client.close()
