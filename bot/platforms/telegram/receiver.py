"""Receives Telegram's updates by long polling. A batch is confirmed only after the inbox has stored it."""

import threading
import time
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import structlog
from telegram import BotCommand

from bot.platforms.fields import Fields, as_integer, as_rows, as_time
from bot.platforms.telegram.api import BotApi
from bot.platforms.telegram.errors import RefusalReason, TelegramRefusedError
from bot.platforms.telegram.platform import TelegramPlatform
from bot.platforms.telegram.presses import PressHandler
from bot.platforms.telegram.updates import UPDATE_KINDS, UpdateHandler
from config.catalogue import Catalogue
from domain.errors import StorageError, ThrottledError, UnreachableError, WeekloopError
from domain.extraction import Caveat
from domain.platforms import Inbox
from domain.teams import Language

LAST_POLL_CURSOR = "telegram:polled"  # the cursor that holds the Unix time of a recent successful poll

_KEPT_BY_TELEGRAM = timedelta(hours=24)
_HEARTBEAT = timedelta(minutes=5)
_POLL_SECONDS = 25
_PAUSES = (0.25, 0.5, 1, 2, 4, 8, 15)  # the last is well inside a press's life of 150 s
_STOP_SECONDS = 10
# Telegram picks by the reader's own language, in two letters, so one menu serves both Chinese scripts.
_MENUS: dict[str | None, Language] = {None: "en", "zh": "zh-Hans"}
_CONFLICTS_TO_REPORT = 3  # a single one may be only `weekloop doctor`

log = structlog.get_logger()


class TelegramReceiver:
    """Polls in a thread of its own. The offset is sent once, to confirm a batch, and is never stored.

    Telegram itself remembers what is unconfirmed. A kept offset would swallow the lower ids that follow an idle week.
    """

    def __init__(self, platform: TelegramPlatform, inbox: Inbox) -> None:
        self._platform = platform
        self._inbox = inbox
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="telegram-receiver", daemon=True)
        self._call: Future[object] | None = None
        self._presses: PressHandler | None = None
        self._updates: UpdateHandler | None = None
        self._offset: int | None = None
        self._last_poll: datetime | None = None
        self._failures = 0
        self._last_error: str | None = None
        self._healthy = False
        self._has_menu = False
        self._has_other_poller = False
        self._backlog_stored = platform.backlog.received_here()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._backlog_stored.set()
        if self._call:
            self._call.cancel()
        if self._thread.is_alive():
            self._thread.join(_STOP_SECONDS)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._poll_once()
            except CancelledError:
                break
            except Exception as error:
                self._backlog_stored.set()  # a digest need not wait for a poll that fails
                self._stopping.wait(self._handle_failure(error))
        if self._presses:
            with suppress(StorageError):  # the next start takes this for a crash
                self._presses.close()

    def _poll_once(self) -> None:
        presses = self._presses = self._presses or PressHandler(self._platform.api, self._inbox)
        # A poll that confirms a batch, or tests the connection after a failure, must return at once.
        waits = self._healthy and self._offset is None
        batch = self._fetch(_POLL_SECONDS if waits else 0)
        presses.note_batch(batch)
        if batch:
            if self._updates is None:
                self._updates = UpdateHandler(self._platform, self._inbox, self._platform.api.identity(), presses)
            self._updates.commit(batch)
            self._offset = (as_integer(batch[-1].get("update_id")) or 0) + 1
        self._record_poll()
        if not self._healthy:
            if not self._has_other_poller:
                self._inbox.trouble("telegram", None)
            if not self._has_menu:
                _publish_command_menu(self._platform.api)
                self._has_menu = True
            self._healthy = True
        if not batch:
            self._backlog_stored.set()
        if batch or waits:  # a short empty poll succeeds even beside another poller
            if self._last_error:
                log.info("Telegram is heard again")
            if self._has_other_poller:
                self._inbox.trouble("telegram", None)
            self._failures, self._last_error, self._has_other_poller = 0, None, False

    def _fetch(self, seconds: int) -> list[Fields]:
        # If this call fails, the batch comes again, which is harmless.
        offset, self._offset = self._offset, None
        began = time.monotonic()
        self._call = self._platform.api.submit(
            "getUpdates", offset=offset, timeout=seconds, allowed_updates=UPDATE_KINDS
        )
        if self._stopping.is_set():
            self._call.cancel()
        batch = as_rows(self._call.result())
        if seconds and not batch:  # do not spin on a server that will not wait
            self._stopping.wait(began + _PAUSES[0] - time.monotonic())
        return batch

    def _record_poll(self) -> None:
        now = datetime.now(UTC)
        if self._last_poll and abs(now - self._last_poll) < _HEARTBEAT:
            return
        last = as_time(self._inbox.cursor(LAST_POLL_CURSOR))
        if last and now - last > _KEPT_BY_TELEGRAM:
            self._inbox.gap("telegram", last, now - _KEPT_BY_TELEGRAM)
        self._inbox.advance(LAST_POLL_CURSOR, str(int(now.timestamp())))
        self._last_poll = now

    def _handle_failure(self, error: Exception) -> float:
        """Log and report a failed poll, and return the seconds to wait before the next."""
        self._healthy = False
        self._failures += 1
        reason = error.reason if isinstance(error, TelegramRefusedError) else None
        if str(error) != self._last_error:
            self._last_error = str(error)
            is_conflict = reason in (RefusalReason.OTHER_POLLER, RefusalReason.WEBHOOK)
            state = "Standing by" if is_conflict else "Telegram is not being heard"
            is_expected = isinstance(error, WeekloopError)
            log.warning(f"{state}, and will keep trying", reason=str(error), exc_info=not is_expected)
        self._has_other_poller = reason is RefusalReason.OTHER_POLLER and self._failures >= _CONFLICTS_TO_REPORT
        problems = {
            "telegram_unreachable": isinstance(error, UnreachableError) and self._failures >= len(_PAUSES),
            "telegram_webhook": reason is RefusalReason.WEBHOOK,
            "telegram_rival": self._has_other_poller,
        }
        if code := next((code for code, holds in problems.items() if holds), None):
            with suppress(StorageError):  # the next failure reports it again
                self._inbox.trouble("telegram", Caveat(code))
        return error.seconds if isinstance(error, ThrottledError) else _PAUSES[min(self._failures, len(_PAUSES)) - 1]


def _publish_command_menu(api: BotApi) -> None:
    """Set the commands that Telegram offers after a slash. Nothing waits for it: they work without their menu."""
    for code, language in _MENUS.items():
        commands = [BotCommand(*line.split(" — ")) for line in Catalogue(language)("command_menu").splitlines()]
        api.call_in_background(
            "setMyCommands", on_failure="The command menu was not set", commands=commands, language_code=code
        )
