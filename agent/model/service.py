"""Sends all teams' requests to the model server, with rate limits, retries, and the server's learned dialect."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from agent.model.attempts import LONGEST_PAUSE, Attempt
from agent.model.dialects import RELEARN_AFTER, ChatRequest, Dialect
from agent.model.errors import Failure, FailureKind, OutageError, RequestTooLargeError
from agent.model.rate_limiter import MAX_FAILURES, RateLimiter
from agent.model.tokens import estimate, estimate_turns
from agent.model.window import WindowFinder
from config.settings import Settings
from domain.errors import StorageError
from domain.models import Allowance, ModelError, NoNativeToolsError, Reply, Turn
from domain.traces import Usage
from storage import model_cache
from storage.database import Database

if TYPE_CHECKING:
    from agent.model.transport import OpenAITransport

TRANSIENT = (FailureKind.BUSY, FailureKind.THROTTLED, FailureKind.UNREACHABLE)
MAX_PROMPT_SHARE = 0.75  # of the window; a request that was made for a larger one may use this much


class ModelService:
    def __init__(self, settings: Settings, db: Database) -> None:
        self.name = f"{settings.weekloop_model} at {settings.model_server}"
        self.window = WindowFinder(settings, db, self.transport)
        self._settings, self._db = settings, db
        self._limiter = RateLimiter(settings.weekloop_model_parallel, settings.weekloop_model_rate)
        self._lock = threading.Lock()
        self._transport: OpenAITransport | None = None
        self._dialect: Dialect | None = None

    @property
    def context(self) -> int:
        return self.window.current().tokens

    @property
    def dialect(self) -> Dialect:
        with self._lock:
            if self._dialect is None:
                with self._db.read() as session:
                    known = model_cache.dialect(session, self.name, datetime.now(UTC), RELEARN_AFTER)
                self._dialect = Dialect(**json.loads(known or "{}"))
            return self._dialect

    def ask(self, request: ChatRequest, allowance: Allowance) -> Reply:
        attempt = Attempt(request, self.dialect)
        try:
            while allowance.calls > 0:
                if request.tools and not attempt.dialect.tools:
                    self._save_dialect(replace(self.dialect, tools=False))
                    raise NoNativeToolsError("The model's server takes no tools.")
                result = self._send(attempt, allowance)
                if not isinstance(result, Reply):
                    self._recover(attempt, result)
                elif attempt.accepts(result):
                    self._save_dialect(attempt.learned_dialect)
                    return replace(result, usage=attempt.usage)
            raise ModelError(attempt.cause)
        except ModelError as error:
            error.usage = attempt.usage
            raise

    def problem(self) -> str | None:
        """Sends a short test request. Returns why it failed, or None."""
        ready = {"ready": {"type": "boolean"}}
        shape = {"type": "object", "properties": ready, "required": ["ready"], "additionalProperties": False}
        self._save_dialect(replace(self.dialect, format="json_schema"))  # a check is a good time to try it again
        try:
            self.ask(ChatRequest([Turn("user", 'Reply with this JSON: {"ready": true}')], 50, shape), Allowance(6))
        except ModelError as error:
            return str(error)
        return None

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def transport(self) -> "OpenAITransport":
        from agent.model.transport import OpenAITransport  # `openai` takes most of a second to import

        with self._lock:
            self._transport = self._transport or OpenAITransport(self._settings)
            return self._transport

    def _send(self, attempt: Attempt, allowance: Allowance) -> Reply | Failure:
        request, window = attempt.request, self.window.current()
        size = estimate_turns(request.turns)
        longest = max(window.tokens * MAX_PROMPT_SHARE, window.tokens - request.max_reply)
        if window.source == "overflow" and size > longest:
            raise RequestTooLargeError(f"The request exceeds the model's window of {window.tokens:,} tokens.")
        with self._limiter.slot():
            allowance.calls -= 1
            result = self.transport().send(attempt.dialect.parameters(request, window.tokens))
        attempt.usage += _usage_of(result, request)
        if isinstance(result, Reply):
            self._limiter.succeeded()
            if self.window.was_truncated(size, result.usage.prompt_tokens):
                raise RequestTooLargeError(
                    "The server read only part of the request. "
                    "Raise its window (OLLAMA_CONTEXT_LENGTH), or lower WEEKLOOP_MODEL_CONTEXT."
                )
        return result

    def _recover(self, attempt: Attempt, failure: Failure) -> None:
        """Prepares the next try after a failure, or raises if there is none."""
        attempt.cause, kind = failure.cause, failure.kind
        if adapted := attempt.dialect.adapted_to(failure.server_message, attempt.request):
            attempt.dialect = adapted
        elif kind is FailureKind.BAD_REQUEST and (simpler := attempt.dialect.with_simpler_format(attempt.request)):
            attempt.dialect = simpler
        elif kind is FailureKind.BAD_REQUEST and attempt.request.tools:
            raise NoNativeToolsError(failure.cause)
        elif kind is FailureKind.TOO_LONG:
            if not self.window.overflowed(failure.window):
                raise RequestTooLargeError(failure.cause)
        elif kind is FailureKind.REFUSED:
            raise ModelError(failure.cause)
        elif kind in TRANSIENT and (pause := attempt.next_pause(failure)) is not None:
            self._limiter.pause(pause)
        elif kind in (FailureKind.FATAL, FailureKind.UNREACHABLE) or _outlasts_a_minute(failure):
            self._limiter.failed(failure.cause)
            raise OutageError(failure.cause)
        elif kind is FailureKind.TIMEOUT:
            self._limiter.failed(failure.cause, MAX_FAILURES // 2)
            raise RequestTooLargeError(failure.cause)
        else:
            self._limiter.failed(failure.cause, 1)
            raise ModelError(failure.cause)

    def _save_dialect(self, dialect: Dialect) -> None:
        if dialect != self.dialect:
            self._dialect = dialect
            with suppress(StorageError), self._db.write() as session:  # at worst it is learned again
                model_cache.save_dialect(session, self.name, json.dumps(asdict(dialect)), datetime.now(UTC))


def _outlasts_a_minute(failure: Failure) -> bool:
    """Whether the server asks for a longer wait, or still throttles after the pauses of a minute."""
    if failure.retry_after is None:
        return failure.kind is FailureKind.THROTTLED
    return failure.retry_after > LONGEST_PAUSE


def _usage_of(result: Reply | Failure, request: ChatRequest) -> Usage:
    """The tokens used. They are estimated when the server reports none, so that budgets still hold."""
    if isinstance(result, Reply) and not result.usage.tokens:
        return Usage(1, estimate_turns(request.turns), estimate(result.text))
    return result.usage
