"""Finds the model's context window, remembers it, and notices when a request did not fit."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from agent.model.dialects import RELEARN_AFTER
from agent.model.discovery import JsonServer, listed_models, loaded_window
from agent.model.errors import OutageError
from config.settings import SMALLEST_WINDOW, Settings
from domain.clock import is_waiting
from domain.errors import StorageError
from storage import model_cache
from storage.database import Database

HOSTED_WINDOW = 65_536  # a guess can be bold, since a hosted server refuses what is too long
CAUTIOUS_WINDOW = 16_384  # a local server may instead drop the excess
RECHECK_LOCAL_AFTER = timedelta(minutes=10)  # it may be restarted with another window
RECHECK_UNREACHABLE_AFTER = timedelta(seconds=30)
USUAL_WINDOWS = (2048, 4096, 8192, 16_384, 32_768)


@dataclass(frozen=True, slots=True)
class Window:
    tokens: int
    source: Literal["setting", "loaded", "listed", "overflow", "assumed", "unreachable"]


class WindowFinder:
    def __init__(self, settings: Settings, db: Database, server: Callable[[], JsonServer]) -> None:
        self._settings, self._db, self._server = settings, db, server
        self._key = f"window of {settings.weekloop_model} at {settings.model_server}"
        self._lock = threading.RLock()
        self._known: tuple[Window, datetime] | None = None  # and until when
        self._suspected: dict[int, int] = {}  # for each usual window, the first prompt that seemed cut to it

    def current(self) -> Window:
        """WEEKLOOP_MODEL_CONTEXT if it is set, or else what is known of the server. Asks it when nothing is."""
        configured = self._settings.weekloop_model_context
        return Window(configured, "setting") if configured else self._of_server()

    def ask_server(self) -> Window:
        """Asks the server now, even if its last answer is remembered."""
        local, model = self._settings.has_local_model, self._settings.weekloop_model or ""
        window = Window(CAUTIOUS_WINDOW if local else HOSTED_WINDOW, "assumed")
        try:
            listed = next((row.window for row in listed_models(self._server()) if row.name == model), None)
            if (local or not listed) and (loaded := loaded_window(self._server(), model)):
                window = Window(loaded, "loaded")
            elif listed:
                window = Window(listed, "listed")
        except OutageError:
            window = replace(window, source="unreachable")
        with self._lock:
            known = self._unexpired()
            if known and known.source == "overflow" and window.source != "loaded":  # a list may promise too much
                return known
            return self._remember(window)

    def overflowed(self, limit: int | None) -> bool:
        """Learns from a request that was too long, and the limit if the server named it. True if the window shrank."""
        with self._lock:
            window, tokens = self.current(), limit or CAUTIOUS_WINDOW
            shrinks = window.source != "setting" and SMALLEST_WINDOW <= tokens < window.tokens
            if shrinks:
                self._remember(Window(tokens, "overflow"))
            return shrinks

    def was_truncated(self, sent: int, read: int) -> bool:
        """Whether the server dropped part of a prompt, as Ollama does without an error.

        `sent` is our estimate of the prompt's tokens, and `read` is the server's count.
        """
        if sent <= max(read, SMALLEST_WINDOW):
            return False
        if self._settings.has_local_model or self.current().source == "loaded":
            window = self._of_server()
            if window.source in ("loaded", "unreachable"):
                window = self.ask_server()
            if window.source == "loaded":
                return sent > window.tokens
        cut_at = next((size for size in USUAL_WINDOWS if abs(read - size) <= 4 and sent > 1.5 * read), None)
        if cut_at is None or self.current().source == "listed":  # a server that lists a window refuses the excess
            return False
        # One such count may be chance. The same count for a prompt of quite another length is not.
        earlier = self._suspected.setdefault(cut_at, sent)
        if max(sent, earlier) > 1.25 * min(sent, earlier):
            self.overflowed(cut_at)
        return True

    def _of_server(self) -> Window:
        with self._lock:
            return self._unexpired() or self.ask_server()

    def _unexpired(self) -> Window | None:
        now = datetime.now(UTC)
        self._known = self._known or self._stored(now)
        return self._known[0] if self._known and is_waiting(self._known[1], now, RELEARN_AFTER) else None

    def _stored(self, now: datetime) -> tuple[Window, datetime] | None:
        with self._db.read() as session:
            stored = model_cache.dialect(session, self._key, now, RELEARN_AFTER)
        if stored is None:
            return None
        tokens, source, until = json.loads(stored)
        return Window(tokens, source), datetime.fromisoformat(until)

    def _remember(self, window: Window) -> Window:
        now = datetime.now(UTC)
        if window.source == "unreachable":
            self._known = window, now + RECHECK_UNREACHABLE_AFTER
            return window
        may_change = window.source == "loaded" or self._settings.has_local_model
        until = now + (RECHECK_LOCAL_AFTER if may_change else RELEARN_AFTER)
        self._known = window, until
        if not self._settings.weekloop_model_context:
            with suppress(StorageError), self._db.write() as session:  # at worst it is asked again
                stored = json.dumps([window.tokens, window.source, until.isoformat()])
                model_cache.save_dialect(session, self._key, stored, now)
        return window
