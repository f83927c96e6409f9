"""A blocking client for the Bot API, which runs python-telegram-bot on an event loop of its own."""

import asyncio
import logging
import re
import threading
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass

import structlog
from telegram import Bot
from telegram.error import TelegramError
from telegram.request import HTTPXRequest

from bot.platforms.fields import as_fields, as_integer, as_name
from bot.platforms.telegram.errors import to_platform_error
from config.certificates import tls_context
from config.proxies import explaining_bad_proxy
from domain.errors import InputError, UnconfirmedError, UnreachableError

_CONNECT_SECONDS = 5
_REPLY_SECONDS = 20
_CLOSING_SECONDS = 1
_TOKEN_IN_URL = re.compile(r"/bot[^/\s:]+(:|%3A)[^/\s]+")

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class TelegramIdentity:
    id: int
    username: str
    in_privacy_mode: bool


class _PlainBot(Bot):
    async def call_raw(self, method: str, parameters: dict[str, object], seconds: float) -> object:
        """Call a method and return plain JSON: the library's parser fails a whole batch for one update it dislikes."""
        return await self._post(method, parameters, read_timeout=seconds)


class BotApi:
    """Calls the Bot API from any thread. It sends each call once, and raises only PlatformError."""

    def __init__(self, url: str, token: str) -> None:
        for name in ("httpx", "telegram.Bot"):  # both log URLs, which hold the token
            logging.getLogger(name).addFilter(_hide_token)
        self._url, self._token = url.rstrip("/"), token
        with explaining_bad_proxy(InputError):
            self._http = HTTPXRequest(connect_timeout=_CONNECT_SECONDS, httpx_kwargs={"verify": tls_context()})
        self._bot = _PlainBot(token, f"{self._url}/bot", request=self._http, get_updates_request=self._http)
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._closed = False

    def call(self, method: str, **parameters: object) -> object:
        try:
            return self.submit(method, **parameters).result()
        except CancelledError:
            raise UnconfirmedError("Weekloop stopped before Telegram answered.") from None

    def submit(self, method: str, **parameters: object) -> Future[object]:
        with self._lock:
            if self._closed:
                raise UnreachableError("Weekloop is stopping.")
            if self._running is None:
                loop = asyncio.new_event_loop()
                self._running = loop, threading.Thread(target=loop.run_forever, name="telegram-api", daemon=True)
                self._running[1].start()
            return asyncio.run_coroutine_threadsafe(self._call(method, parameters), self._running[0])

    def call_in_background(self, method: str, *, on_failure: str, **parameters: object) -> None:
        """Start a call without waiting for it. If it fails, `on_failure` is logged."""

        def log_failure(call: Future[object]) -> None:
            if not call.cancelled() and (error := call.exception()):
                log.info(on_failure, reason=str(error))

        self.submit(method, **parameters).add_done_callback(log_failure)

    def identity(self) -> TelegramIdentity:
        me = as_fields(self.call("getMe"))
        private = me.get("can_read_all_group_messages") is False
        return TelegramIdentity(as_integer(me.get("id")) or 0, as_name(me.get("username")), private)

    def file_url(self, path: str) -> str:
        return f"{self._url}/file/bot{self._token}/{path}"

    def close(self) -> None:
        with self._lock:
            running, self._running, self._closed = self._running, None, True
        if running:
            loop, thread = running
            asyncio.run_coroutine_threadsafe(self._shut_down(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    async def _call(self, method: str, parameters: dict[str, object]) -> object:
        seconds = _REPLY_SECONDS + (as_integer(parameters.get("timeout")) or 0)
        try:
            return await self._bot.call_raw(method, parameters, seconds)
        except TelegramError as error:
            failure = to_platform_error(error, self._token, repeatable=method not in ("sendMessage", "sendDocument"))
        raise failure  # outside the handler, so that no traceback leads back to the token

    async def _shut_down(self) -> None:
        if calls := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(calls, timeout=_CLOSING_SECONDS)
            for call in calls:
                call.cancel()
            await asyncio.gather(*calls, return_exceptions=True)
        await self._http.shutdown()


def _hide_token(record: logging.LogRecord) -> bool:
    record.msg, record.args = _TOKEN_IN_URL.sub("/bot<token>", record.getMessage()), ()
    return True
