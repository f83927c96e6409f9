"""Long-polls Telegram: fetch, commit through the inbox, and only then confirm."""

import threading
import time
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import structlog

from bot.platforms.fields import Fields, as_integer, as_rows, as_time
from bot.platforms.telegram.command_menu import publish_menu
from bot.platforms.telegram.errors import RefusalReason, TelegramRefusedError
from bot.platforms.telegram.platform import TelegramPlatform
from bot.platforms.telegram.updates import UPDATE_KINDS, UpdateHandler
from domain.errors import StorageError, ThrottledError, UnreachableError, WeekloopError
from domain.extraction import Caveat
from domain.platforms import Inbox

LAST_POLL_CURSOR = "telegram:polled"  # the cursor that holds the Unix time of a recent successful poll

_KEPT_BY_TELEGRAM = timedelta(hours=24)
_HEARTBEAT = timedelta(minutes=5)
_POLL_SECONDS = 25
_PAUSES = (0.25, 0.5, 1, 2, 4, 8, 15)  # the last is well inside a press's life of 150 s
_STOP_SECONDS = 10
_RIVAL_AFTER = 3  # conflicts; one may be only `weekloop doctor` looking in

log = structlog.get_logger()


class TelegramReceiver:
    """The offset is sent once, to confirm a batch, and is never stored.

    Telegram itself remembers what is unconfirmed. A kept offset would swallow the lower ids that follow an idle week.
    """

    def __init__(self, platform: TelegramPlatform, inbox: Inbox) -> None:
        self._platform = platform
        self._inbox = inbox
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="telegram-receiver", daemon=True)
        self._call: Future[object] | None = None
        self._updates: UpdateHandler | None = None
        self._offset: int | None = None
        self._polled: datetime | None = None
        self._failures = 0
        self._complaint: str | None = None
        self._healthy = False
        self._has_menu = False
        self._has_rival = False
        platform.backlog_read.clear()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._platform.backlog_read.set()
        if self._call:
            self._call.cancel()
        if self._thread.is_alive():
            self._thread.join(_STOP_SECONDS)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._turn()
            except CancelledError:
                return
            except Exception as error:
                self._platform.backlog_read.set()  # no more is to be had for now
                self._stopping.wait(self._pause_after(error))

    def _turn(self) -> None:
        # Only a poll that has nothing to confirm and nothing to prove may wait.
        waits = self._healthy and self._offset is None
        batch = self._fetch(_POLL_SECONDS if waits else 0)
        if batch:
            self._updates = self._updates or UpdateHandler(self._platform, self._inbox, self._platform.api.identity())
            self._updates.commit(batch)
            self._offset = (as_integer(batch[-1].get("update_id")) or 0) + 1
        self._note_poll()
        if not self._healthy:
            if not self._has_rival:
                self._inbox.trouble("telegram", None)
            if not self._has_menu:
                publish_menu(self._platform.api)
                self._has_menu = True
            self._healthy = True
        if not batch:
            self._platform.backlog_read.set()
        if batch or waits:  # a short empty poll succeeds even beside a rival
            if self._complaint:
                log.info("Telegram is heard again")
            if self._has_rival:
                self._inbox.trouble("telegram", None)
            self._failures, self._complaint, self._has_rival = 0, None, False

    def _fetch(self, seconds: int) -> list[Fields]:
        # If this call fails, the batch comes again, which is harmless.
        offset, self._offset = self._offset, None
        began = time.monotonic()
        self._call = self._platform.api.begin(
            "getUpdates", offset=offset, timeout=seconds, allowed_updates=UPDATE_KINDS
        )
        if self._stopping.is_set():
            self._call.cancel()
        batch = as_rows(self._call.result())
        if seconds and not batch:  # do not spin on a server that will not wait
            self._stopping.wait(began + _PAUSES[0] - time.monotonic())
        return batch

    def _note_poll(self) -> None:
        now = datetime.now(UTC)
        if self._polled and abs(now - self._polled) < _HEARTBEAT:
            return
        last = as_time(self._inbox.cursor(LAST_POLL_CURSOR))
        if last and now - last > _KEPT_BY_TELEGRAM:
            self._inbox.gap("telegram", last, now - _KEPT_BY_TELEGRAM)
        self._inbox.advance(LAST_POLL_CURSOR, str(int(now.timestamp())))
        self._polled = now

    def _pause_after(self, error: Exception) -> float:
        self._healthy = False
        self._failures += 1
        reason = error.reason if isinstance(error, TelegramRefusedError) else None
        if str(error) != self._complaint:
            self._complaint = str(error)
            what = (
                "Standing by"
                if reason in (RefusalReason.OTHER_POLLER, RefusalReason.WEBHOOK)
                else "Telegram is not being heard"
            )
            log.warning(
                f"{what}, and will keep trying", reason=str(error), exc_info=not isinstance(error, WeekloopError)
            )
        self._has_rival = reason is RefusalReason.OTHER_POLLER and self._failures >= _RIVAL_AFTER
        troubles = {
            "telegram_unreachable": isinstance(error, UnreachableError) and self._failures >= len(_PAUSES),
            "telegram_webhook": reason is RefusalReason.WEBHOOK,
            "telegram_rival": self._has_rival,
        }
        if code := next((code for code, holds in troubles.items() if holds), None):
            with suppress(StorageError):  # the next failure reports it again
                self._inbox.trouble("telegram", Caveat(code))
        return error.seconds if isinstance(error, ThrottledError) else _PAUSES[min(self._failures, len(_PAUSES)) - 1]
